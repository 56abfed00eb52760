#pragma once

#include <Qsci/qscilexercpp.h>

namespace clwb::ui {

/// C with OpenCL's qualifiers, types and built-ins, in the theme's colours.
class OpenClLexer : public QsciLexerCPP {
public:
    static constexpr int typeStyle = KeywordSet2;
    static constexpr int builtInStyle = GlobalClass;

    explicit OpenClLexer(QObject* parent) : QsciLexerCPP(parent) {}

    const char* language() const override { return "OpenCL C"; }
    const char* keywords(int set) const override;
    void applyTheme(const QFont& font);
    void setEditor(QsciScintilla* editor) override;

private:
    QMetaObject::Connection m_repainting;
};

} // namespace clwb::ui
