#pragma once

#include <Qsci/qsciabstractapis.h>

namespace clwb::ui {

class CodeEditor;

/// The declaration of one of OpenCL C's own functions, or nothing.
QString builtInDeclaration(const QString& name);

/// Completes OpenCL C's own names, and gives call tips for them and for the functions of the editor's text.
class Completions : public QsciAbstractAPIs {
public:
    Completions(QsciLexer* lexer, const CodeEditor& editor) : QsciAbstractAPIs(lexer), m_editor(editor) {}

    void updateAutoCompletionList(const QStringList& context, QStringList& list) override;
    QStringList callTips(const QStringList& context, int commas, QsciScintilla::CallTipsStyle style,
                         QList<int>& shifts) override;

private:
    const CodeEditor& m_editor;
};

} // namespace clwb::ui
