#pragma once

#include "ui/model/capture_request.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

#include <functional>

namespace clwb::ui {

/// The fields of a CaptureRequest. They start as they were left, and each edit goes to the settings.
class CaptureForm : public QWidget {
    Q_OBJECT

public:
    CaptureForm();

    const CaptureRequest& request() const { return m_request; }
    /// Chooses these launches and no kernels.
    void keepOnly(const QString& launches);
    void focusProgram();

signals:
    /// The user has pressed Enter in a field.
    void submitted();

private:
    using Member = QString CaptureRequest::*;

    QLineEdit* makeField(const char* name, const QString& label, Member member, const QString& hint,
                         const QString& tip);
    /// Adds a field below its label. If there is a `browse`, a button beside the field calls it for the field's text.
    void addWideField(QLineEdit* field, const std::function<QString()>& browse = {});
    void addApplication();
    void addKeeping();
    void addSaving();

    CaptureRequest m_request = savedCaptureRequest();
    QVBoxLayout* m_column;
    QLineEdit* m_program = nullptr;
    QLineEdit* m_kernels = nullptr;
    QLineEdit* m_launches = nullptr;
};

} // namespace clwb::ui
