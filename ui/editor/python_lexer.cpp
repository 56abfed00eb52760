#include "ui/editor/python_lexer.h"

#include "ui/style/theme.h"

#include <map>

namespace clwb::ui {

/// QScintilla's own keywords are those of Python 2.
const char* PythonLexer::keywords(int set) const {
    if (set == 1)
        return "False None True and as assert async await break class continue def del elif else except finally for "
               "from global if import in is lambda nonlocal not or pass raise return try while with yield";
    if (set == 2)
        return "abs all any bool complex dict divmod enumerate float int len list map max min pow print range reversed "
               "round set slice sorted str sum tuple zip";
    return nullptr;
}

void PythonLexer::applyTheme(const QFont& font) {
    const Colors& c = colors();
    setDefaultPaper(c.base);
    setDefaultColor(c.text);
    setDefaultFont(font);
    const std::map<int, QColor> special{{Keyword, c.keyword},    {HighlightedIdentifier, c.builtIn},
                                        {ClassName, c.type},     {FunctionMethodName, c.type},
                                        {Number, c.number},      {Comment, c.muted},
                                        {CommentBlock, c.muted}, {Decorator, c.preprocessor},
                                        {Default, c.text},       {Operator, c.text},
                                        {Identifier, c.text}};
    for (int style = Default; style <= TripleDoubleQuotedFString; ++style) {
        setColor(special.contains(style) ? special.at(style) : c.string, style); // the rest are kinds of string
        setPaper(c.base, style);
        setFont(font, style);
    }
}

} // namespace clwb::ui
