#include "ui/window/menus.h"

#include "ui/capture/source_changes_dialog.h"
#include "ui/debug/debug_commands.h"
#include "ui/devices/devices_page.h"
#include "ui/editor/editor_panel.h"
#include "ui/memory/memory_page.h"
#include "ui/model/strings.h"
#include "ui/profile/profile_panel.h"
#include "ui/results/diff_panel.h"
#include "ui/results/result_actions.h"
#include "ui/speed/speed_panel.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/tune/tune_page.h"
#include "ui/window/edit_menu.h"
#include "ui/window/export_dialog.h"
#include "ui/window/file_commands.h"
#include "ui/window/manual.h"
#include "ui/window/page_stack.h"
#include "ui/window/view_menu.h"
#include "ui/window/workbench_page.h"

#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>

namespace clwb::ui {
namespace {

bool always() {
    return true;
}

} // namespace

Menus::Menus(QMainWindow& window, Session& session, FileCommands& files, PageStack& pages)
    : QObject(&window), m_window(window), m_session(session), m_files(files), m_pages(pages),
      m_workbench(pages.workbench()), m_commands(*new Commands(*window.menuBar())) {
    addFileMenu();
    addEditMenu(m_commands, session.document(), pages);
    addExperimentMenu();
    addViewMenu(m_commands, session, files, pages);
    addRunMenu();
    addDebugMenu();
    addMeasureMenu();
    addResultsMenu();
    addHelpMenu();
}

void Menus::addButtonCommand(QMenu* menu, const QString& text, const QString& place, const QString& button,
                             const Commands::Condition& canBeUsed) {
    QAction* command = m_commands.add(menu, qPrintable("press:" + button), text, {}, [=, this] {
        m_pages.showWorkbench();
        const QWidget* panel =
            place.endsWith("Page") ? m_pages.showPage(qPrintable(place)) : m_workbench.showPanel(place);
        auto* found = panel->findChild<QAbstractButton*>(button);
        for (QWidget* part = found; part->parentWidget() && part != panel; part = part->parentWidget())
            if (auto* tabs = qobject_cast<QTabWidget*>(part->parentWidget()->parentWidget());
                tabs && tabs->indexOf(part) >= 0)
                tabs->setCurrentWidget(part);
        if (found->isVisibleTo(panel) && found->isEnabled())
            return found->click();
        const QString title = QAction(text).iconText();
        showProblem(&m_window, title, tr("“%1” has nothing to act on yet.").arg(title));
    });
    m_commands.greyUnless(command, [=, this] {
        const auto* found = m_pages.findChild<QAbstractButton*>(button);
        if (canBeUsed && !(found && found->parentWidget()->isVisible()))
            return canBeUsed();
        return found && found->isEnabled() && !found->isHidden();
    });
}

void Menus::addFileMenu() {
    QMenu* menu = m_commands.addMenu(tr("&File"));
    m_commands.add(menu, "new", tr("&New"), {QKeySequence::New}, [this] { m_files.openNew(); })
        ->setIcon(icon("file-earmark-plus"));
    m_commands.add(menu, "open", tr("&Open…"), {QKeySequence::Open}, [this] { m_files.chooseAndOpen(); })
        ->setIcon(icon("folder2-open"));
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    recent->setObjectName("recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { m_files.fillRecentMenu(recent); });
    m_commands.add(menu, "examples", tr("&Examples…"), {Qt::CTRL | Qt::Key_E}, [this] { m_files.chooseExample(); })
        ->setIcon(icon("collection"));
    menu->addSeparator();
    m_commands.add(menu, "save", tr("&Save"), {QKeySequence::Save}, [this] { m_files.save(); })->setIcon(icon("save"));
    m_commands.add(menu, "saveAs", tr("Save &as…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, [this] { m_files.saveAs(); });
    menu->addSeparator();
    QMenu* exports = menu->addMenu(icon("box-arrow-up"), tr("E&xport"));
    m_commands.add(exports, "exportProgram", tr("&Host program, in C++ or Python…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_E},
                   [this] { ExportDialog(m_session, &m_window).exec(); });
    m_commands.add(
        exports, "saveTrace", tr("&Timeline as a Chrome trace…"), {},
        [this] { exportTrace(m_session.runs(), m_session.document(), &m_window); },
        [this] { return m_session.runs().report() && !m_session.runs().report()->commands.empty(); });
    addButtonCommand(exports, tr("&Device report…"), "devicesPage", "exportDevices", always);
    addButtonCommand(exports, tr("&Memory measurements…"), "memoryPage", "exportMemory");
    addButtonCommand(exports, tr("T&uning points…"), "tunePage", "tuneExport");
    addButtonCommand(exports, tr("&Size sweep…"), "tunePage", "sweepExport");
    addButtonCommand(exports, tr("Runs on &all devices…"), "tunePage", "devicesExport");
    addButtonCommand(menu, tr("Open a &device report…"), "devicesPage", "openDevices", always);
    addButtonCommand(menu, tr("Open a &capture…"), "capturePage", "openCapture", always);
    menu->addSeparator();
    m_commands.add(menu, "quit", tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [this] { m_window.close(); });
}

void Menus::addExperimentMenu() {
    QMenu* menu = m_commands.addMenu(tr("E&xperiment"));
    const Experiment& now = m_session.experiment();
    const auto hasBuffers = [&now] { return !now.buffers.empty(); };
    const auto hasRegions = [&now] {
        return std::ranges::any_of(now.buffers, [](const BufferSpec& buffer) { return !buffer.parent().empty(); });
    };
    const auto hasSteps = [&now] { return !now.steps.empty(); };
    const auto hasSeveralSteps = [&now] { return now.steps.size() > 1; };
    QMenu* add = menu->addMenu(icon("plus-lg"), tr("&Add"));
    addButtonCommand(add, tr("&Buffer"), "Buffers", "addBuffer", always);
    addButtonCommand(add, tr("&Image"), "Buffers", "addImage", always);
    addButtonCommand(add, tr("&Region"), "Regions", "addRegion", hasBuffers);
    addButtonCommand(add, tr("&Launch"), "Steps", "addLaunch", always);
    addButtonCommand(add, tr("&Other step…"), "Steps", "addStep", always);
    addButtonCommand(add, tr("&Queue"), "Queues", "addQueue", always);
    addButtonCommand(add, tr("&Param"), "Parameters", "add:params", always);
    addButtonCommand(add, tr("&Define"), "Parameters", "add:defines", always);
    QMenu* remove = menu->addMenu(icon("trash"), tr("&Remove the selected"));
    addButtonCommand(remove, tr("&Buffer"), "Buffers", "removeBuffer", hasBuffers);
    addButtonCommand(remove, tr("&Region"), "Regions", "removeRegion", hasRegions);
    addButtonCommand(remove, tr("&Step"), "Steps", "removeStep", hasSteps);
    addButtonCommand(remove, tr("&Queue"), "Queues", "removeQueue", [&now] { return now.queues.size() > 1; });
    addButtonCommand(menu, tr("Move the step &up"), "Steps", "stepUp", hasSeveralSteps);
    addButtonCommand(menu, tr("Move the step &down"), "Steps", "stepDown", hasSeveralSteps);
    addButtonCommand(menu, tr("Du&plicate the step"), "Steps", "duplicateStep", hasSteps);
    addButtonCommand(menu, tr("Run on the selected region &only"), "Regions", "runOnRegion", hasRegions);
    addButtonCommand(menu, tr("Back to &whole buffers"), "Regions", "runOnWhole", hasRegions);
    addButtonCommand(menu, tr("&Split across queues"), "Regions", "splitAcrossQueues", hasBuffers);
    addButtonCommand(menu, tr("Restore the run selected in the &history"), "History", "restoreRun");
    menu->addSeparator();
    m_commands.add(menu, "reference", tr("&C reference"), {Qt::CTRL | Qt::Key_R}, [this] {
        m_pages.showWorkbench();
        static_cast<EditorPanel*>(m_workbench.showPanel("Editor"))->showReference(ReferenceLanguage::C);
    });
    m_commands.add(menu, "pythonReference", tr("P&ython reference"), {Qt::CTRL | Qt::SHIFT | Qt::Key_R}, [this] {
        m_pages.showWorkbench();
        static_cast<EditorPanel*>(m_workbench.showPanel("Editor"))->showReference(ReferenceLanguage::Python);
    });
    Document& document = m_session.document();
    m_commands
        .add(
            menu, "sourceChanges", tr("Chan&ges since capture…"), {},
            [this, &document] { showChangesSinceCapture(document, &m_window); },
            [&document] { return hasCapturedSources(document); })
        ->setIcon(icon("file-earmark-diff"));
    QMenu* propose = menu->addMenu(icon("magic"), tr("Propose an experiment for a &kernel"));
    connect(propose, &QMenu::aboutToShow, this, [this, propose] {
        propose->clear();
        for (const KernelSignature& kernel : m_session.checker().kernels())
            propose->addAction(qt(kernel.name), this,
                               [this, name = kernel.name] { m_workbench.editor().proposeFor(name); });
        if (propose->isEmpty())
            propose->addAction(tr("No kernel has built"))->setEnabled(false);
    });
}

void Menus::addRunMenu() {
    QMenu* menu = m_commands.addMenu(tr("&Run"));
    QAction* run = m_commands.add(menu, "run", tr("&Run"), {Qt::Key_F5}, [this] {
        m_pages.showWorkbench();
        m_session.runs().run();
    });
    run->setIcon(icon("play-fill", &Colors::good));
    run->setAutoRepeat(false);
    QAction* stop = m_commands.add(menu, "stop", tr("&Stop"), {Qt::SHIFT | Qt::Key_F5},
                                   [this] { m_session.measurements().stopAll(); });
    stop->setIcon(icon("stop-fill", &Colors::bad));
    stop->setEnabled(false);
    QAction* sanitize = m_commands.add(menu, "sanitize", tr("Saniti&ze"), {Qt::Key_F6}, [this] {
        m_pages.showWorkbench();
        m_session.runs().sanitize();
    });
    sanitize->setIcon(icon("shield-check"));
    QAction* simulate = m_commands.add(menu, "sanitizeInOclgrind", tr("Sanitize in &Oclgrind"), {}, [this] {
        m_pages.showWorkbench();
        m_session.runs().sanitize(SanitizeMethod::Oclgrind);
    });
    const auto enable = [this, run, stop, sanitize, simulate] {
        for (QAction* start : {run, sanitize, simulate})
            start->setEnabled(!m_session.runs().isRunning());
        stop->setEnabled(m_session.runs().state() != RunState::Idle || m_session.measurements().isMeasuring() ||
                         m_session.profiler().isBusy() || m_session.debugger().isRecording());
    };
    connect(&m_session.runs(), &RunController::stateChanged, this, enable);
    connect(&m_session.measurements(), &Measurements::measuringChanged, this, enable);
    connect(&m_session.profiler(), &ProfileController::stateChanged, this, enable);
    connect(&m_session.debugger(), &DebugController::stateChanged, this, enable);
    QAction* onEdit = menu->addAction(tr("Run on &edit"), &m_session.checker(), &BuildChecker::setRunOnEdit);
    onEdit->setObjectName("runOnEdit");
    onEdit->setCheckable(true);
    menu->addSeparator();
    m_commands.add(menu, "chooseDevice", tr("&Choose the device"), {Qt::CTRL | Qt::Key_K}, [this] {
        auto* chooser = m_window.findChild<QComboBox*>("deviceChooser");
        chooser->setFocus();
        chooser->showPopup();
    });
    m_commands.add(menu, "addRemoteHost", tr("&Add remote host…"), {},
                   [this] { static_cast<DevicesPage*>(m_pages.showPage("devicesPage"))->showHosts(); });
    addButtonCommand(menu, tr("Resca&n the drivers"), "devicesPage", "rescan", always);
    QMenu* against = menu->addMenu(tr("Compare with another &device"));
    against->setObjectName("runAgainst");
    connect(against, &QMenu::aboutToShow, this, [this, against] {
        against->clear();
        for (std::size_t i = 0; i < m_session.devices().onHost().size(); ++i)
            if (const std::string device = selectorOf(m_session.devices().onHost(), i);
                i != m_session.devices().current())
                against->addAction(withoutMnemonics(qt(device)), this, [this, device] {
                    m_pages.showWorkbench();
                    m_session.runs().runAgainst(device);
                });
        if (against->isEmpty())
            against->addAction(tr("There is no other device"))->setEnabled(false);
    });
}

void Menus::addDebugMenu() {
    QMenu* menu = m_commands.addMenu(tr("&Debug"));
    menu->addAction(m_workbench.results().commands().debugThis());
    m_workbench.debugCommands().fill(*menu);
    connect(menu, &QMenu::triggered, &m_pages, &PageStack::showWorkbench);
}

void Menus::addMeasureMenu() {
    using Study = TunePage::Study;
    QMenu* menu = m_commands.addMenu(tr("&Measure"));
    const auto tunePage = [this] { return static_cast<TunePage*>(m_pages.showPage("tunePage")); };
    m_commands.add(menu, "startProfile", tr("&Profile"), {Qt::SHIFT | Qt::Key_F7}, [this] {
        m_pages.showWorkbench();
        static_cast<ProfilePanel*>(m_workbench.showPanel("Profile"))->start();
    });
    addButtonCommand(menu, tr("Compare the runs selected in the &history"), "History", "compareRuns");
    menu->addSeparator();
    m_commands.add(menu, "startTuning", tr("&Tune"), {Qt::Key_F7}, [=] { tunePage()->start(Study::Tuning); });
    addButtonCommand(menu, tr("Apply the &best point"), "tunePage", "applyBest");
    addButtonCommand(menu, tr("Sa&ve the best values…"), "tunePage", "saveBest");
    addButtonCommand(menu, tr("C&ompare the selected points"), "tunePage", "comparePoints");
    m_commands.add(menu, "startSweep", tr("Sweep the &size"), {}, [=] { tunePage()->start(Study::Sizes); });
    m_commands.add(menu, "runOnAll", tr("Run on &all devices"), {Qt::CTRL | Qt::Key_F5},
                   [=] { tunePage()->start(Study::AllDevices); });
    menu->addSeparator();
    m_commands.add(menu, "startMemory", tr("&Memory strategies"), {},
                   [this] { static_cast<MemoryPage*>(m_pages.showPage("memoryPage"))->start(); });
    addButtonCommand(menu, tr("Apply the &fastest strategy"), "memoryPage", "applyStrategy");
    m_commands.add(menu, "startCeilings", tr("The device's &ceilings"), {}, [this] {
        m_pages.showWorkbench();
        static_cast<SpeedPanel*>(m_workbench.showPanel("Speed"))->measureCeilings();
    });
    menu->addSeparator();
    QAction* cold = menu->addAction(tr("Time with a co&ld cache"), &m_session.jobs(), &JobSource::setColdCache);
    cold->setObjectName("coldCache");
    cold->setCheckable(true);
}

void Menus::addResultsMenu() {
    QMenu* menu = m_commands.addMenu(tr("Re&sults"));
    menu->addActions(m_workbench.results().commands().all());
    menu->addSeparator();
    const auto hasMismatches = [this] { return m_workbench.results().model().result().mismatches > 0; };
    m_commands.add(
        menu, "nextMismatch", tr("&Next mismatch"), {Qt::Key_F8}, [this] { m_workbench.goToMismatch(true); },
        hasMismatches);
    m_commands.add(
        menu, "previousMismatch", tr("P&revious mismatch"), {Qt::SHIFT | Qt::Key_F8},
        [this] { m_workbench.goToMismatch(false); }, hasMismatches);
}

void Menus::addHelpMenu() {
    QMenu* menu = m_commands.addMenu(tr("&Help"));
    m_commands.add(menu, "manual", tr("&Manual"), {Qt::Key_F1}, [this] { showManual(&m_window); });
    m_commands.add(menu, "about", tr("&About clworkbench"), {}, [this] {
        QMessageBox::about(
            &m_window, tr("About clworkbench"),
            tr("<h3>clworkbench %1</h3><p>A workbench for OpenCL.</p><p>Free software under the GNU GPL, "
               "version 3. Made with Qt, QScintilla and Bootstrap Icons.</p>")
                .arg(QApplication::applicationVersion()));
    });
}

} // namespace clwb::ui
