#include "ui/editor/line_comments.h"

#include "ui/editor/code_editor.h"

#include <algorithm>

namespace clwb::ui {

void toggleLineComments(CodeEditor& editor) {
    const std::string mark = editor.isPython() ? "#" : "//";
    const long from = editor.SendScintilla(CodeEditor::SCI_GETSELECTIONSTART),
               to = editor.SendScintilla(CodeEditor::SCI_GETSELECTIONEND);
    const CodeEditor::Place first = editor.placeAt(from), last = editor.placeAt(to);
    const auto startsWith = [&editor](long position, const std::string& text) {
        return std::ranges::all_of(
            text, [&](char letter) { return editor.SendScintilla(CodeEditor::SCI_GETCHARAT, position++) == letter; });
    };
    // The lines that have text, from the last to the first, so that an edit moves none of the later positions.
    std::vector<std::pair<long, long>> startsAndTexts;
    for (int line = last.line - (last.column == 1 && to > from ? 1 : 0); line >= first.line; --line)
        if (const long text = editor.positionOf(line, 0);
            text < editor.SendScintilla(CodeEditor::SCI_GETLINEENDPOSITION, editor.rowOf(line)))
            startsAndTexts.emplace_back(editor.positionOf(line, 1), text);
    long indent = editor.length();
    bool areComments = true;
    for (const auto& [start, text] : startsAndTexts) {
        indent = std::min(indent, text - start);
        areComments = areComments && startsWith(text, mark);
    }
    editor.beginUndoAction();
    for (const auto& [start, text] : startsAndTexts) {
        const long at = areComments ? text : start + indent;
        const long removed = areComments ? std::ssize(mark) + (startsWith(text, mark + " ") ? 1 : 0) : 0;
        const std::string inserted = areComments ? "" : mark + " ";
        // Replacing a target is the one way to edit that keeps the selection.
        editor.SendScintilla(CodeEditor::SCI_SETTARGETRANGE, static_cast<unsigned long>(at), at + removed);
        editor.SendScintilla(CodeEditor::SCI_REPLACETARGET, inserted.size(), inserted.c_str());
    }
    editor.endUndoAction();
}

} // namespace clwb::ui
