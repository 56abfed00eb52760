#pragma once

#include "core/report/diagnostic.h"

#include <Qsci/qsciscintilla.h>

#include <functional>
#include <map>
#include <optional>

namespace clwb::ui {

class OpenClLexer;
class PythonLexer;

/// An editor of OpenCL C or Python over raw bytes, which shows diagnostics in place. A line is one of the file's, and
/// counts from 1. A row is one of Scintilla's, and counts from 0: see soft_breaks.h.
class CodeEditor : public QsciScintilla {
public:
    // Scintilla's numbers for the marks of errors. The marks of warnings have the next number.
    static constexpr int errorIndicator = 8;
    static constexpr int errorMarker = 0;
    static constexpr int dimmingIndicator = 10;
    // Scintilla's margins, from left to right. The profile's has no width until there is a profile.
    static constexpr int markMargin = 0;
    static constexpr int numberMargin = 1;
    static constexpr int profileMargin = 2;
    // The debugger's marker numbers lie between those of the diagnostics and those of the profile.
    static constexpr int firstDebugMarker = 2;
    static constexpr int firstProfileMarker = 8;
    static constexpr int profileMarkerCount = 16;

    /// Text that is drawn after the end of a line, and is no part of the file.
    struct LineNote {
        QString text;
        bool standsOut = false;
    };

    /// The column counts bytes from 1, as in a compiler's log.
    struct Place {
        int line = 1;
        int column = 1;
    };

    explicit CodeEditor(std::string_view bytes);

    /// The file's name as diagnostics spell it. Save As may change it. Its ending chooses the language.
    const std::string& fileName() const { return m_fileName; }
    void setFileName(const std::string& name);
    bool isPython() const;

    std::string contents() const;
    /// Replaces the text as one step that can be undone, and keeps the position in it.
    void setContents(std::string_view text);
    /// Makes an edit while each line is one row, as one step that can be undone.
    void editWholeLines(const std::function<void()>& edit);
    /// Replaces the marks. Every diagnostic must refer to this editor's file.
    void showDiagnostics(const std::vector<Diagnostic>& diagnostics);
    /// Replaces the ranges of lines, each with its first and its last, that are drawn faintly.
    void dimLines(const std::vector<std::pair<int, int>>& ranges);
    /// Line and column count from 1, and the column counts bytes, as in a compiler's log.
    void goTo(int line, int column);
    /// Puts the caret on a line and scrolls to it if it is near an edge. The focus stays where it is.
    void showLine(int line);
    /// Makes a marker of the margin show this icon.
    void defineIconMarker(int marker, const QIcon& picture);
    /// From 1.
    int caretLine() const;

    /// The line's first row.
    int rowOf(int line) const;
    int lineOf(int row) const;
    /// Scintilla's position. Column 0 stands for the end of the indentation.
    long positionOf(int line, int column) const;
    Place placeAt(long position) const;
    /// The index into contents().
    std::size_t offsetAt(long position) const;
    /// The character under a point of the viewport, or -1.
    long positionUnder(QPoint point) const;
    /// The line at the height of a point of the viewport.
    int lineUnder(QPoint point) const;

    /// By line, from 1. They do not follow edits.
    const std::map<int, LineNote>& lineNotes() const { return m_lineNotes; }
    void setLineNotes(std::map<int, LineNote> notes);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    QByteArray fromMimeData(const QMimeData* source, bool& rectangular) const override;
    QMimeData* toMimeData(const QByteArray& text, bool rectangular) const override;

private:
    void applyTheme();
    void fitLineNumbers();
    void paintLineNumbers();
    void paintLineNotes(const QRect& area);
    std::string_view rawText() const;
    void setRawText(const std::string& bytes);
    /// The rows that go on with the line of the row before them, in order.
    const std::vector<int>& continuedRows() const;

    OpenClLexer* m_lexer;
    PythonLexer* m_pythonLexer;
    std::string m_fileName;
    std::map<int, LineNote> m_lineNotes;
    bool m_mayBreak = true; ///< false for a file that has the soft break's character itself
    mutable std::optional<std::vector<int>> m_continuedRows;
};

} // namespace clwb::ui
