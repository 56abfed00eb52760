#pragma once

#include "ui/model/build_checker.h"
#include "ui/model/document.h"

#include <QComboBox>
#include <QLabel>
#include <QTabWidget>
#include <QToolButton>

namespace clwb::ui {

class CodeEditor;
class FindBar;

/// A tab for each of the document's open files.
class EditorPanel : public QWidget {
public:
    EditorPanel(Document& document, BuildChecker& checker);

    /// Null if the experiment names no source.
    CodeEditor* currentEditor() const;
    std::vector<CodeEditor*> editors() const;
    /// Calls `attach` for each editor that there is, and for each later one. An editor is deleted when its file leaves
    /// the document, so make what belongs to it a child of it.
    void attachToEditors(std::function<void(CodeEditor&)> attach);
    FindBar& findBar() const { return *m_findBar; }
    /// Opens a header if need be. False if the diagnostic is about no file of the user's.
    bool reveal(const Diagnostic& diagnostic);
    /// As reveal(), but it leaves the focus where it is and scrolls only if it must.
    void showLine(const std::string& file, int line);
    /// Shows the reference, and makes one in this language if there is none.
    void showReference(ReferenceLanguage language);
    int zoom() const { return m_zoom; }
    void setZoom(int points);

private:
    QWidget* makeCorner();
    QWidget* makeConflictBar();
    CodeEditor* editorAt(std::size_t index) const;
    CodeEditor* makeEditor(const OpenSource& source);
    bool showFile(const std::string& file);
    void syncTabs();
    void showProblems();

    Document& m_document;
    BuildChecker& m_checker;
    QTabWidget* m_tabs = new QTabWidget;
    FindBar* m_findBar;
    std::vector<std::function<void(CodeEditor&)>> m_attachers;
    bool m_isSyncing = false;
    int m_zoom = 0;
};

} // namespace clwb::ui
