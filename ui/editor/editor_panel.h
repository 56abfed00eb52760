#pragma once

#include "ui/session/session.h"

#include <QTabWidget>

namespace clwb::ui {

class CodeEditor;
class FindBar;

/// A tab for each of the experiment's sources.
class EditorPanel : public QWidget {
public:
    explicit EditorPanel(Session& session);

    /// Null if the experiment names no source.
    CodeEditor* currentEditor() const;
    FindBar& findBar() const { return *m_findBar; }

    /// False if the diagnostic is about no open source.
    bool reveal(const Diagnostic& diagnostic);

    int zoom() const { return m_zoom; }
    void setZoom(int points);

private:
    CodeEditor* editorAt(std::size_t index) const;
    void rebuild();
    void updateTitles();
    void showProblems();

    Session& m_session;
    QTabWidget* m_tabs = new QTabWidget;
    FindBar* m_findBar;
    int m_zoom = 0;
};

} // namespace clwb::ui
