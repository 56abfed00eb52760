#include "ui/window/workbench_page.h"

#include "core/base/wording.h"
#include "core/source/c_text.h"
#include "ui/buffers/buffers_panel.h"
#include "ui/capture/source_changes_dialog.h"
#include "ui/debug/debug_tabs.h"
#include "ui/editor/editor_panel.h"
#include "ui/editor/source_navigator.h"
#include "ui/history/history_panel.h"
#include "ui/layout/tab_order.h"
#include "ui/model/strings.h"
#include "ui/objects/objects_view.h"
#include "ui/params/params_panel.h"
#include "ui/plots/views_panel.h"
#include "ui/problems/log_panels.h"
#include "ui/problems/problems_panel.h"
#include "ui/profile/cost_margin.h"
#include "ui/profile/profile_panel.h"
#include "ui/queues/queues_panel.h"
#include "ui/regions/regions_panel.h"
#include "ui/results/diff_panel.h"
#include "ui/results/verdict_bar.h"
#include "ui/speed/code_view.h"
#include "ui/speed/speed_panel.h"
#include "ui/steps/steps_panel.h"
#include "ui/style/icons.h"
#include "ui/timeline/timeline_panel.h"
#include <QTimer>

namespace clwb::ui {
namespace {

/// An application's source may hold many kernels, or hundreds of lines before the one that was launched.
void showCapturedKernel(const Document& document, EditorPanel& editor) {
    if (!hasCapturedSources(document) || document.experiment().steps.empty())
        return;
    for (const OpenSource& source : document.sources())
        for (const CText text(source.text); const FunctionText& function : functionsIn(text.code))
            if (function.name.text == document.experiment().steps.front().subject())
                return editor.showLine(source.name, function.name.line);
}

PanelLayout::Defaults defaultLayouts() {
    // The forms keep their width in pixels. The other splitters are divided in percent.
    const auto sizes = [](int editorPercent, int valuesPercent) {
        const auto parts = [](int percent) { return QList{percent * 100, (100 - percent) * 100}; };
        return QMap<QString, QList<int>>{{"workbench", {800, 470}},
                                         {"editorAndResults", parts(editorPercent)},
                                         {"valuesAndTimings", parts(valuesPercent)}};
    };
    return {{{sizes(48, 50)},
             {sizes(27, 33), {"Forms"}},
             {sizes(60, 50), {"Speed", "Timeline", "BuildLog", "Code", "Objects", "History"}}}};
}

} // namespace

WorkbenchPage::WorkbenchPage(Session& session)
    : m_session(session), m_panels(new PanelLayout(*this, defaultLayouts())),
      m_editor(new EditorPanel(session.document(), session.checker(), session.leftOutCode())),
      m_navigator(new SourceNavigator(session.document(), session.leftOutCode(), *m_editor,
                                      [this](const Diagnostic& place) { reveal(place); })),
      m_debugCommands(new DebugCommands(session.debugger(), session.document(), *m_editor)),
      m_outputTabs(new PanelTabs("outputTabs", tr("Outputs"))), m_formTabs(new PanelTabs("setupTabs", tr("Forms"))) {
    auto* left = new QSplitter(Qt::Vertical);
    split(left, "editorAndResults", new PanelFrame("Editor", tr("Editor"), m_editor), makeOutputs(), {});
    split(m_columns, "workbench", left, new PanelFrame("Forms", tr("Forms"), makeForms()), {});
    m_columns->setStretchFactor(0, 1);
    m_noPanels = makeLabel(tr("Every panel is hidden, or in a window of its own. View ▸ Panel brings one back."),
                           LabelRole::Hint);
    m_noPanels->setAlignment(Qt::AlignCenter);
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(m_columns, 1);
    column->addWidget(m_noPanels, 1);
    connect(m_panels, &PanelLayout::arranged, this, &WorkbenchPage::keepVerdictInView);
    m_editor->attachToEditors([&session](CodeEditor& editor) { new CostMargin(editor, session.profiler()); });
    new DebugTabs(session.debugger(), *m_debugCommands, *m_editor, *m_panels, *m_formTabs, *m_outputTabs);
    // It is queued, since the editor has its size only once this page is shown.
    connect(
        &session.document(), &Document::replaced, this, [this] { showCapturedKernel(m_session.document(), *m_editor); },
        Qt::QueuedConnection);
    connect(&session.runs(), &RunController::reportChanged, this, &WorkbenchPage::showResultsOrProblems);
}

template <class Panel, class... Parts>
void WorkbenchPage::addOutputPanel(const QString& id, const QString& title, Parts&... parts) {
    m_outputTabs->insertPanel(-1, id, title, new LazyPanel([&parts...] { return new Panel(parts...); }));
}

QWidget* WorkbenchPage::makeOutputs() {
    Document& document = m_session.document();
    BuildChecker& checker = m_session.checker();
    RunController& runs = m_session.runs();
    m_diff = new DiffPanel(runs, document, m_session.debugger());
    auto* results = new QSplitter;
    split(results, "valuesAndTimings", new PanelFrame("Values", tr("Values"), m_diff),
          new PanelFrame("Charts", tr("Charts"), new ViewsPanel(runs, *m_diff)), {});
    auto* problems = new LazyPanel([this] {
        auto* panel = new ProblemsPanel(m_session.checker(), m_session.document(), m_session.debugger());
        connect(panel, &ProblemsPanel::activated, this, &WorkbenchPage::reveal);
        return panel;
    });

    m_results = m_outputTabs->insertPanel(-1, "Results", tr("Results"), results);
    addOutputPanel<SpeedPanel>("Speed", tr("Speed"), runs, m_session.measurements(), m_session.devices());
    addOutputPanel<TimelinePanel>("Timeline", tr("Timeline"), runs, document);
    m_problems = m_outputTabs->insertPanel(-1, "Problems", tr("Problems"), problems);
    PanelFrame* printed =
        m_outputTabs->insertPanel(-1, "Output", tr("Output"), new LazyPanel([&runs] { return makeOutputPanel(runs); }));
    m_outputTabs->insertPanel(-1, "BuildLog", tr("Build log"),
                              new LazyPanel([&checker] { return makeBuildLogPanel(checker); }));
    addOutputPanel<ProfilePanel>("Profile", tr("Profile"), m_session.profiler(), document, *m_editor);
    addOutputPanel<CodeView>("Code", tr("Code"), checker);
    addOutputPanel<ObjectsView>("Objects", tr("Objects"), runs);
    addOutputPanel<HistoryPanel>("History", tr("History"), m_session, m_session.measurements(),
                                 *new HistoryKeeper(document, runs, this));

    connect(&runs, &RunController::reportChanged, this,
            [this, &runs, printed] { m_outputTabs->setDot(printed, runs.report() && !runs.report()->output.empty()); });
    connect(&checker, &BuildChecker::checked, this, [this] {
        const auto& all = m_session.checker().problems();
        const Severity worst = all.empty() ? Severity::Note : std::ranges::min(all, {}, &Diagnostic::severity).severity;
        m_outputTabs->setCount(m_problems, all.size(), colorRoleOf(worst));
        if (m_session.checker().kernels().empty() &&
            std::ranges::count(all, Code::UndefinedMacro, &Diagnostic::code) > 0)
            m_outputTabs->prefer(m_problems); // that tab offers to define the missing macros
    });

    m_verdict = new VerdictBar(runs, checker, m_session.debugger());
    m_outputs = new QWidget;
    QVBoxLayout* column = makeColumn(m_outputs, false);
    column->addWidget(m_verdict);
    column->addWidget(new PanelFrame("Outputs", tr("Outputs"), m_outputTabs), 1);
    return m_outputs;
}

/// While the outputs are not on the page, the verdict stands at its foot.
void WorkbenchPage::keepVerdictInView() {
    const bool hasPanels = !m_columns->widget(0)->isHidden() || !m_columns->widget(1)->isHidden();
    m_columns->setVisible(hasPanels);
    m_noPanels->setVisible(!hasPanels);
    const bool hasOutputs = !m_outputs->isHidden() && !m_columns->widget(0)->isHidden();
    if (QWidget* place = hasOutputs ? m_outputs : this; m_verdict->parentWidget() != place)
        static_cast<QVBoxLayout*>(place->layout())->insertWidget(hasOutputs ? 0 : -1, m_verdict);
}

template <class Panel, class... Parts>
void WorkbenchPage::addFormPanel(const QString& id, const QString& title, Parts&... parts) {
    auto* panel = new LazyPanel([this, &parts...] { return new Panel(m_session, parts...); });
    // reveal() asks the later, more specific panels first.
    m_formPanels.insert(m_formPanels.begin(), m_formTabs->insertPanel(-1, id, title, panel));
}

QWidget* WorkbenchPage::makeForms() {
    addFormPanel<BuffersPanel>("Buffers", tr("Buffers"));
    m_formPanels.front()->content(); // it is shown at once, and is quicker to make before there is a style sheet
    addFormPanel<RegionsPanel>("Regions", tr("Regions"), m_session.runs());
    addFormPanel<StepsPanel>("Steps", tr("Steps"));
    addFormPanel<QueuesPanel>("Queues", tr("Queues"));
    addFormPanel<ParamsPanel>("Parameters", tr("Parameters"));

    QLabel* title = makeLabel({}, LabelRole::Heading);
    QLabel* description = makeLabel({}, LabelRole::Hint);
    auto* about = new QWidget;
    QVBoxLayout* aboutColumn = makeColumn(about, true);
    aboutColumn->setSpacing(2);
    aboutColumn->setContentsMargins(10, 8, 10, 2);
    aboutColumn->addWidget(title);
    aboutColumn->addWidget(description);
    QToolButton* changes = makeButton("showSourceChanges", "file-earmark-diff", tr("Changes since capture"),
                                      tr("Show your edits as a patch, to take back to the application"));
    connect(changes, &QToolButton::clicked, this, [this] { showChangesSinceCapture(m_session.document(), this); });
    aboutColumn->addWidget(changes, 0, Qt::AlignLeft);
    const auto describe = [=, this] {
        constexpr int longestTitle = 120, longestDescription = 700;
        const Experiment& experiment = m_session.experiment();
        title->setText(qt(experiment.title).simplified().left(longestTitle));
        description->setText(qt(experiment.description).simplified().left(longestDescription));
        title->setVisible(!experiment.title.empty());
        description->setVisible(!experiment.description.empty());
        changes->setVisible(hasCapturedSources(m_session.document()));
        // The debugger's panel needs the column's whole height.
        about->setVisible(!m_session.debugger().isActive() &&
                          (!experiment.title.empty() || !experiment.description.empty() || !changes->isHidden()));
    };
    connect(&m_session.document(), &Document::experimentChanged, this, describe);
    connect(&m_session.document(), &Document::stateChanged, this, describe);
    connect(&m_session.debugger(), &DebugController::activeChanged, this, describe);

    auto* setup = new QWidget;
    QVBoxLayout* column = makeColumn(setup, false);
    column->addWidget(about);
    column->addWidget(m_formTabs, 1);
    return setup;
}

void WorkbenchPage::reveal(const Diagnostic& diagnostic) {
    if (!diagnostic.file.empty())
        m_panels->show(*m_panels->frame("Editor"));
    if (m_editor->reveal(diagnostic))
        return;
    for (PanelFrame* frame : m_formPanels)
        if (static_cast<SetupPanel*>(frame->content())->reveal(diagnostic.pointer, [&] { m_panels->show(*frame); }))
            return;
}

/// Switches to Problems after a run that left no values or in which Sanitize found a fault, and back to Results after
/// any other run.
void WorkbenchPage::showResultsOrProblems() {
    const std::optional<Report>& report = m_session.runs().report();
    if (report && (report->results.empty() || (report->sanitized && report->status == Status::KernelFault)) &&
        report->count(Severity::Error) > 0 && report->status != Status::Cancelled)
        m_outputTabs->prefer(m_problems);
    else if (m_outputTabs->currentWidget() == m_problems)
        m_outputTabs->prefer(m_results);
}

QList<PanelFrame*> WorkbenchPage::tabPanels() const {
    QList<PanelFrame*> frames;
    for (const QTabWidget* tabs : {m_formTabs, m_outputTabs})
        for (int i = 0; i < tabs->count(); ++i)
            frames.append(static_cast<PanelFrame*>(tabs->widget(i)));
    return frames;
}

QWidget* WorkbenchPage::showPanel(const QString& id) {
    PanelFrame* frame = m_panels->frame(id);
    if (!frame)
        return nullptr;
    m_panels->show(*frame);
    if (QTabWidget* tabs = tabsAround(*frame); tabs && !frame->ownWindow())
        tabs->setFocus();
    else if (frame->content() == m_editor && m_editor->currentEditor())
        m_editor->currentEditor()->setFocus();
    else
        moveFocus(*frame->content(), true);
    return frame->content();
}

void WorkbenchPage::goToMismatch(bool forward) {
    m_panels->show(*m_panels->frame("Values"));
    m_diff->goToMismatch(forward);
}

void WorkbenchPage::restoreLayout(const QSettings& settings) {
    m_panels->restore(settings);
    m_editor->setZoom(settings.value("editor/zoom").toInt());
}

void WorkbenchPage::saveLayout(QSettings& settings) const {
    m_panels->save(settings);
    settings.setValue("editor/zoom", m_editor->zoom());
}

void WorkbenchPage::showEvent(QShowEvent*) {
    QTimer::singleShot(0, m_panels, &PanelLayout::reopenWindows); // after the main window, so that they lie above it
}

} // namespace clwb::ui
