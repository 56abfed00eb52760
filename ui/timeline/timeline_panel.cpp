#include "ui/timeline/timeline_panel.h"

#include "ui/model/strings.h"
#include "ui/style/widgets.h"
#include "ui/timeline/timeline_view.h"

namespace clwb::ui {

TimelinePanel::TimelinePanel(RunController& runs, Document& document) {
    auto* view = new TimelineView;
    QLabel* overlap = makeLabel();
    overlap->setObjectName("overlap");
    QLabel* legend = makeLabel(tr("├─ queued   ▬ submitted   █ running   → wait"), LabelRole::Hint);
    legend->setWordWrap(false);
    legend->setToolTip(tr("Scroll to zoom, drag to pan, and point at a command for its details. Ticks under the host's "
                          "lane are its enqueue calls."));
    QToolButton* all =
        makeButton("fitAll", "arrows-angle-expand", tr("All"), tr("Show the uploads and downloads too (Home)"));
    QToolButton* steps = makeButton("fitSteps", "bar-chart-steps", tr("Steps"), tr("Show the steps alone"));
    QToolButton* save =
        makeButton("exportTrace", "box-arrow-up", tr("Trace"), tr("Export a Chrome trace, for Perfetto"));
    auto* controls = new QWidget;
    controls->setLayout(makeRow({overlap, nullptr, legend, all, steps, save}));
    controls->layout()->setContentsMargins(10, 2, 6, 2);
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(controls);
    column->addWidget(makeScrolling(view), 1);

    const auto refresh = [=, &runs] {
        view->setReport(runs.report().value_or(Report{}));
        controls->setVisible(!view->timeline().spans.empty());
        const bool isFirst = std::ranges::any_of(view->timeline().spans, [&](const Span& span) {
            const bool waitedLong =
                span.startNs - span.submitNs > std::max<std::int64_t>(20'000'000, 20 * (span.endNs - span.startNs));
            return waitedLong && runs.report()->commands[span.command].kind == CommandKind::Launch;
        });
        overlap->setText(isFirst ? tr("A first launch may compile: run again") : qt(view->timeline().overlapText()));
    };
    connect(all, &QToolButton::clicked, this, [view] { view->fit(false); });
    connect(steps, &QToolButton::clicked, this, [view] { view->fit(true); });
    connect(save, &QToolButton::clicked, this, [this, &runs, &document] { exportTrace(runs, document, this); });
    connect(&runs, &RunController::reportChanged, this, whenVisible(this, refresh));
    refresh();
}

void exportTrace(RunController& runs, Document& document, QWidget* parent) {
    const std::string trace = chromeTrace(runs.report().value_or(Report{}));
    exportFile(parent, QObject::tr("Export the timeline"), document.name() + "-trace",
               {QObject::tr("Chrome trace (*.json)")}, [&](const QString&) { return trace; });
}

} // namespace clwb::ui
