#include "ui/forms/list_panel.h"

#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QHeaderView>

namespace clwb::ui {

ListPanel::ListPanel(Workspace& workspace, const char* key, const QString& title, const QStringList& headers)
    : m_pointer(pointerTo("", key)), m_model(new TableModel(headers, this)), m_list(new ListView(key, title)),
      m_buttons(makeRow({nullptr})), m_form(new Form(workspace, [this]() -> std::optional<std::string> {
          const auto index = selected();
          return index ? std::optional(pointerOf(*index)) : std::nullopt;
      })) {
    setObjectName(QString(key) + "Panel");
    m_list->setModel(m_model);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_buttons->setContentsMargins(4, 3, 4, 0);
    m_buttons->setSpacing(2);
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(m_list);
    column->addLayout(m_buttons);
    column->addWidget(makeScrolling(m_form), 1);

    connect(m_list->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ListPanel::showSelection);
    connect(&workspace.document(), &Document::replaced, this, [this] { m_list->selectionModel()->clear(); });
    connect(&workspace.document(), &Document::experimentChanged, this, &ListPanel::refresh);
    connect(&workspace.devices(), &Devices::changed, this, &ListPanel::refresh);
    connect(&workspace.checker(), &BuildChecker::checked, this, &ListPanel::refresh);
}

std::optional<std::size_t> ListPanel::selected() const {
    const auto row = static_cast<std::size_t>(m_list->currentIndex().row());
    return row < count() ? std::optional(row) : std::nullopt;
}

void ListPanel::select(std::size_t index) {
    m_list->setCurrentIndex(m_model->index(static_cast<int>(index), 0));
}

QToolButton* ListPanel::addButton(QToolButton* button, const std::function<void()>& action,
                                  std::function<bool()> enabled) {
    m_buttons->insertWidget(m_buttons->count() - 1, button);
    if (action)
        connect(button, &QToolButton::clicked, this, action);
    if (enabled)
        m_conditions.emplace_back(button, std::move(enabled));
    return button;
}

std::optional<std::size_t> ListPanel::itemAt(const std::string& pointer) const {
    for (std::size_t i = pointer.starts_with(m_pointer) ? count() : 0; i-- > 0;)
        if ((pointer + "/").starts_with(pointerOf(i) + "/"))
            return i;
    return std::nullopt;
}

void ListPanel::refresh() {
    std::vector<TableModel::Row> rows;
    for (std::size_t i = 0; i < count(); ++i)
        rows.push_back({cellsOf(i)});
    for (const Diagnostic& problem : workspace().checker().problems()) {
        if (const auto item = itemAt(problem.pointer); item && rows[*item].icon.isNull()) {
            rows[*item].icon = iconOf(problem.severity);
            rows[*item].tip = qt(problem.message);
        }
    }
    m_model->setRows(std::move(rows));
    if (!selected() && count() > 0)
        select(0);
    constexpr int fewestRows = 3, mostRows = 8;
    const int rowHeight = std::max(m_list->sizeHintForRow(0), fontMetrics().height() + 2);
    m_list->setFixedHeight(m_list->header()->sizeHint().height() + 4 +
                           rowHeight * std::clamp(m_model->rowCount(), fewestRows, mostRows));
    showSelection();
}

void ListPanel::showSelection() {
    m_form->setVisible(selected().has_value());
    m_form->refresh();
    for (const auto& [button, enabled] : m_conditions)
        button->setEnabled(enabled());
}

bool ListPanel::reveal(const std::string& pointer, const std::function<void()>& show) {
    if (!(pointer + "/").starts_with(m_pointer + "/"))
        return false;
    show();
    if (const auto index = itemAt(pointer))
        select(*index);
    m_form->reveal(pointer);
    return true;
}

} // namespace clwb::ui
