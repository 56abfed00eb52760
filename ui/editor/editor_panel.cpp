#include "ui/editor/editor_panel.h"

#include "ui/editor/code_editor.h"
#include "ui/editor/find_bar.h"
#include "ui/style/strings.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

EditorPanel::EditorPanel(Session& session)
    : m_session(session), m_findBar(new FindBar([this] { return currentEditor(); })) {
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(m_tabs, 1);
    column->addWidget(m_findBar);
    m_tabs->setAccessibleName(tr("Sources"));
    connect(&session.document(), &Document::replaced, this, &EditorPanel::rebuild);
    connect(&session.document(), &Document::stateChanged, this, &EditorPanel::updateTitles);
    connect(&session, &Session::checked, this, &EditorPanel::showProblems);
}

CodeEditor* EditorPanel::currentEditor() const {
    return static_cast<CodeEditor*>(m_tabs->currentWidget());
}

CodeEditor* EditorPanel::editorAt(std::size_t index) const {
    return static_cast<CodeEditor*>(m_tabs->widget(static_cast<int>(index)));
}

void EditorPanel::rebuild() {
    while (m_tabs->count() > 0)
        delete m_tabs->widget(0);
    Document& document = m_session.document();
    for (std::size_t i = 0; i < document.sources().size(); ++i) {
        auto* editor = new CodeEditor(document.sources()[i].text);
        editor->setReadOnly(!document.sources()[i].error.empty());
        editor->zoomTo(m_zoom);
        m_tabs->addTab(editor, {});
        connect(editor, &CodeEditor::textChanged, this,
                [&document, editor, i] { document.setSourceText(i, editor->contents()); });
        connect(editor, &CodeEditor::SCN_ZOOM, this,
                [this, editor] { setZoom(static_cast<int>(editor->SendScintilla(CodeEditor::SCI_GETZOOM))); });
    }
    if (CodeEditor* editor = currentEditor())
        editor->setFocus();
}

void EditorPanel::updateTitles() {
    int tab = 0;
    for (const OpenSource& source : m_session.document().sources()) {
        const QString state = source.isModified()     ? " •"
                              : !source.error.empty() ? tr(" (unreadable)")
                              : !source.exists        ? tr(" (missing)")
                                                      : "";
        if (const QString title = withoutMnemonics(qt(source.name)) + state; m_tabs->tabText(tab) != title)
            m_tabs->setTabText(tab, title);
        ++tab;
    }
}

void EditorPanel::showProblems() {
    const std::vector<OpenSource>& sources = m_session.document().sources();
    for (std::size_t i = 0; i < sources.size() && editorAt(i); ++i) {
        std::vector<Diagnostic> own;
        for (const Diagnostic& problem : m_session.problems())
            if (problem.file == sources[i].name && problem.line > 0)
                own.push_back(problem);
        editorAt(i)->showDiagnostics(own);
    }
}

bool EditorPanel::reveal(const Diagnostic& diagnostic) {
    const std::vector<OpenSource>& sources = m_session.document().sources();
    const auto found = std::ranges::find(sources, diagnostic.file, &OpenSource::name);
    if (found == sources.end())
        return false;
    m_tabs->setCurrentIndex(static_cast<int>(found - sources.begin()));
    currentEditor()->goTo(diagnostic.line, diagnostic.column);
    return true;
}

void EditorPanel::setZoom(int points) {
    points = std::clamp(points, -5, 20);
    if (std::exchange(m_zoom, points) == points)
        return;
    for (std::size_t i = 0; editorAt(i); ++i)
        editorAt(i)->zoomTo(points);
}

} // namespace clwb::ui
