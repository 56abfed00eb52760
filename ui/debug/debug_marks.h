#pragma once

#include "ui/model/debug_controller.h"

#include <map>

namespace clwb::ui {

class CodeEditor;

/// What the debugger adds to one editor: its breakpoints, the mark on the current line, and the values beside the lines
/// and under the pointer. The editor owns it. Lines count from 1.
class DebugMarks : public QObject {
    Q_OBJECT

public:
    static DebugMarks& of(const CodeEditor& editor);

    DebugMarks(CodeEditor& editor, DebugController& debugger);

    /// On the lines where edits have moved them.
    std::vector<Breakpoint> breakpoints() const;
    void toggleBreakpoint(int line);
    /// Asks for the condition of the line's breakpoint, and sets a breakpoint if the line has none.
    void askForCondition(int line);
    void removeBreakpoints();
    /// 0 unless the step that is shown is in this file.
    int currentLine() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void applyTheme();
    void showStep();
    void setBreakpoint(int line, const std::string& condition);
    /// False if the line had none.
    bool removeBreakpoint(int line);
    std::optional<std::string> conditionOn(int line) const;
    bool isInMargin(QPoint point) const;
    QString tipAt(QPoint point) const;
    QString valueTip(int line, const std::string& path) const;

    CodeEditor& m_editor;
    DebugController& m_debugger;
    std::map<int, std::string> m_conditions; ///< of each breakpoint, by the handle of its marker
    bool m_showsStale = false;
};

} // namespace clwb::ui
