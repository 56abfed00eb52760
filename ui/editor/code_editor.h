#pragma once

#include "core/report/diagnostic.h"

#include <Qsci/qsciscintilla.h>

namespace clwb::ui {

class OpenClLexer;

/// An OpenCL C editor over raw bytes, which shows diagnostics in place.
class CodeEditor : public QsciScintilla {
public:
    // For errors; the next number is for warnings.
    static constexpr int errorIndicator = 8;
    static constexpr int errorMarker = 0;

    explicit CodeEditor(std::string_view bytes);

    std::string contents() const;
    /// As one step that can be undone, keeping the place.
    void setContents(std::string_view bytes);
    /// Replaces the marks. All must be about this text.
    void showDiagnostics(const std::vector<Diagnostic>& diagnostics);
    /// Both count from 1, and the column in bytes, as compilers do.
    void goTo(int line, int column);

private:
    void applyTheme();
    void fitLineNumbers();
    long positionOf(int line, int column) const;

    OpenClLexer* m_lexer;
};

} // namespace clwb::ui
