#include "ui/plots/views_panel.h"

#include "ui/forms/form.h"
#include "ui/plots/heat_map.h"
#include "ui/plots/value_plots.h"
#include "ui/results/diff_panel.h"
#include "ui/results/timings_view.h"

namespace clwb::ui {

template <class View>
void ViewsPanel::addView(const QString& title) {
    auto* holder = new LazyPanel([this] { return new View(m_source); });
    m_resets[holder] = [holder] { static_cast<View*>(holder->panel())->reset(); };
    addTab(holder, title);
}

ViewsPanel::ViewsPanel(Session& session, DiffPanel& table)
    : m_source{session, table.model(), {}, [&table](std::uint64_t index) { table.goTo(index); }} {
    setObjectName("views");
    addTab(new TimingsView(session), tr("Timings"));
    addView<LinePlot>(tr("Plot"));
    addView<Histogram>(tr("Histogram"));
    addView<HeatMap>(tr("Map"));
    auto* series = new QComboBox;
    series->setObjectName("series");
    series->setAccessibleName(tr("What to show"));
    series->addItems({tr("Device"), tr("Host"), tr("Difference")});
    setCornerWidget(series);
    m_source.series = [series] { return static_cast<Series>(series->currentIndex()); };

    const auto refresh = [this, series] {
        const bool isCompared = m_source.model.result().compared > 0;
        for (const int option : {1, 2})
            setOptionEnabled(series, option, isCompared, tr("Nothing is expected of this result."));
        if (!isCompared && m_source.model.result().count > 0)
            series->setCurrentIndex(0);
        series->setVisible(m_resets.contains(currentWidget()));
        if (m_resets.contains(currentWidget()))
            m_resets[currentWidget()]();
    };
    connect(this, &QTabWidget::currentChanged, this, refresh);
    connect(series, &QComboBox::activated, this, refresh);
    connect(&table.model(), &DiffModel::modelReset, this, whenVisible(this, refresh));
    refresh();
}

} // namespace clwb::ui
