#include "ui/forms/form_rows.h"

#include <QWidget>

namespace clwb::ui {

FormRows::FormRows() {
    setVerticalSpacing(5);
    setColumnStretch(1, 1);
}

void FormRows::addRow(QWidget* label, QWidget* field) {
    const int row = rowCount();
    // A label of fixed height stands beside the first line of a taller field.
    addWidget(label, row, 0, label->minimumHeight() == label->maximumHeight() ? Qt::AlignTop : Qt::Alignment());
    addWidget(field, row, 1);
    m_labels[field] = label;
}

void FormRows::addRow(QWidget* field) {
    addWidget(field, rowCount(), 0, 1, 2);
}

void FormRows::removeRow(QWidget* field) {
    delete m_labels.take(field);
    delete field;
}

void FormRows::setShown(QWidget* widget, bool isShown) {
    widget->setVisible(isShown);
    if (QWidget* label = m_labels.value(widget))
        label->setVisible(isShown);
}

} // namespace clwb::ui
