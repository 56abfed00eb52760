#include "ui/plots/views_panel.h"

#include "ui/forms/form.h"
#include "ui/plots/heat_map.h"
#include "ui/plots/value_plots.h"
#include "ui/results/diff_panel.h"
#include "ui/results/result_actions.h"
#include "ui/results/timings_view.h"

namespace clwb::ui {
namespace {

/// The choice lasts while the number of lanes does.
void listLanes(QComboBox* chooser, int lanes) {
    chooser->setVisible(lanes > 1);
    if (chooser->count() == lanes + 1)
        return;
    chooser->clear();
    chooser->addItem(QObject::tr("All"));
    for (int lane = 0; lane < lanes; ++lane)
        chooser->addItem(".s" + QString::number(lane, 16));
}

} // namespace

template <class View>
void ViewsPanel::addView(const QString& title, const QList<QAction*>& actions) {
    auto* holder = new LazyPanel([this, actions] {
        auto* view = new View(m_source);
        view->addActions(actions);
        return view;
    });
    m_resets[holder] = [holder] { static_cast<View*>(holder->panel())->reset(); };
    addTab(holder, title);
}

ViewsPanel::ViewsPanel(RunController& runs, DiffPanel& table)
    : m_source{runs,
               table.model(),
               {},
               [&table](std::uint64_t index) { table.goTo(index); },
               [&table] { return table.table().current(); }} {
    setObjectName("views");
    addTab(new TimingsView(runs), tr("Timings"));
    addView<LinePlot>(tr("Plot"));
    addView<Histogram>(tr("Histogram"));
    addView<HeatMap>(tr("Map"), {table.commands().debugThis()});
    auto* series = new QComboBox;
    series->setObjectName("series");
    series->setAccessibleName(tr("What to show"));
    series->addItems({tr("Device"), tr("Host"), tr("Difference")});
    auto* lane = new QComboBox;
    lane->setObjectName("lane");
    lane->setAccessibleName(tr("Lane of the vector"));
    auto* choosers = new QWidget;
    choosers->setLayout(makeRow({lane, series}));
    setCornerWidget(choosers);
    m_source.lane = [lane] {
        return lane->currentIndex() > 0 ? std::optional<std::uint64_t>(lane->currentIndex() - 1) : std::nullopt;
    };
    m_source.series = [series] { return static_cast<Series>(series->currentIndex()); };

    const auto refresh = [this, series, lane, choosers] {
        listLanes(lane, static_cast<int>(m_source.model.result().type.lanes));
        const bool isCompared = m_source.model.result().compared > 0;
        for (const int option : {1, 2})
            setOptionEnabled(series, option, isCompared, tr("Nothing is expected of this result."));
        if (!isCompared && m_source.model.result().count > 0)
            series->setCurrentIndex(0);
        choosers->setVisible(m_resets.contains(currentWidget()));
        if (m_resets.contains(currentWidget()))
            m_resets[currentWidget()]();
    };
    connect(this, &QTabWidget::currentChanged, this, refresh);
    connect(series, &QComboBox::activated, this, refresh);
    connect(lane, &QComboBox::activated, this, refresh);
    connect(&table.table(), &DiffTable::selectionMoved, this, [this] {
        if (auto* holder = dynamic_cast<LazyPanel*>(currentWidget()))
            holder->panel()->update();
    });
    connect(&table.model(), &DiffModel::modelReset, this, whenVisible(this, refresh));
    refresh();
}

} // namespace clwb::ui
