#include "ui/window/workbench_page.h"

#include "core/base/wording.h"
#include "core/source/c_text.h"
#include "ui/buffers/buffers_panel.h"
#include "ui/capture/source_changes_dialog.h"
#include "ui/debug/debug_tabs.h"
#include "ui/editor/editor_panel.h"
#include "ui/history/history_panel.h"
#include "ui/model/strings.h"
#include "ui/objects/objects_view.h"
#include "ui/params/params_panel.h"
#include "ui/plots/views_panel.h"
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

namespace clwb::ui {
namespace {

void setLog(QPlainTextEdit* log, const std::string& text, const QString& placeholder) {
    log->setPlaceholderText(placeholder);
    log->viewport()->update();
    if (log->toPlainText() != qt(text))
        log->setPlainText(qt(text));
}

/// An application's source may hold many kernels, or hundreds of lines before the one that was launched.
void showCapturedKernel(const Document& document, EditorPanel& editor) {
    if (!hasCapturedSources(document) || document.experiment().steps.empty())
        return;
    for (const OpenSource& source : document.sources())
        for (const CText text(source.text); const FunctionText& function : functionsIn(text.code))
            if (function.name.text == document.experiment().steps.front().subject())
                return editor.showLine(source.name, function.name.line);
}

} // namespace

WorkbenchPage::WorkbenchPage(Session& session)
    : m_session(session), m_editor(new EditorPanel(session.document(), session.checker())),
      m_debugCommands(new DebugCommands(session.debugger(), session.document(), *m_editor)) {
    split(m_left, "editorAndResults", m_editor, makeOutputs(), {3200, 3400});
    split(this, "workbench", m_left, makeSetup(), {800, 470});
    setStretchFactor(0, 1);
    m_editor->attachToEditors([&session](CodeEditor& editor) { new CostMargin(editor, session.profiler()); });
    new DebugTabs(session.debugger(), *m_debugCommands, *m_editor, *m_setupTabs, *m_outputTabs);
    // It is queued, since the editor has its size only once this page is shown.
    connect(
        &session.document(), &Document::replaced, this, [this] { showCapturedKernel(m_session.document(), *m_editor); },
        Qt::QueuedConnection);
    connect(&session.runs(), &RunController::reportChanged, this, &WorkbenchPage::showResultsOrProblems);
}

template <class Panel, class... Parts>
void WorkbenchPage::addOutputPanel(const QString& title, Parts&... parts) {
    m_outputTabs->addTab(new LazyPanel([&parts...] { return new Panel(parts...); }), title);
}

QWidget* WorkbenchPage::makeOutputs() {
    Document& document = m_session.document();
    BuildChecker& checker = m_session.checker();
    RunController& runs = m_session.runs();
    m_diff = new DiffPanel(runs, document, m_session.debugger());
    split(m_results, "valuesAndTimings", m_diff, new ViewsPanel(runs, *m_diff), {4000, 4000});
    auto* problems = new ProblemsPanel(checker, document, m_session.debugger());
    m_problems = problems;
    QPlainTextEdit* output = makeLog("output", tr("Output"));
    QPlainTextEdit* buildLog = makeLog("buildLog", tr("Build log"));
    m_outputTabs->setObjectName("outputTabs");
    m_outputTabs->addTab(m_results, tr("Results"));
    addOutputPanel<SpeedPanel>(tr("Speed"), runs, m_session.measurements(), m_session.devices());
    addOutputPanel<TimelinePanel>(tr("Timeline"), runs, document);
    m_outputTabs->addTab(problems, tr("Problems"));
    m_outputTabs->addTab(output, tr("Output"));
    m_outputTabs->addTab(buildLog, tr("Build log"));
    addOutputPanel<ProfilePanel>(tr("Profile"), m_session.profiler(), document, *m_editor);
    addOutputPanel<CodeView>(tr("Code"), checker);
    addOutputPanel<ObjectsView>(tr("Objects"), runs);
    addOutputPanel<HistoryPanel>(tr("History"), m_session, m_session.measurements(),
                                 *new HistoryKeeper(document, runs, this));

    connect(problems, &ProblemsPanel::activated, this, &WorkbenchPage::reveal);
    connect(&runs, &RunController::reportChanged, this, [this, output] {
        const std::string text = m_session.runs().report() ? m_session.runs().report()->output : "";
        setLog(output, text, tr("What a kernel or a reference prints appears here."));
        m_outputTabs->setTabText(m_outputTabs->indexOf(output), text.empty() ? tr("Output") : tr("Output •"));
    });
    connect(&checker, &BuildChecker::checked, this, [this, buildLog] {
        const auto& all = m_session.checker().problems();
        const int tab = m_outputTabs->indexOf(m_problems);
        m_outputTabs->setTabText(tab, withCount(tr("Problems"), all.size()));
        m_outputTabs->setTabIcon(tab, all.empty() ? QIcon()
                                                  : iconOf(std::ranges::min(all, {}, &Diagnostic::severity).severity));
        if (m_session.checker().kernels().empty() &&
            std::ranges::count(all, Code::UndefinedMacro, &Diagnostic::code) > 0)
            m_outputTabs->setCurrentWidget(m_problems); // that tab offers to define the missing macros
        const auto& build = m_session.checker().build();
        setLog(buildLog, build ? build->log : "",
               build ? tr("The driver built the source in %1, and its log is empty.")
                           .arg(qt(durationText(static_cast<double>(build->durationNs))))
                     : tr("The driver's own log appears here after a build."));
    });

    auto* outputs = new QWidget;
    QVBoxLayout* column = makeColumn(outputs, false);
    column->addWidget(new VerdictBar(runs, checker, m_session.debugger()));
    column->addWidget(m_outputTabs, 1);
    return outputs;
}

template <class Panel, class... Parts>
void WorkbenchPage::addSetupPanel(const QString& title, Parts&... parts) {
    auto* panel = new LazyPanel([this, &parts...] { return new Panel(m_session, parts...); });
    m_setupTabs->addTab(panel, title);
    m_setupPanels.insert(m_setupPanels.begin(), panel); // reveal() asks the later, more specific panels first
}

QWidget* WorkbenchPage::makeSetup() {
    m_setupTabs->setObjectName("setupTabs");
    addSetupPanel<BuffersPanel>(tr("Buffers"));
    m_setupPanels.front()->panel(); // it is shown at once, and is quicker to make before there is a style sheet
    addSetupPanel<RegionsPanel>(tr("Regions"), m_session.runs());
    addSetupPanel<StepsPanel>(tr("Steps"));
    addSetupPanel<QueuesPanel>(tr("Queues"));
    addSetupPanel<ParamsPanel>(tr("Parameters"));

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
    column->addWidget(m_setupTabs, 1);
    return setup;
}

void WorkbenchPage::reveal(const Diagnostic& diagnostic) {
    if (m_editor->reveal(diagnostic))
        return;
    for (LazyPanel* panel : m_setupPanels)
        if (static_cast<SetupPanel*>(panel->panel())->reveal(diagnostic.pointer, [&] {
                m_setupTabs->setCurrentWidget(panel);
            }))
            return;
}

/// Switches to Problems after a run that left no values or in which Sanitize found a fault, and back to Results after
/// any other run.
void WorkbenchPage::showResultsOrProblems() {
    const std::optional<Report>& report = m_session.runs().report();
    if (report && (report->results.empty() || (report->sanitized && report->status == Status::KernelFault)) &&
        report->count(Severity::Error) > 0 && report->status != Status::Cancelled)
        m_outputTabs->setCurrentWidget(m_problems);
    else if (m_outputTabs->currentWidget() == m_problems)
        m_outputTabs->setCurrentWidget(m_results);
}

QStringList WorkbenchPage::panelTitles() const {
    QStringList titles;
    for (const QTabWidget* tabs : {m_setupTabs, m_outputTabs})
        for (int i = 0; i < tabs->count(); ++i)
            titles.append(tabs->tabText(i));
    return titles;
}

QWidget* WorkbenchPage::showPanel(const QString& title) {
    for (QTabWidget* tabs : {m_setupTabs, m_outputTabs}) {
        for (int i = 0; i < tabs->count(); ++i) {
            if (!tabs->tabText(i).startsWith(title))
                continue;
            tabs->setCurrentIndex(i);
            tabs->setFocus();
            auto* lazy = dynamic_cast<LazyPanel*>(tabs->widget(i));
            return lazy ? lazy->panel() : tabs->widget(i);
        }
    }
    return nullptr;
}

void WorkbenchPage::goToMismatch(bool forward) {
    m_outputTabs->setCurrentWidget(m_results);
    m_diff->goToMismatch(forward);
}

void WorkbenchPage::restoreLayout(const QSettings& settings) {
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), m_left, m_results})
        splitter->restoreState(settings.value("layout/" + splitter->objectName()).toByteArray());
    m_editor->setZoom(settings.value("editor/zoom").toInt());
}

void WorkbenchPage::saveLayout(QSettings& settings) const {
    for (const QSplitter* splitter : std::initializer_list<const QSplitter*>{this, m_left, m_results})
        settings.setValue("layout/" + splitter->objectName(), splitter->saveState());
    settings.setValue("editor/zoom", m_editor->zoom());
}

} // namespace clwb::ui
