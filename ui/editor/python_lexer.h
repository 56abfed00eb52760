#pragma once

#include <Qsci/qscilexerpython.h>

namespace clwb::ui {

/// Python 3, in the theme's colours.
class PythonLexer : public QsciLexerPython {
public:
    explicit PythonLexer(QObject* parent) : QsciLexerPython(parent) { setHighlightSubidentifiers(false); }

    const char* keywords(int set) const override;
    void applyTheme(const QFont& font);
};

} // namespace clwb::ui
