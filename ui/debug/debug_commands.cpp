#include "ui/debug/debug_commands.h"

#include "core/base/wording.h"
#include "ui/debug/debug_marks.h"
#include "ui/debug/item_dialog.h"
#include "ui/editor/code_editor.h"
#include "ui/editor/editor_panel.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QInputDialog>
#include <QMenu>

namespace clwb::ui {

DebugCommands::DebugCommands(DebugController& debugger, Document& document, EditorPanel& editors)
    : QObject(&editors), m_debugger(debugger), m_document(document), m_editors(editors) {
    addRecording();
    addStepping(true);
    addStepping(false);
    addOrigins();
    addBreakpoints();
    connect(&debugger, &DebugController::stateChanged, this, &DebugCommands::enable);
    enable();
}

QAction* DebugCommands::add(const char* name, const char* iconName, const QString& text, const QKeySequence& keys,
                            std::function<bool()> isEnabled, const std::function<void()>& action) {
    auto* command = new QAction(text, this);
    command->setObjectName(name);
    if (iconName)
        command->setIcon(icon(iconName));
    command->setShortcut(keys);
    if (!keys.isEmpty())
        command->setToolTip(tr("%1 (%2)").arg(command->iconText(), keys.toString(QKeySequence::NativeText)));
    connect(command, &QAction::triggered, this, action);
    m_commands.emplace_back(command, std::move(isEnabled));
    return command;
}

void DebugCommands::addSeparator() {
    add(
        "", nullptr, {}, {}, [] { return true; }, [] {})
        ->setSeparator(true);
}

void DebugCommands::fill(QMenu& menu) const {
    for (const auto& command : m_commands)
        menu.addAction(command.first);
}

void DebugCommands::enable() const {
    for (const auto& [command, isEnabled] : m_commands)
        command->setEnabled(isEnabled());
}

void DebugCommands::selectAccess(std::optional<std::size_t> access) {
    m_access = access;
    enable();
}

void DebugCommands::addRecording() {
    add(
        "debugItem", nullptr, tr("Debug a &work-item…"), Qt::CTRL | Qt::Key_I,
        [this] { return m_debugger.canRecord(); },
        [this] { ItemDialog(m_debugger, m_document.experiment(), &m_editors).exec(); });
    const auto isIdle = [this] { return m_debugger.isActive() && m_debugger.canRecord() && !m_debugger.isRecording(); };
    add("recordAgain", "arrow-repeat", tr("&Record again"), Qt::CTRL | Qt::SHIFT | Qt::Key_F5, isIdle,
        [this] { m_debugger.recordAgain(); });
    add(
        "recordOnlyThisItem", nullptr, tr("Record onl&y this item"), {},
        [=, this] { return isIdle() && m_debugger.replay() && m_debugger.replay()->recording().items.size() > 1; },
        [this] { m_debugger.recordOnlyThisItem(); });
    add(
        "recordAnotherPart", nullptr, tr("Record a &later part…"), {},
        [=, this] { return isIdle() && m_debugger.replay(); }, [this] { askForFirstStep(); });
    add(
        "endDebugging", "x-lg", tr("&End debugging"), Qt::SHIFT | Qt::Key_F12, [this] { return m_debugger.isActive(); },
        [this] { m_debugger.end(); });
}

void DebugCommands::askForFirstStep() {
    const Replay& replay = *m_debugger.replay();
    const std::size_t item = m_debugger.moment().item, recorded = replay.stepCount(item);
    if (item >= replay.recording().items.size())
        return;
    const recording_layout::SliceHeader header = replay.recording().items[item].header;
    const std::uint64_t last = recorded > 0 ? replay.numberOf({item, recorded - 1}) : 1;
    // If the write that was asked about lies beyond the recording, the part that leads up to it is of most use.
    const std::uint64_t proposed =
        header.watchedStep > last ? std::max<std::uint64_t>(last, header.watchedStep - recorded / 2) : last;
    const auto asInt = [](std::uint64_t number) {
        return static_cast<int>(std::clamp<std::uint64_t>(number, 1, INT_MAX));
    };
    bool isAccepted = false;
    const int first = QInputDialog::getInt(
        &m_editors, tr("Record a later part"),
        tr("This work-item takes %1. Begin the recording at step:").arg(qt(counted(header.steps, "step"))),
        asInt(proposed), 1, INT_MAX, 1, &isAccepted);
    if (isAccepted)
        m_debugger.recordFromStep(static_cast<std::uint64_t>(first));
}

/// Ctrl turns each key round. Alt would not do, since desktops take Alt+F4 and Alt+F10.
void DebugCommands::addStepping(bool forward) {
    struct Wording {
        const char* name;
        const char* iconName;
        QString text;
    };
    const auto addMove = [&](const Wording& forwards, const Wording& backwards, QKeyCombination keys,
                             const std::function<void()>& action) {
        const Wording& wording = forward ? forwards : backwards;
        add(
            wording.name, wording.iconName, wording.text,
            forward ? keys : QKeyCombination(keys.keyboardModifiers() | Qt::ControlModifier, keys.key()),
            [this] { return m_debugger.canStep(); }, action);
    };
    const auto moving = [this, forward](Replay::Motion motion) {
        return [this, forward, motion] { m_debugger.move(motion, forward); };
    };
    addSeparator();
    addMove({"stepOver", "arrow-clockwise", tr("Step &over")},
            {"stepBackOver", "arrow-counterclockwise", tr("Step b&ack over")}, Qt::Key_F10,
            moving(Replay::Motion::Over));
    addMove({"stepInto", "box-arrow-in-down-right", tr("Step &into")},
            {"stepBackInto", "box-arrow-in-down-left", tr("Step bac&k into")}, Qt::Key_F11,
            moving(Replay::Motion::Into));
    addMove({"stepOut", "box-arrow-up-right", tr("Step o&ut")},
            {"stepBackOut", "box-arrow-up-left", tr("&Step back out")}, Qt::SHIFT | Qt::Key_F11,
            moving(Replay::Motion::Out));
    addMove({"runToCursor", "cursor-text", tr("&To the cursor")},
            {"runBackToCursor", nullptr, tr("Back to t&he cursor")}, Qt::Key_F4, [this, forward] {
                if (const CodeEditor* editor = m_editors.currentEditor())
                    m_debugger.runToLine({editor->fileName(), editor->caretLine()}, forward);
            });
    addMove({"nextBreakpoint", "skip-end-fill", tr("To the &next breakpoint")},
            {"previousBreakpoint", "skip-start-fill", tr("To the &previous breakpoint")}, Qt::Key_F2,
            [this, forward] { m_debugger.runToBreakpoint(breakpoints(), forward); });
}

void DebugCommands::addOrigins() {
    addSeparator();
    add(
        "goToOrigin", "bullseye", tr("&Go to origin"), Qt::CTRL | Qt::Key_B,
        [this] { return m_debugger.canStep() && (m_access || !m_debugger.variable().empty()); },
        [this] {
            if (m_access)
                m_debugger.goToOrigin(*m_access);
            else
                m_debugger.goToOriginOfVariable();
        })
        ->setToolTip(tr("Go to the write behind the selected read, or else to the step that last set the selected "
                        "variable (Ctrl+B)"));
    add(
        "goBack", "arrow-left", tr("&Back"), Qt::ALT | Qt::Key_Left, [this] { return m_debugger.canGoBack(); },
        [this] { m_debugger.goBack(); })
        ->setToolTip(tr("Return to where you were before the latest jump (Alt+Left)"));
}

void DebugCommands::addBreakpoints() {
    const auto always = [] { return true; };
    const auto onCaretLine = [this](void (DebugMarks::*change)(int)) {
        return [this, change] {
            if (const CodeEditor* editor = m_editors.currentEditor())
                (DebugMarks::of(*editor).*change)(editor->caretLine());
        };
    };
    addSeparator();
    add("toggleBreakpoint", nullptr, tr("Set or re&move a breakpoint"), Qt::Key_F9, always,
        onCaretLine(&DebugMarks::toggleBreakpoint));
    add("breakpointCondition", nullptr, tr("Breakpoint with a &condition…"), Qt::SHIFT | Qt::Key_F9, always,
        onCaretLine(&DebugMarks::askForCondition));
    add("removeBreakpoints", nullptr, tr("Remo&ve all breakpoints"), {}, always, [this] {
        for (const CodeEditor* editor : m_editors.editors())
            DebugMarks::of(*editor).removeBreakpoints();
    });
}

std::vector<Breakpoint> DebugCommands::breakpoints() const {
    std::vector<Breakpoint> all;
    for (const CodeEditor* editor : m_editors.editors())
        std::ranges::copy(DebugMarks::of(*editor).breakpoints(), std::back_inserter(all));
    return all;
}

} // namespace clwb::ui
