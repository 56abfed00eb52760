#include "ui/style/widgets.h"

#include "ui/style/icons.h"

#include <QHeaderView>
#include <QMessageBox>
#include <QPainter>
#include <QScrollArea>

namespace clwb::ui {

QLabel* makeLabel(const QString& text, LabelRole role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    if (role != LabelRole::Plain) {
        label->setWordWrap(true);
        label->setMinimumWidth(1); // one long word must not widen its panel
        setRole(label, role);
    }
    if (role == LabelRole::Code)
        label->setFont(codeFont());
    if (role >= LabelRole::Code)
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

void setRole(QLabel* label, LabelRole role) {
    constexpr std::array names{"", "hint", "heading", "code", "error", "warning"};
    const QString name = names[static_cast<std::size_t>(role)];
    if (label->property("role").toString() == name)
        return;
    label->setProperty("role", name);
    if (label->testAttribute(Qt::WA_WState_Polished))
        label->style()->polish(label);
}

QToolButton* makeButton(const char* name, const char* iconName, const QString& text, const QString& tip) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setIcon(icon(iconName));
    button->setText(text);
    button->setToolTip(tip);
    button->setAccessibleName(text.isEmpty() ? tip : text);
    button->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    return button;
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> items) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins({});
    row->setSpacing(6);
    for (QWidget* item : items) {
        if (item)
            row->addWidget(item);
        else
            row->addStretch();
    }
    return row;
}

QVBoxLayout* makeColumn(QWidget* parent, bool padded) {
    auto* column = new QVBoxLayout(parent);
    column->setContentsMargins(padded ? QMargins(10, 8, 10, 8) : QMargins());
    column->setSpacing(padded ? 6 : 0);
    return column;
}

QWidget* makeScrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

ListView::ListView(const char* name, const QString& accessibleName) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setFrameShape(QFrame::NoFrame);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    header()->setSectionsMovable(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setResizeContentsPrecision(100);
}

void ListView::setEmptyText(const QString& text) {
    m_emptyText = text;
    viewport()->update();
}

void ListView::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (model() && model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(colors().muted);
    painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
}

void showProblem(QWidget* parent, const QString& title, const QString& text) {
    QMessageBox box(QMessageBox::Warning, title, {}, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(text.left(1).toUpper() + text.mid(1));
    box.exec();
}

} // namespace clwb::ui
