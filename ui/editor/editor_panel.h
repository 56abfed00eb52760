#pragma once

#include "ui/model/build_checker.h"
#include "ui/model/document.h"
#include "ui/style/badge_tabs.h"

#include <QComboBox>
#include <QLabel>
#include <QToolButton>

namespace clwb::ui {

class CodeEditor;
class FindBar;
class LeftOutCode;

/// A tab for each of the document's open files.
class EditorPanel : public QWidget {
    Q_OBJECT

public:
    EditorPanel(Document& document, BuildChecker& checker, const LeftOutCode& leftOut);

    /// Null if the experiment names no source.
    CodeEditor* currentEditor() const;
    std::vector<CodeEditor*> editors() const;
    /// Calls `attach` for each editor that there is, and for each later one. An editor is deleted when its file leaves
    /// the document, so make what belongs to it a child of it.
    void attachToEditors(std::function<void(CodeEditor&)> attach);
    /// It is made when it is first asked for.
    FindBar& findBar();
    /// Opens a header if need be. False if the diagnostic is about no file of the user's.
    bool reveal(const Diagnostic& diagnostic);
    /// As reveal(), but it leaves the focus where it is and scrolls only if it must.
    void showLine(const std::string& file, int line);
    /// Shows the reference, and makes one in this language if there is none.
    void showReference(ReferenceLanguage language);
    /// Replaces the buffers and steps by a proposal for this kernel. It asks first if they are the user's work.
    void proposeFor(const std::string& kernel);
    int zoom() const { return m_zoom; }
    void setZoom(int points);

signals:
    void outlineWanted();

private:
    QWidget* makeCorner();
    QWidget* makeConflictBar();
    CodeEditor* editorAt(std::size_t index) const;
    CodeEditor* makeEditor(const OpenSource& source);
    bool showFile(const std::string& file);
    void syncTabs();
    void showProblems();
    void dimLeftOutCode(CodeEditor& editor) const;

    Document& m_document;
    BuildChecker& m_checker;
    const LeftOutCode& m_leftOut;
    BadgeTabs* m_tabs = new BadgeTabs;
    FindBar* m_findBar = nullptr;
    std::vector<std::function<void(CodeEditor&)>> m_attachers;
    bool m_isSyncing = false;
    int m_zoom = 0;
};

} // namespace clwb::ui
