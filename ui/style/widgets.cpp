#include "ui/style/widgets.h"

#include "core/base/wording.h"
#include "core/platform/files.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QCoreApplication>
#include <QEvent>
#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QPainter>
#include <QScrollArea>

namespace clwb::ui {
namespace {

void paintIfEmpty(QAbstractItemView& view, const QString& text) {
    if (view.model() && view.model()->rowCount() > 0)
        return;
    QPainter painter(view.viewport());
    painter.setPen(colors().muted);
    painter.drawText(view.viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

} // namespace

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
    if (!label->testAttribute(Qt::WA_WState_Polished))
        return;
    label->style()->polish(label);
    QEvent change(QEvent::StyleChange); // without it, the label keeps the padding of its earlier role
    QCoreApplication::sendEvent(label, &change);
}

void showText(QLabel* label, const QString& text, LabelRole role) {
    setRole(label, role);
    label->setText(text);
    label->setVisible(!text.isEmpty());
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

QString withCount(const QString& title, std::size_t count) {
    return count == 0 ? title : title + " (" + qt(grouped(count)) + ")";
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

void split(QSplitter* splitter, const char* name, QWidget* first, QWidget* second, const QList<int>& sizes) {
    splitter->setObjectName(name);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes(sizes);
}

QPlainTextEdit* makeLog(const char* name, const QString& accessibleName) {
    auto* log = new QPlainTextEdit;
    log->setObjectName(name);
    log->setAccessibleName(accessibleName);
    log->setReadOnly(true);
    log->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    log->setFont(codeFont());
    log->setFrameShape(QFrame::NoFrame);
    return log;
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
    paintIfEmpty(*this, m_emptyText);
}

LongListView::LongListView(const char* name, const QString& accessibleName, QAbstractItemModel* model) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setModel(model);
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setStretchLastSection(true);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
}

void LongListView::fitColumnsTo(const QStringList& samples) {
    constexpr int padding = 16;
    for (int column = 0; column < samples.size(); ++column)
        setColumnWidth(column, fontMetrics().horizontalAdvance(samples[column]) + padding);
}

void LongListView::setEmptyText(const QString& text) {
    m_emptyText = text;
    viewport()->update();
}

void LongListView::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    paintIfEmpty(*this, m_emptyText);
}

bool confirm(QWidget* parent, const QString& title, const QString& question, const QString& actionText) {
    QMessageBox box(QMessageBox::Question, title, {}, QMessageBox::Yes | QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(question);
    if (!actionText.isEmpty())
        box.button(QMessageBox::Yes)->setText(actionText);
    box.setDefaultButton(QMessageBox::Cancel);
    return box.exec() == QMessageBox::Yes;
}

void showProblem(QWidget* parent, const QString& title, const QString& text) {
    QMessageBox box(QMessageBox::Warning, title, {}, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(text.left(1).toUpper() + text.mid(1));
    box.exec();
}

QTableView* makeWrappingTable(const char* name, const QString& accessibleName, QAbstractItemModel* model,
                              int wideColumn) {
    auto* table = new QTableView;
    table->setObjectName(name);
    table->setAccessibleName(accessibleName);
    table->setModel(model);
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setAlternatingRowColors(true);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QTableView::SelectRows);
    table->setSelectionMode(QTableView::SingleSelection);
    table->setVerticalScrollMode(QTableView::ScrollPerPixel);
    table->horizontalHeader()->hide();
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->horizontalHeader()->setSectionResizeMode(wideColumn, QHeaderView::Stretch);
    table->verticalHeader()->hide();
    table->verticalHeader()->setMinimumSectionSize(table->fontMetrics().height() + 10);
    QObject::connect(table->horizontalHeader(), &QHeaderView::sectionResized, table, &QTableView::resizeRowsToContents);
    QObject::connect(model, &QAbstractItemModel::dataChanged, table, &QTableView::resizeRowsToContents);
    return table;
}

QString askSavePath(QWidget* parent, const QString& title, const QString& name, const QStringList& filters) {
    QFileDialog dialog(parent, title, name);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto takeSuffix = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1, 1).section(')', 0, 0));
    };
    takeSuffix(filters.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, takeSuffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

void exportFile(QWidget* parent, const QString& title, const QString& name, const QStringList& filters,
                const std::function<std::string(const QString&)>& contents) {
    const QString path = askSavePath(parent, title, name, filters);
    try {
        if (!path.isEmpty())
            writeFileAtomically(path.toStdString(), contents(path));
    } catch (const std::runtime_error& error) {
        showProblem(parent, title, qt("cannot write " + inQuotes(path.toStdString()) + ": " + error.what()));
    }
}

std::function<void()> whenVisible(QWidget* widget, std::function<void()> update) {
    struct Watcher : QObject {
        using QObject::QObject;
        bool eventFilter(QObject*, QEvent* event) override {
            if (event->type() == QEvent::Show && std::exchange(isDue, false))
                update();
            return false;
        }
        std::function<void()> update;
        bool isDue = false;
    };
    auto* watcher = new Watcher(widget);
    watcher->update = std::move(update);
    widget->installEventFilter(watcher);
    return [widget, watcher] {
        watcher->isDue = !widget->isVisible();
        if (!watcher->isDue)
            watcher->update();
    };
}

QWidget* LazyPanel::panel() {
    if (!m_panel) {
        makeColumn(this, false)->addWidget(m_panel = m_make());
        m_panel->show();
    }
    return m_panel;
}

bool attempt(QWidget* parent, const QString& title, const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const Failure& failure) {
        const std::string& pointer = failure.diagnostic.pointer;
        showProblem(parent, title,
                    qt(failure.what()) +
                        (pointer.empty() ? QString() : QObject::tr("\n\nIn the experiment, at %1").arg(qt(pointer))));
        return false;
    }
}

} // namespace clwb::ui
