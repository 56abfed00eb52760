#include "ui/plots/views_panel.h"

#include "core/base/wording.h"
#include "core/report/value_names.h"
#include "ui/forms/form.h"
#include "ui/layout/panel_tabs.h"
#include "ui/model/strings.h"
#include "ui/plots/picture_chart.h"
#include "ui/plots/scatter_plot.h"
#include "ui/plots/value_plots.h"
#include "ui/results/diff_panel.h"
#include "ui/results/result_actions.h"
#include "ui/results/timings_view.h"
#include "ui/style/widgets.h"

#include <QSlider>

namespace clwb::ui {

/// A slider over snapshots or slices, with words for its position. It is hidden while there is only one.
class PositionSlider : public QWidget {
public:
    PositionSlider(const char* name, const QString& accessibleName) {
        slider->setObjectName(name);
        slider->setAccessibleName(accessibleName);
        m_label->setObjectName(QString(name) + "Text");
        setLayout(makeRow({slider, m_label}));
        connect(slider, &QSlider::valueChanged, this,
                [this](int value) { m_label->setText(m_text(static_cast<std::uint64_t>(value))); });
    }

    /// The position stays while the count does. For another count it goes to `start`.
    void setCount(std::uint64_t count, std::uint64_t start, std::function<QString(std::uint64_t)> text) {
        m_text = std::move(text);
        const QSignalBlocker blocker(slider);
        if (const auto last = static_cast<int>(std::min<std::uint64_t>(count - 1, INT_MAX));
            slider->maximum() != last) {
            slider->setRange(0, last);
            slider->setValue(static_cast<int>(start));
        }
        m_label->setText(m_text(position()));
        m_label->setMinimumWidth(fontMetrics().horizontalAdvance(m_text(count - 1)) + 4);
    }

    std::uint64_t position() const { return static_cast<std::uint64_t>(slider->value()); }

