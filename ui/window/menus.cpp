#include "ui/window/menus.h"

#include "ui/capture/capture_page.h"
#include "ui/capture/source_changes_dialog.h"
#include "ui/debug/debug_commands.h"
#include "ui/devices/devices_page.h"
#include "ui/editor/code_editor.h"
#include "ui/editor/editor_panel.h"
#include "ui/editor/find_bar.h"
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
#include "ui/window/export_dialog.h"
#include "ui/window/file_commands.h"
#include "ui/window/manual.h"
#include "ui/window/page_stack.h"
#include "ui/window/workbench_page.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>

namespace clwb::ui {

Menus::Menus(QMainWindow& window, Session& session, FileCommands& files, PageStack& pages)
    : QObject(&window), m_window(window), m_session(session), m_files(files), m_pages(pages),
      m_workbench(pages.workbench()) {
    addFileMenu();
    addEditMenu();
    addExperimentMenu();
    addViewMenu();
    addRunMenu();
    addDebugMenu();
    addMeasureMenu();
    addResultsMenu();
    addHelpMenu();
}

QAction* Menus::addCommand(QMenu* menu, const char* name, const QString& text, const QList<QKeySequence>& keys,
                           const std::function<void()>& action) {
    QAction* command = menu->addAction(text, this, action);
    command->setObjectName(name);
    command->setShortcuts(keys);
    if (!keys.isEmpty())
        command->setToolTip(tr("%1 (%2)").arg(command->iconText(), keys.front().toString(QKeySequence::NativeText)));
    return command;
}

void Menus::addButtonCommand(QMenu* menu, const QString& text, const QString& place, const QString& button) {
    addCommand(menu, qPrintable("press:" + button), text, {}, [=, this] {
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
        // A panel updates its buttons only while it is shown, so the menu entry cannot be disabled in advance.
        const QString title = QAction(text).iconText();
        showProblem(&m_window, title, tr("“%1” has nothing to act on yet.").arg(title));
    });
}

void Menus::addPage(QMenu* menu, const char* name, const char* iconName, const QString& title,
                    const std::function<QWidget*()>& make) {
    const auto key = static_cast<Qt::Key>(Qt::Key_1 + m_pages.pageActions().size());
    QAction* action = addCommand(menu, name, title, {Qt::CTRL | key}, [] {});
    action->setIcon(icon(iconName));
    m_pages.addPage(action, make);
}

void Menus::addFileMenu() {
    QMenu* menu = m_window.menuBar()->addMenu(tr("&File"));
    addCommand(menu, "new", tr("&New"), {QKeySequence::New}, [this] {
        m_files.openNew();
    })->setIcon(icon("file-earmark-plus"));
    addCommand(menu, "open", tr("&Open…"), {QKeySequence::Open}, [this] {
        m_files.chooseAndOpen();
    })->setIcon(icon("folder2-open"));
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    recent->setObjectName("recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { m_files.fillRecentMenu(recent); });
    addCommand(menu, "examples", tr("&Examples…"), {Qt::CTRL | Qt::Key_E}, [this] {
        m_files.chooseExample();
    })->setIcon(icon("collection"));
    menu->addSeparator();
    addCommand(menu, "save", tr("&Save"), {QKeySequence::Save}, [this] { m_files.save(); })->setIcon(icon("save"));
    addCommand(menu, "saveAs", tr("Save &as…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, [this] { m_files.saveAs(); });
    menu->addSeparator();
    QMenu* exports = menu->addMenu(icon("box-arrow-up"), tr("E&xport"));
    addCommand(exports, "exportProgram", tr("&Host program, in C++ or Python…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_E},
               [this] { ExportDialog(m_session, &m_window).exec(); });
    addCommand(exports, "saveTrace", tr("&Timeline as a Chrome trace…"), {},
               [this] { exportTrace(m_session.runs(), m_session.document(), &m_window); });
    addButtonCommand(exports, tr("&Device report…"), "devicesPage", "exportDevices");
    addButtonCommand(exports, tr("&Memory measurements…"), "memoryPage", "exportMemory");
    addButtonCommand(exports, tr("T&uning points…"), "tunePage", "tuneExport");
    addButtonCommand(exports, tr("&Size sweep…"), "tunePage", "sweepExport");
    addButtonCommand(exports, tr("Runs on &all devices…"), "tunePage", "devicesExport");
    addButtonCommand(menu, tr("Open a &device report…"), "devicesPage", "openDevices");
    addButtonCommand(menu, tr("Open a &capture…"), "capturePage", "openCapture");
    menu->addSeparator();
    addCommand(menu, "quit", tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [this] { m_window.close(); });
}

void Menus::addEditMenu() {
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Edit"));
    // The editor has its own undo history. When it does not have the focus, Undo applies to the forms.
    const auto focusedEditor = [this]() -> CodeEditor* {
        CodeEditor* editor = m_workbench.editor().currentEditor();
        return editor && editor == m_window.focusWidget() ? editor : nullptr;
    };
    QUndoStack* stack = &m_session.document().undoStack();
    addCommand(menu, "undo", tr("&Undo"), {QKeySequence::Undo}, [=] {
        if (CodeEditor* editor = focusedEditor())
            editor->undo();
        else
            stack->undo();
    });
    addCommand(menu, "redo", tr("&Redo"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y}, [=] {
        if (CodeEditor* editor = focusedEditor())
            editor->redo();
        else
            stack->redo();
    });
    menu->addSeparator();
    const auto findBar = [this]() -> FindBar& {
        m_pages.showWorkbench();
        return m_workbench.editor().findBar();
    };
    addCommand(menu, "find", tr("&Find…"), {Qt::CTRL | Qt::Key_F}, [=, this] {
        if (auto* devices = dynamic_cast<DevicesPage*>(m_pages.currentWidget()))
            devices->focusSearch();
        else
            findBar().open(false);
    });
    addCommand(menu, "replace", tr("Re&place…"), {Qt::CTRL | Qt::Key_H}, [=] { findBar().open(true); });
    addCommand(menu, "findNext", tr("Find &next"), {Qt::Key_F3}, [=] { findBar().findNext(true); });
    addCommand(menu, "findPrevious", tr("Find pre&vious"), {Qt::SHIFT | Qt::Key_F3},
               [=] { findBar().findNext(false); });
    addCommand(menu, "complete", tr("&Complete the name"), {Qt::CTRL | Qt::Key_Space}, [=] {
        if (focusedEditor())
            focusedEditor()->autoCompleteFromAll();
    });
}

void Menus::addExperimentMenu() {
    QMenu* menu = m_window.menuBar()->addMenu(tr("E&xperiment"));
    QMenu* add = menu->addMenu(icon("plus-lg"), tr("&Add"));
    addButtonCommand(add, tr("&Buffer"), tr("Buffers"), "addBuffer");
    addButtonCommand(add, tr("&Image"), tr("Buffers"), "addImage");
    addButtonCommand(add, tr("&Region"), tr("Regions"), "addRegion");
    addButtonCommand(add, tr("&Launch"), tr("Steps"), "addLaunch");
    addButtonCommand(add, tr("&Other step…"), tr("Steps"), "addStep");
    addButtonCommand(add, tr("&Queue"), tr("Queues"), "addQueue");
    addButtonCommand(add, tr("&Param"), tr("Parameters"), "add:params");
    addButtonCommand(add, tr("&Define"), tr("Parameters"), "add:defines");
    QMenu* remove = menu->addMenu(icon("trash"), tr("&Remove the selected"));
    addButtonCommand(remove, tr("&Buffer"), tr("Buffers"), "removeBuffer");
    addButtonCommand(remove, tr("&Region"), tr("Regions"), "removeRegion");
    addButtonCommand(remove, tr("&Step"), tr("Steps"), "removeStep");
    addButtonCommand(remove, tr("&Queue"), tr("Queues"), "removeQueue");
    addButtonCommand(menu, tr("Move the step &up"), tr("Steps"), "stepUp");
    addButtonCommand(menu, tr("Move the step &down"), tr("Steps"), "stepDown");
    addButtonCommand(menu, tr("Du&plicate the step"), tr("Steps"), "duplicateStep");
    addButtonCommand(menu, tr("Run on the selected region &only"), tr("Regions"), "runOnRegion");
    addButtonCommand(menu, tr("Back to &whole buffers"), tr("Regions"), "runOnWhole");
    addButtonCommand(menu, tr("&Split across queues"), tr("Regions"), "splitAcrossQueues");
    addButtonCommand(menu, tr("Restore the run selected in the &history"), tr("History"), "restoreRun");
    menu->addSeparator();
    addCommand(menu, "reference", tr("&C reference"), {Qt::CTRL | Qt::Key_R}, [this] {
        m_pages.showWorkbench();
        m_workbench.editor().showReference(ReferenceLanguage::C);
    });
    addCommand(menu, "pythonReference", tr("P&ython reference"), {Qt::CTRL | Qt::SHIFT | Qt::Key_R}, [this] {
        m_pages.showWorkbench();
        m_workbench.editor().showReference(ReferenceLanguage::Python);
    });
    Document& document = m_session.document();
    QAction* changes = addCommand(menu, "sourceChanges", tr("Chan&ges since capture…"), {},
                                  [this, &document] { showChangesSinceCapture(document, &m_window); });
    changes->setIcon(icon("file-earmark-diff"));
    connect(&document, &Document::stateChanged, this,
            [changes, &document] { changes->setEnabled(hasCapturedSources(document)); });
    QMenu* propose = menu->addMenu(icon("magic"), tr("Propose an experiment for a &kernel"));
    connect(propose, &QMenu::aboutToShow, this, [this, propose] {
        propose->clear();
        for (const KernelSignature& kernel : m_session.checker().kernels())
            propose->addAction(qt(kernel.name), this, [this, name = kernel.name] {
                attempt(&m_window, tr("Cannot propose an experiment"), [&] { m_session.checker().propose(name); });
            });
        if (propose->isEmpty())
            propose->addAction(tr("No kernel has built"))->setEnabled(false);
    });
}

void Menus::addViewMenu() {
    QMenu* menu = m_window.menuBar()->addMenu(tr("&View"));
    addPage(menu, "workbenchPage", "code-square", tr("&Workbench"), [this] { return &m_workbench; });
    addPage(menu, "devicesPage", "gpu-card", tr("&Devices"), [this] { return new DevicesPage(m_session.devices()); });
    addPage(menu, "memoryPage", "memory", tr("&Memory"),
            [this] { return new MemoryPage(m_session, m_session.measurements()); });
    addPage(menu, "tunePage", "sliders", tr("T&une"),
            [this] { return new TunePage(m_session, m_session.measurements()); });
    addPage(menu, "capturePage", "record-circle", tr("&Capture"), [this] {
        return new CapturePage(m_session.devices(), [this](const QString& path) { m_files.open(path); });
    });
    QMenu* panels = menu->addMenu(tr("&Panel"));
    addCommand(panels, "showEditor", tr("Editor"), {Qt::ALT | Qt::Key_0}, [this] {
        m_pages.showWorkbench();
        if (CodeEditor* editor = m_workbench.editor().currentEditor())
            editor->setFocus();
    });
    for (int number = 1; const QString& title : m_workbench.panelTitles()) {
        const QKeySequence keys = number <= 9              ? Qt::ALT | static_cast<Qt::Key>(Qt::Key_0 + number++)
                                  : title == tr("History") ? Qt::CTRL | Qt::SHIFT | Qt::Key_H
                                                           : QKeySequence();
        addCommand(panels, qPrintable("show" + title), title, {keys}, [this, title] {
            m_pages.showWorkbench();
            m_workbench.showPanel(title);
        });
    }
    menu->addSeparator();
    EditorPanel* editor = &m_workbench.editor();
    addCommand(menu, "zoomIn", tr("Zoom &in"), {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
               [=] { editor->setZoom(editor->zoom() + 1); });
    addCommand(menu, "zoomOut", tr("Zoom &out"), {Qt::CTRL | Qt::Key_Minus},
               [=] { editor->setZoom(editor->zoom() - 1); });
    addCommand(menu, "zoomReset", tr("&Normal size"), {Qt::CTRL | Qt::Key_0}, [=] { editor->setZoom(0); });
    menu->addSeparator();
    QMenu* themes = menu->addMenu(tr("&Theme"));
    auto* group = new QActionGroup(this);
    for (const ThemeMode mode : {ThemeMode::System, ThemeMode::Light, ThemeMode::Dark}) {
        QAction* action = addCommand(themes, ("theme" + nameOf(mode)).c_str(), "&" + qt(nameOf(mode)), {}, [mode] {
            saveTheme(mode);
            Theme::instance().apply(mode);
        });
        action->setCheckable(true);
        action->setChecked(mode == savedTheme());
        group->addAction(action);
    }
}

void Menus::addRunMenu() {
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Run"));
    QAction* run = addCommand(menu, "run", tr("&Run"), {Qt::Key_F5}, [this] {
        m_pages.showWorkbench();
        m_session.runs().run();
    });
    run->setIcon(icon("play-fill", &Colors::good));
    run->setAutoRepeat(false);
    QAction* stop =
        addCommand(menu, "stop", tr("&Stop"), {Qt::SHIFT | Qt::Key_F5}, [this] { m_session.measurements().stopAll(); });
    stop->setIcon(icon("stop-fill", &Colors::bad));
    stop->setEnabled(false);
    QAction* sanitize = addCommand(menu, "sanitize", tr("Saniti&ze"), {Qt::Key_F6}, [this] {
        m_pages.showWorkbench();
        m_session.runs().sanitize();
    });
    sanitize->setIcon(icon("shield-check"));
    QAction* simulate = addCommand(menu, "sanitizeInOclgrind", tr("Sanitize in &Oclgrind"), {}, [this] {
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
    addCommand(menu, "chooseDevice", tr("&Choose the device"), {Qt::CTRL | Qt::Key_K}, [this] {
        auto* chooser = m_window.findChild<QComboBox*>("deviceChooser");
        chooser->setFocus();
        chooser->showPopup();
    });
    addCommand(menu, "addRemoteHost", tr("&Add remote host…"), {},
               [this] { static_cast<DevicesPage*>(m_pages.showPage("devicesPage"))->showHosts(); });
    addButtonCommand(menu, tr("Resca&n the drivers"), "devicesPage", "rescan");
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
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Debug"));
    menu->addAction(m_workbench.results().commands().debugThis());
    m_workbench.debugCommands().fill(*menu);
    connect(menu, &QMenu::triggered, &m_pages, &PageStack::showWorkbench);
}

void Menus::addMeasureMenu() {
    using Study = TunePage::Study;
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Measure"));
    const auto tunePage = [this] { return static_cast<TunePage*>(m_pages.showPage("tunePage")); };
    addCommand(menu, "startProfile", tr("&Profile"), {Qt::SHIFT | Qt::Key_F7}, [this] {
        m_pages.showWorkbench();
        static_cast<ProfilePanel*>(m_workbench.showPanel(tr("Profile")))->start();
    });
    addButtonCommand(menu, tr("Compare the runs selected in the &history"), tr("History"), "compareRuns");
    menu->addSeparator();
    addCommand(menu, "startTuning", tr("&Tune"), {Qt::Key_F7}, [=] { tunePage()->start(Study::Tuning); });
    addButtonCommand(menu, tr("Apply the &best point"), "tunePage", "applyBest");
    addButtonCommand(menu, tr("C&ompare the selected points"), "tunePage", "comparePoints");
    addCommand(menu, "startSweep", tr("Sweep the &size"), {}, [=] { tunePage()->start(Study::Sizes); });
    addCommand(menu, "runOnAll", tr("Run on &all devices"), {Qt::CTRL | Qt::Key_F5},
               [=] { tunePage()->start(Study::AllDevices); });
    menu->addSeparator();
    addCommand(menu, "startMemory", tr("&Memory strategies"), {},
               [this] { static_cast<MemoryPage*>(m_pages.showPage("memoryPage"))->start(); });
    addButtonCommand(menu, tr("Apply the &fastest strategy"), "memoryPage", "applyStrategy");
    addCommand(menu, "startCeilings", tr("The device's &ceilings"), {}, [this] {
        m_pages.showWorkbench();
        static_cast<SpeedPanel*>(m_workbench.showPanel(tr("Speed")))->measureCeilings();
    });
    menu->addSeparator();
    QAction* cold = menu->addAction(tr("Time with a co&ld cache"), &m_session.jobs(), &JobSource::setColdCache);
    cold->setObjectName("coldCache");
    cold->setCheckable(true);
}

void Menus::addResultsMenu() {
    QMenu* menu = m_window.menuBar()->addMenu(tr("Re&sults"));
    menu->addActions(m_workbench.results().commands().all());
    menu->addSeparator();
    addCommand(menu, "nextMismatch", tr("&Next mismatch"), {Qt::Key_F8}, [this] { m_workbench.goToMismatch(true); });
    addCommand(menu, "previousMismatch", tr("P&revious mismatch"), {Qt::SHIFT | Qt::Key_F8},
               [this] { m_workbench.goToMismatch(false); });
}

void Menus::addHelpMenu() {
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Help"));
    addCommand(menu, "manual", tr("&Manual"), {Qt::Key_F1}, [this] { showManual(&m_window); });
    addCommand(menu, "about", tr("&About clworkbench"), {}, [this] {
        QMessageBox::about(
            &m_window, tr("About clworkbench"),
            tr("<h3>clworkbench %1</h3><p>A workbench for OpenCL.</p><p>Free software under the GNU GPL, "
               "version 3. Made with Qt, QScintilla and Bootstrap Icons.</p>")
                .arg(QApplication::applicationVersion()));
    });
}

} // namespace clwb::ui
