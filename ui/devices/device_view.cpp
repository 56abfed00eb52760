#include "ui/devices/device_view.h"

#include "ui/model/strings.h"
#include "ui/style/icons.h"

namespace clwb::ui {

DeviceView::DeviceView() {
    m_title->setObjectName("deviceTitle");
    m_card->setObjectName("card");
    m_facts->setContentsMargins(12, 8, 12, 8);
    m_facts->setVerticalSpacing(1);
    m_search->setObjectName("deviceSearch");
    m_search->setAccessibleName(tr("Search the properties"));
    m_search->setPlaceholderText(tr("Search labels, queries and values"));
    m_search->setClearButtonEnabled(true);
    m_search->addAction(icon("search", &Colors::muted), QLineEdit::LeadingPosition);
    m_differences->setObjectName("differencesOnly");
    QToolButton* copy =
        makeButton("copyInfo", "clipboard", tr("Copy"), tr("Copy the selected rows, or all that are shown"));

    auto* top = new QWidget;
    QVBoxLayout* topColumn = makeColumn(top, true);
    topColumn->addWidget(m_title);
    topColumn->addWidget(m_card);
    topColumn->addLayout(makeRow({m_search, m_differences, copy}));
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(top);
    column->addWidget(m_info, 1);

    connect(m_search, &QLineEdit::textChanged, this, &DeviceView::filter);
    connect(m_differences, &QCheckBox::toggled, this, &DeviceView::filter);
    connect(copy, &QToolButton::clicked, m_info, &InfoView::copy);
}

void DeviceView::setDevices(const QStringList& titles, const std::vector<ListedDevice>& devices) {
    m_titles = titles;
    m_rows = infoRows(devices);
    m_title->setText(titles.size() == 1 ? titles.front()
                                        : tr("%1 devices side by side: %2 of %3 rows differ")
                                              .arg(titles.size())
                                              .arg(std::ranges::count_if(m_rows, &InfoRow::differs))
                                              .arg(m_rows.size()));
    m_differences->setVisible(titles.size() > 1);
    showCard(devices.size() == 1 && !devices.front().summary.name.empty() ? summaryRows(devices.front())
                                                                          : std::vector<InfoRow>());
    filter();
}

void DeviceView::showCard(const std::vector<InfoRow>& facts) {
    constexpr int columns = 6;
    qDeleteAll(m_card->findChildren<QLabel*>());
    int at = 0;
    for (const InfoRow& fact : facts) {
        QLabel* label = makeLabel(qt(fact.label), LabelRole::Hint);
        QLabel* value = makeLabel(qt(fact.values.front()), LabelRole::Heading);
        value->setObjectName("fact:" + qt(fact.label));
        value->setToolTip(plainTip(qt(fact.why)));
        value->setAlignment(Qt::AlignTop);
        label->setContentsMargins(0, at < columns ? 0 : 7, 0, 0);
        m_facts->addWidget(label, at / columns * 2, at % columns);
        m_facts->addWidget(value, at / columns * 2 + 1, at % columns);
        m_facts->setColumnStretch(at % columns, at % columns == columns - 1 ? 4 : 3);
        ++at;
    }
    m_card->setVisible(!facts.empty());
}

void DeviceView::filter() {
    const std::string words = m_search->text().toStdString();
    const bool onlyDifferences = m_titles.size() > 1 && m_differences->isChecked();
    std::vector<InfoRow> shown;
    std::ranges::copy_if(m_rows, std::back_inserter(shown),
                         [&](const InfoRow& row) { return row.matches(words) && (!onlyDifferences || row.differs()); });
    m_info->list().setEmptyText(words.empty() ? tr("These devices answer every query alike.")
                                              : tr("No row has all of these words."));
    m_info->setRows(m_titles.size() == 1 ? QStringList(tr("Value")) : m_titles, std::move(shown));
}

void DeviceView::focusSearch() {
    m_search->selectAll();
    m_search->setFocus();
}

std::string DeviceView::markdown() const {
    std::vector<std::string> titles;
    for (const QString& title : m_titles)
        titles.push_back(title.toStdString());
    return markdownOf(titles, m_info->rows());
}

} // namespace clwb::ui