    QSlider* const slider = new QSlider(Qt::Horizontal);

private:
    QLabel* m_label = makeLabel();
    std::function<QString(std::uint64_t)> m_text;
};

namespace {

/// The choice lasts while the lanes' names do.
void listLanes(QComboBox* chooser, const Result& result) {
    QStringList names{QObject::tr("All")};
    for (unsigned lane = 0; lane < result.type.lanes && result.type.lanes > 1; ++lane)
        names.append(qt(laneName(result, lane)));
    if (chooser->property("names") == names)
        return;
    chooser->setProperty("names", names);
    chooser->clear();
    chooser->addItems(names);
}

} // namespace

template <class View>
void ViewsPanel::addChart(const QList<QAction*>& actions) {
    m_tabs->addTab(new LazyPanel([this, actions] {
                       auto* view = new View(m_source);
                       view->addActions(actions);
                       if (QWidget* controls = view->makeControls())
                           static_cast<QHBoxLayout*>(m_controls->layout()->itemAt(0))
                               ->insertWidget(2, m_ownControls[view] = controls, 1);
                       return view;
                   }),
                   viewTitles()[m_tabs->count()]);
}

QStringList ViewsPanel::viewTitles() {
    return {tr("Timings"), tr("Plot"), tr("Histogram"), tr("Picture"), tr("Scatter")};
}

ViewsPanel::ViewsPanel(RunController& runs, DiffPanel& table)
    : m_snapshot(new PositionSlider("snapshot", tr("Snapshot"))), m_slice(new PositionSlider("slice", tr("Slice"))),
      m_source{runs,
               table.model(),
               [this] { return static_cast<Series>(m_series->currentIndex()); },
               [&table](std::size_t array, std::uint64_t scalar) { table.goToValue(array, scalar); },
               [&table] { return table.table().current(); },
               [this] {
                   return m_lane->currentIndex() > 0 ? std::optional<std::uint64_t>(m_lane->currentIndex() - 1)
                                                     : std::nullopt;
               },
               [this] { return m_snapshot->position(); },
               [this] { return m_slice->position(); }} {
    m_tabs->setObjectName("views");
    m_tabs->setAccessibleName(tr("Charts"));
    m_tabs->setCornerWidget(makePanelButton());
    m_tabs->addTab(new TimingsView(runs), viewTitles().front());
    addChart<LinePlot>();
    addChart<Histogram>();
    addChart<PictureChart>({table.commands().debugThis()});
    addChart<ScatterPlot>();
    m_series->setObjectName("series");
    m_series->setAccessibleName(tr("What to show"));
    m_series->addItems({tr("Device"), tr("Host"), tr("Difference")});
    m_lane->setObjectName("lane");
    m_lane->setAccessibleName(tr("Lane or channel"));
    QVBoxLayout* controls = makeColumn(m_controls, false);
    controls->setContentsMargins(6, 2, 6, 2);
    controls->addLayout(makeRow({m_series, m_lane, nullptr}));
    controls->addWidget(m_snapshot);
    controls->addWidget(m_slice);
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(m_tabs, 1);
    column->addWidget(m_controls);

    const auto reset = [this] {
        showControls();
        if (Chart* chart = currentChart())
            chart->reset();
    };
    connect(m_tabs, &QTabWidget::currentChanged, this, reset);
    for (const QComboBox* chooser : {m_series, m_lane})
        connect(chooser, &QComboBox::activated, this, reset);
    for (const PositionSlider* position : {m_snapshot, m_slice})
        connect(position->slider, &QSlider::valueChanged, this, [this] {
            if (Chart* chart = currentChart())
                chart->refresh();
        });
    connect(&table.table(), &DiffTable::selectionMoved, this, &ViewsPanel::followSelection);
    connect(&table.model(), &DiffModel::modelReset, this, whenVisible(this, reset));
    showControls();
}

Chart* ViewsPanel::currentChart() const {
    auto* holder = dynamic_cast<LazyPanel*>(m_tabs->currentWidget());
    return holder ? dynamic_cast<Chart*>(holder->panel()) : nullptr;
}

void ViewsPanel::showControls() {
    const Result& result = m_source.model.result();
    const Nesting nesting(result);
    listLanes(m_lane, result);
    for (const int option : {1, 2})
        setOptionEnabled(m_series, option, result.compared > 0, tr("Nothing is expected of this result."));
    if (result.compared == 0 && result.count > 0)
        m_series->setCurrentIndex(0);
    m_snapshot->setCount(nesting.snapshots, nesting.snapshots - 1,
                         [count = nesting.snapshots, every = result.every](std::uint64_t index) {
                             return tr("Snapshot %1 of %2, after pass %3")
                                 .arg(qt(grouped(index + 1)), qt(grouped(count)), qt(grouped((index + 1) * every)));
                         });
    m_slice->setCount(nesting.slices, nesting.slices / 2, [last = nesting.slices - 1](std::uint64_t index) {
        return tr("Slice %1, of 0 to %2").arg(index).arg(last);
    });

    const Chart* chart = currentChart();
    const bool isPicture = dynamic_cast<const PictureChart*>(chart) != nullptr;
    m_controls->setVisible(chart && result.count > 0 && (!isPicture || !result.shape.empty()));
    m_series->setVisible(!isPicture);
    m_lane->setVisible(result.type.lanes > 1 && !dynamic_cast<const ScatterPlot*>(chart));
    m_snapshot->setVisible(nesting.snapshots > 1 && (!isPicture || nesting.hasShape));
    m_slice->setVisible(nesting.slices > 1 && isPicture);
    for (const auto& [owner, controls] : m_ownControls)
        controls->setVisible(owner == chart);
}

/// The sliders go to the snapshot and the slice that hold the selected value.
void ViewsPanel::followSelection() {
    Chart* chart = isVisible() ? currentChart() : nullptr;
    const auto picked = m_source.picked();
    if (!chart || !picked)
        return;
    const Nesting nesting(m_source.model.result());
    const std::uint64_t element = *picked / m_source.model.result().type.lanes;
    m_snapshot->slider->setValue(static_cast<int>(element / nesting.elementsInSnapshot()));
    m_slice->slider->setValue(static_cast<int>(element / nesting.elementsInSlice() % nesting.slices));
    chart->followSelection();
}

} // namespace clwb::ui
