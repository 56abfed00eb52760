#include "ui/devices/info_view.h"

#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>

#include <set>

namespace clwb::ui {
namespace {

QList<QStandardItem*> itemsOf(const InfoRow& row, std::size_t index) {
    QList<QStandardItem*> items;
    const auto add = [&](const QString& text, bool muted) {
        auto* item = new QStandardItem(text);
        item->setToolTip(plainTip(text));
        item->setData(static_cast<qulonglong>(index + 1));
        if (muted)
            item->setForeground(colors().muted);
        if (row.differs())
            item->setBackground(tint(colors().warning, 0.1));
        items.append(item);
    };
    add((row.differs() ? "≠ " : "") + qt(row.label), false);
    for (const std::string& value : row.values)
        add(value.empty() ? "–" : qt(value), value.empty());
    add(qt(row.key), true);
    add(qt(row.why), true);
    return items;
}

} // namespace

InfoView::InfoView(const char* name, bool showsGroups)
    : m_showsGroups(showsGroups), m_list(new ListView(name, tr("Properties"))) {
    m_list->setModel(m_model);
    m_list->setEditTriggers(ListView::NoEditTriggers);
    m_list->setSelectionMode(ListView::ExtendedSelection);
    m_list->setRootIsDecorated(showsGroups);
    m_list->setIndentation(14);
    m_list->header()->setSectionResizeMode(QHeaderView::Interactive);
    m_list->header()->setTextElideMode(Qt::ElideMiddle);
    auto* copy = new QAction(tr("Copy"), m_list);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    m_list->addAction(copy);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_detail->setObjectName(QString(name) + "Detail");
    m_detail->setContentsMargins(10, 6, 10, 6);
    m_detail->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_detail->setAlignment(Qt::AlignTop);
    m_detail->setMaximumHeight(fontMetrics().lineSpacing() * 7);
    m_detail->hide();
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(m_list, 1);
    column->addWidget(m_detail);

    connect(copy, &QAction::triggered, this, &InfoView::copy);
    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, &InfoView::showDetail);
    connect(&Theme::instance(), &Theme::changed, this, [this] { setRows(m_titles, m_rows); });
}

void InfoView::setRows(const QStringList& titles, std::vector<InfoRow> rows) {
    m_model->clear();
    m_titles = titles;
    m_rows = std::move(rows);
    m_model->setHorizontalHeaderLabels(QStringList(tr("Property")) + titles +
                                       QStringList{tr("Query"), tr("Why it matters")});
    QStandardItem* parent = m_model->invisibleRootItem();
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        if (m_showsGroups && (i == 0 || m_rows[i].group != m_rows[i - 1].group)) {
            parent = new QStandardItem(qt(nameOf(m_rows[i].group)));
            QFont bold = font();
            bold.setBold(true);
            parent->setFont(bold);
            m_model->appendRow(parent);
            m_list->setFirstColumnSpanned(parent->row(), {}, true);
        }
        parent->appendRow(itemsOf(m_rows[i], i));
    }
    m_list->setHeaderHidden(m_rows.empty());
    m_list->expandAll();
    fitColumns();
    showDetail();
}

void InfoView::resizeEvent(QResizeEvent*) {
    fitColumns();
}

/// In a narrow view the values get the width, and a row's explanation is shown only beneath the list.
void InfoView::fitColumns() {
    const int values = static_cast<int>(m_titles.size()), unit = fontMetrics().horizontalAdvance('n');
    const int label = (m_showsGroups ? 31 : 24) * unit, query = 34 * unit, room = width() - label - query - 20;
    const bool showsWhy = room > values * 24 * unit + 50 * unit;
    m_list->setColumnWidth(0, label);
    for (int i = 1; i <= values; ++i)
        m_list->setColumnWidth(i,
                               std::max(18 * unit, showsWhy ? std::max(24 * unit, room / 3 / values) : room / values));
    m_list->setColumnWidth(values + 1, query);
    m_list->setColumnHidden(values + 2, !showsWhy);
}

const InfoRow* InfoView::rowAt(const QModelIndex& index) const {
    const auto number = index.data(Qt::UserRole + 1).toULongLong();
    return number > 0 && number <= m_rows.size() ? &m_rows[number - 1] : nullptr;
}

void InfoView::showDetail() {
    const InfoRow* row = rowAt(m_list->currentIndex());
    m_detail->setVisible(row != nullptr);
    if (row)
        m_detail->setText(qt(row->label + " (" + row->key + "): " + joined(row->values, "  |  ") + "\n" + row->why));
}

void InfoView::copy() const {
    std::set<const InfoRow*> chosen;
    for (const QModelIndex& index : m_list->selectionModel()->selectedIndexes())
        chosen.insert(rowAt(index));
    chosen.erase(nullptr);
    QString text;
    for (const InfoRow& row : m_rows)
        if (chosen.empty() || chosen.contains(&row))
            text += qt(joined({row.label, joined(row.values, "\t"), row.key}, "\t") + "\n");
    QApplication::clipboard()->setText(text);
}

} // namespace clwb::ui
