#include "ui/debug/debug_marks.h"

#include "core/expr/expression.h"
#include "ui/editor/code_editor.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"
#include "ui/style/theme.h"

#include <QDialogButtonBox>
#include <QHelpEvent>
#include <QInputDialog>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QToolTip>

namespace clwb::ui {
namespace {

// Scintilla draws a higher number over a lower one.
constexpr int breakpointMarker = CodeEditor::firstDebugMarker;
constexpr int conditionMarker = breakpointMarker + 1;
constexpr int arrowMarker = breakpointMarker + 2;
constexpr int currentLineMarker = breakpointMarker + 3;

/// Why a breakpoint's condition cannot be parsed. Empty if it can.
QString syntaxErrorIn(const QString& condition) {
    try {
        if (!condition.trimmed().isEmpty())
            Expression::parse(condition.toStdString());
        return {};
    } catch (const ExpressionError& error) {
        return QObject::tr("This is not a condition yet: %1").arg(qt(error.what()));
    }
}

} // namespace

DebugMarks& DebugMarks::of(const CodeEditor& editor) {
    return *editor.findChild<DebugMarks*>();
}

DebugMarks::DebugMarks(CodeEditor& editor, DebugController& debugger)
    : QObject(&editor), m_editor(editor), m_debugger(debugger) {
    editor.markerDefine(CodeEditor::Circle, breakpointMarker);
    editor.markerDefine(CodeEditor::RightArrow, arrowMarker);
    editor.SendScintilla(CodeEditor::SCI_MARKERDEFINE, arrowMarker, CodeEditor::SC_MARK_SHORTARROW);
    editor.markerDefine(CodeEditor::Background, currentLineMarker);
    editor.setMarginMarkerMask(CodeEditor::markMargin, editor.marginMarkerMask(CodeEditor::markMargin) |
                                                           1 << breakpointMarker | 1 << conditionMarker |
                                                           1 << arrowMarker);
    editor.setMarginSensitivity(CodeEditor::markMargin, true);
    editor.viewport()->installEventFilter(this);
    applyTheme();
    showStep();
    connect(&editor, &CodeEditor::marginClicked, this, [this](int margin, int row) {
        if (margin == CodeEditor::markMargin)
            toggleBreakpoint(m_editor.lineOf(row));
    });
    connect(&Theme::instance(), &Theme::changed, this, &DebugMarks::applyTheme);
    connect(&debugger, &DebugController::moved, this, &DebugMarks::showStep);
    connect(&debugger, &DebugController::stateChanged, this, [this] {
        if (m_showsStale != m_debugger.isStale())
            showStep();
    });
}

/// Breakpoints are blue, since red in the same margin marks an error.
void DebugMarks::applyTheme() {
    m_editor.defineIconMarker(conditionMarker, icon("question-circle-fill", &Colors::accent));
    const QColor yellow(0xf5c33b);
    for (const auto& [marker, outline, fill] : {std::tuple(breakpointMarker, colors().accent, colors().accent),
                                                {arrowMarker, colors().warning, yellow},
                                                {currentLineMarker, colors().warning, tint(yellow, 0.2)}}) {
        m_editor.setMarkerForegroundColor(outline, marker);
        m_editor.setMarkerBackgroundColor(fill, marker);
    }
}

void DebugMarks::showStep() {
    m_showsStale = m_debugger.isStale();
    m_editor.markerDeleteAll(arrowMarker);
    m_editor.markerDeleteAll(currentLineMarker);
    std::map<int, CodeEditor::LineNote> notes;
    if (m_debugger.hasStep() && !m_showsStale) {
        const SourceLine& place = m_debugger.stack()[m_debugger.frame()].place;
        const bool isHere = place.file == m_editor.fileName();
        if (isHere) {
            m_editor.markerAdd(m_editor.rowOf(place.line), arrowMarker);
            m_editor.markerAdd(m_editor.rowOf(place.line), currentLineMarker);
        }
        for (const LineValues& values : m_debugger.replay()->lineValuesAt(m_debugger.moment()))
            if (values.place.file == m_editor.fileName())
                notes[values.place.line] = {qt(values.text), isHere && values.place.line == place.line};
    }
    m_editor.setCaretLineVisible(currentLine() == 0); // its colour would hide that of the current line
    m_editor.setLineNotes(std::move(notes));
}

int DebugMarks::currentLine() const {
    return m_editor.lineOf(m_editor.markerFindNext(0, 1U << arrowMarker));
}

std::vector<Breakpoint> DebugMarks::breakpoints() const {
    std::vector<Breakpoint> all;
    for (const auto& [handle, condition] : m_conditions)
        if (const int line = m_editor.lineOf(m_editor.markerLine(handle)); line > 0)
            all.push_back({{m_editor.fileName(), line}, condition});
    return all;
}

std::optional<std::string> DebugMarks::conditionOn(int line) const {
    for (const Breakpoint& breakpoint : breakpoints())
        if (breakpoint.place.line == line)
            return breakpoint.condition;
    return std::nullopt;
}

bool DebugMarks::removeBreakpoint(int line) {
    // Joining two lines can leave both of their breakpoints on one.
    const auto removed = std::erase_if(m_conditions, [&](const auto& entry) {
        if (m_editor.lineOf(m_editor.markerLine(entry.first)) != line)
            return false;
        m_editor.markerDeleteHandle(entry.first);
        return true;
    });
    return removed > 0;
}

void DebugMarks::removeBreakpoints() {
    for (const auto& entry : std::exchange(m_conditions, {}))
        m_editor.markerDeleteHandle(entry.first);
}

void DebugMarks::setBreakpoint(int line, const std::string& condition) {
    removeBreakpoint(line);
    m_conditions[m_editor.markerAdd(m_editor.rowOf(line), condition.empty() ? breakpointMarker : conditionMarker)] =
        condition;
}

void DebugMarks::toggleBreakpoint(int line) {
    if (!removeBreakpoint(line))
        setBreakpoint(line, {});
}

void DebugMarks::askForCondition(int line) {
    // The dialog is the editor's child and does not block, since a change on the disk may delete the editor meanwhile.
    auto* dialog = new QInputDialog(&m_editor);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Breakpoint"));
    const auto explain = [dialog, line](const QString& error) {
        dialog->setLabelText(withoutMnemonics(
            tr("Stop on line %1 if this holds after the line has run, as in k == 3 && sum > 0.\n").arg(line) +
            (error.isEmpty() ? tr("Leave it empty to stop every time.") : error)));
    };
    explain({});
    dialog->setTextValue(qt(conditionOn(line).value_or("")));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, line](const QString& text) { setBreakpoint(line, text.trimmed().toStdString()); });
    dialog->open();
    dialog->findChild<QLabel*>()->setTextFormat(Qt::PlainText);
    connect(dialog, &QInputDialog::textValueChanged, dialog, [dialog, explain](const QString& text) {
        const QString error = syntaxErrorIn(text);
        explain(error);
        dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok)->setEnabled(error.isEmpty());
    });
}

