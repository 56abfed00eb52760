#pragma once

#include "core/report/diagnostic.h"

#include <QObject>

#include <functional>
#include <optional>

namespace clwb::ui {

class CodeEditor;
class Document;
class EditorPanel;
class LeftOutCode;

/// Tells what a name in the editors is, and goes to definitions, functions and lines. The editor panel owns this
/// object.
class SourceNavigator : public QObject {
public:
    /// `reveal` shows a file's line, or the form's field that a pointer leads to.
    SourceNavigator(Document& document, const LeftOutCode& leftOut, EditorPanel& editors,
                    std::function<void(const Diagnostic&)> reveal);

    /// For the name at the caret.
    void goToDefinition();
    bool canGoBack() const { return !m_origins.empty(); }
    void goBack();
    void showOutline();
    void askForLine();

protected:
    bool eventFilter(QObject* viewport, QEvent* event) override;

private:
    struct Definition {
        QString text;
        Diagnostic place; ///< it has neither a file nor a pointer for one of OpenCL's own names
    };

    std::optional<Definition> definitionAt(const CodeEditor& editor, long position) const;
    void goToDefinition(CodeEditor& editor, long position);

    Document& m_document;
    const LeftOutCode& m_leftOut;
    EditorPanel& m_editors;
    std::function<void(const Diagnostic&)> m_reveal;
    std::vector<Diagnostic> m_origins; ///< where the caret was before each jump
};

} // namespace clwb::ui
