#pragma once

#include "core/report/diagnostic.h"

#include <Qsci/qsciscintilla.h>

namespace clwb::ui {

class OpenClLexer;

/// An OpenCL C editor over raw bytes, which shows diagnostics in place.
class CodeEditor : public QsciScintilla {
public:
    // Scintilla's numbers for the marks of errors. The marks of warnings have the next number.
    static constexpr int errorIndicator = 8;
    static constexpr int errorMarker = 0;

    explicit CodeEditor(std::string_view bytes);

    std::string contents() const;
    /// Replaces the text as one step that can be undone, and keeps the position in it.
    void setContents(std::string_view bytes);
    /// Replaces the marks. Every diagnostic must refer to this editor's file.
    void showDiagnostics(const std::vector<Diagnostic>& diagnostics);
    /// Line and column count from 1, and the column counts bytes, as in a compiler's log.
    void goTo(int line, int column);

private:
    void applyTheme();
    void fitLineNumbers();
    long positionOf(int line, int column) const;

    OpenClLexer* m_lexer;
};

} // namespace clwb::ui
