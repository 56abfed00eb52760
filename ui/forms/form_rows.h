#pragma once

#include <QGridLayout>
#include <QHash>

namespace clwb::ui {

/// Rows of a label and a field. QFormLayout would do, but in Qt 6.4 it loses track of rows that are hidden and shown.
class FormRows : public QGridLayout {
public:
    FormRows();

    void addRow(QWidget* label, QWidget* field);
    /// A row across both columns.
    void addRow(QWidget* field);
    /// Deletes the field and its label.
    void removeRow(QWidget* field);
    /// Shows or hides a widget, and with it its label if it is a row's field.
    void setShown(QWidget* widget, bool isShown);

private:
    QHash<QWidget*, QWidget*> m_labels; ///< by their fields
};

} // namespace clwb::ui
