#pragma once

#include <QDialog>

namespace clwb::ui {

/// Lets the user browse the examples, and choose one.
class Gallery : public QDialog {
public:
    explicit Gallery(QWidget* parent);

    const QString& chosenPath() const { return m_path; }

private:
    QString m_path;
};

} // namespace clwb::ui