bool DebugMarks::isInMargin(QPoint point) const {
    return point.x() < m_editor.marginWidth(CodeEditor::markMargin);
}

bool DebugMarks::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::ContextMenu && isInMargin(static_cast<QContextMenuEvent*>(event)->pos())) {
        askForCondition(m_editor.lineUnder(static_cast<QContextMenuEvent*>(event)->pos()));
        return true;
    }
    if (event->type() != QEvent::ToolTip)
        return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString tip = tipAt(help->pos());
    if (!tip.isEmpty())
        QToolTip::showText(help->globalPos(), plainTip(tip), m_editor.viewport(),
                           QRect(help->pos() - QPoint(8, 8), QSize(16, 16)));
    return !tip.isEmpty();
}

QString DebugMarks::tipAt(QPoint point) const {
    const int line = m_editor.lineUnder(point);
    if (isInMargin(point)) {
        const std::optional<std::string> condition = conditionOn(line);
        if (!condition)
            return tr("Click to set a breakpoint, or right-click to set one with a condition.");
        return (condition->empty() ? tr("A breakpoint.") : tr("A breakpoint, if %1.").arg(qt(*condition))) +
               tr(" Click to remove it, or right-click to edit its condition.");
    }
    if (!m_debugger.hasStep() || m_debugger.isStale())
        return {};
    const long position = m_editor.positionUnder(point);
    if (position < 0) { // past the line's end, where its values may have been cut short
        const auto note = m_editor.lineNotes().find(line);
        return note == m_editor.lineNotes().end() ? QString() : note->second.text;
    }
    // The name under the pointer, with what it is a member of: "p.position" in "p.position.x".
    static const QRegularExpression pathAtEnd(R"((?<![\w.>])[A-Za-z_]\w*(\[\d+\]|\.\w+)*$)");
    const long lineStart = m_editor.positionOf(line, 1);
    const long wordEnd = m_editor.SendScintilla(CodeEditor::SCI_WORDENDPOSITION, position, 1L);
    if (wordEnd == position)
        return {};
    const QString upToWord = m_editor.text(static_cast<int>(lineStart), static_cast<int>(wordEnd));
    return valueTip(line, pathAtEnd.match(upToWord).captured().toStdString());
}

/// A name on a line means a variable of that line's function, which need not be the innermost on the stack.
QString DebugMarks::valueTip(int line, const std::string& path) const {
    const Replay& replay = *m_debugger.replay();
    const auto& functions = replay.kernel().outline.functions;
    const auto function = std::ranges::find_if(functions, [&](const OutlineFunction& candidate) {
        return candidate.file == m_editor.fileName() && candidate.line <= line && line <= candidate.lastLine;
    });
    if (path.empty() || function == functions.end())
        return {};
    const std::vector<ShownFrame>& stack = m_debugger.stack();
    const auto frame = std::ranges::find(stack, function->name, &ShownFrame::function);
    if (frame == stack.end())
        return {};
    QStringList lines;
    if (const auto value = replay.valueOf(m_debugger.moment(), path, static_cast<std::size_t>(frame - stack.begin())))
        lines.append(qt(value->type + " " + path + " = " + value->text));
    for (const ShownAccess& access : m_debugger.step().accesses)
        if (frame == stack.begin() && line == frame->place.line && access.memory == path)
            lines.append((access.writes ? tr("This step wrote %1 = %2") : tr("This step read %1 = %2"))
                             .arg(qt(access.place), qt(access.value.text)));
    return lines.join('\n');
}

} // namespace clwb::ui
