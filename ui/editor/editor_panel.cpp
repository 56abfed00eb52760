#include "ui/editor/editor_panel.h"

#include "core/base/wording.h"
#include "ui/editor/code_editor.h"
#include "ui/editor/find_bar.h"
#include "ui/layout/panel_tabs.h"
#include "ui/model/left_out_code.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QPushButton>
#include <QScopedValueRollback>
#include <QTabBar>

namespace clwb::ui {
namespace {

int idOf(const QWidget* editor) {
    return editor->property("source").toInt();
}

} // namespace

EditorPanel::EditorPanel(Document& document, BuildChecker& checker, const LeftOutCode& leftOut)
    : m_document(document), m_checker(checker), m_leftOut(leftOut) {
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(makeConflictBar());
    column->addWidget(m_tabs, 1);
    m_tabs->setAccessibleName(tr("Sources"));
    m_tabs->setCornerWidget(makeCorner());
    connect(&document, &Document::replaced, this, [this] {
        syncTabs();
        m_tabs->setCurrentIndex(0);
        if (CodeEditor* editor = currentEditor())
            editor->setFocus();
    });
    connect(&document, &Document::stateChanged, this, &EditorPanel::syncTabs);
    connect(&checker, &BuildChecker::checked, this, &EditorPanel::showProblems);
    connect(&leftOut, &LeftOutCode::changed, this, [this] {
        for (CodeEditor* editor : editors())
            dimLeftOutCode(*editor);
    });
}

QWidget* EditorPanel::makeCorner() {
    auto* kernel = new QComboBox;
    kernel->setObjectName("bareKernel");
    kernel->setAccessibleName(tr("Kernel to run"));
    kernel->setToolTip(tr("Proposes buffers and a launch for another of this file's kernels"));
    kernel->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QToolButton* reference = makeButton("addReference", "plus-lg", tr("C reference"),
                                        tr("Check the results against a C function of your own"));
    QToolButton* python = makeButton("addPythonReference", "plus-lg", tr("Python reference"),
                                     tr("Check the results against a Python function of your own, with NumPy"));
    QToolButton* outline = makeButton("outline", "list-ul", {}, tr("Go to a kernel or a function (Ctrl+Shift+O)"));
    connect(outline, &QToolButton::clicked, this, &EditorPanel::outlineWanted);
    auto* corner = new QWidget;
    corner->setLayout(makeRow({kernel, reference, python, outline, makePanelButton()}));
    connect(reference, &QToolButton::clicked, this, [this] { showReference(ReferenceLanguage::C); });
    connect(python, &QToolButton::clicked, this, [this] { showReference(ReferenceLanguage::Python); });
    const auto refresh = [=, this] {
        const Experiment& experiment = m_document.experiment();
        reference->setVisible(experiment.reference.empty());
        python->setVisible(experiment.reference.empty());
        kernel->setVisible(m_document.isBare() && m_checker.kernels().size() > 1);
        if (kernel->isHidden() || kernel->view()->isVisible())
            return;
        kernel->clear();
        for (const KernelSignature& signature : m_checker.kernels())
            kernel->addItem(tr("Kernel: %1").arg(qt(signature.name)), qt(signature.name));
        kernel->setCurrentIndex(experiment.steps.empty() ? -1
                                                         : kernel->findData(qt(experiment.steps.front().subject())));
    };
    connect(kernel, &QComboBox::activated, this, [this, kernel, refresh] {
        const std::string name = kernel->currentData().toString().toStdString();
        if (const auto& steps = m_document.experiment().steps; steps.empty() || steps.front().subject() != name)
            proposeFor(name);
        if (!m_checker.isProposing())
            refresh();
    });
    connect(&m_document, &Document::experimentChanged, this, refresh);
    connect(&m_checker, &BuildChecker::checked, this, refresh);
    return corner;
}

void EditorPanel::proposeFor(const std::string& kernel) {
    const Experiment& experiment = m_document.experiment();
    if (m_checker.hasUsersSetup() &&
        !confirm(
            this, tr("Propose an experiment"),
            tr("Replace your %1 and %2 by a proposal for %3? Edit ▸ Undo brings them back while a form has the focus.")
                .arg(qt(counted(experiment.buffers.size(), "buffer")), qt(counted(experiment.steps.size(), "step")),
                     qt(kernel)),
            tr("&Replace")))
        return;
    attempt(this, tr("Cannot propose an experiment"), [&] { m_checker.propose(kernel); });
}

QWidget* EditorPanel::makeConflictBar() {
    QLabel* message = makeLabel({}, LabelRole::Warning);
    message->setObjectName("conflictMessage");
    auto* bar = new QWidget;
    bar->setObjectName("conflict");
    bar->setLayout(makeRow({message}));
    bar->layout()->setContentsMargins(6, 4, 6, 4);
    static_cast<QHBoxLayout*>(bar->layout())->setStretch(0, 1);
    Document& document = m_document;
    const auto addButton = [&](const char* name, const QString& text, bool takesDisksText) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        bar->layout()->addWidget(button);
        connect(button, &QPushButton::clicked, this, [&document, takesDisksText] {
            if (const TrackedFile* file = document.firstConflict())
                document.resolveConflict(file->id, takesDisksText);
        });
        return button;
    };
    QPushButton* loadTheirs = addButton("loadTheirs", tr("Load theirs"), true);
    addButton("keepMine", tr("Keep mine"), false)
        ->setToolTip(tr("Use the version in this window. The next Save writes it to the disk."));
    connect(&document, &Document::stateChanged, this, [=, &document] {
        const TrackedFile* file = document.firstConflict();
        bar->setVisible(file != nullptr);
        if (!file)
            return;
        message->setText(qt(conflictMessage(*file)));
        loadTheirs->setVisible(file->conflict == TrackedFile::Conflict::Edited);
    });
    return bar;
}

FindBar& EditorPanel::findBar() {
    if (!m_findBar)
        layout()->addWidget(m_findBar = new FindBar([this] { return currentEditor(); }));
    return *m_findBar;
}

CodeEditor* EditorPanel::currentEditor() const {
    return static_cast<CodeEditor*>(m_tabs->currentWidget());
}

std::vector<CodeEditor*> EditorPanel::editors() const {
    std::vector<CodeEditor*> all;
    while (CodeEditor* editor = editorAt(all.size()))
        all.push_back(editor);
    return all;
}

void EditorPanel::attachToEditors(std::function<void(CodeEditor&)> attach) {
    for (CodeEditor* editor : editors())
        attach(*editor);
    m_attachers.push_back(std::move(attach));
}

CodeEditor* EditorPanel::editorAt(std::size_t index) const {
    return static_cast<CodeEditor*>(m_tabs->widget(static_cast<int>(index)));
}

CodeEditor* EditorPanel::makeEditor(const OpenSource& source) {
    auto* editor = new CodeEditor(source.text);
    editor->setProperty("source", source.id);
    editor->setFileName(source.name);
    editor->zoomTo(m_zoom);
    connect(editor, &CodeEditor::textChanged, this, [this, editor] {
        if (!m_isSyncing)
            m_document.setSourceText(idOf(editor), editor->contents());
    });
    connect(editor, &CodeEditor::SCN_ZOOM, this,
            [this, editor] { setZoom(static_cast<int>(editor->SendScintilla(CodeEditor::SCI_GETZOOM))); });
    for (const auto& attach : m_attachers)
        attach(*editor);
    return editor;
}

void EditorPanel::syncTabs() {
    const QScopedValueRollback syncing(m_isSyncing, true);
    const std::vector<OpenSource>& sources = m_document.sources();
    for (int tab = m_tabs->count(); tab-- > 0;)
        if (std::ranges::count(sources, idOf(m_tabs->widget(tab)), &OpenSource::id) == 0)
            delete m_tabs->widget(tab);
    for (int tab = 0; const OpenSource& source : sources) {
        int at = tab;
        while (at < m_tabs->count() && idOf(m_tabs->widget(at)) != source.id)
            ++at;
        if (at == m_tabs->count())
            m_tabs->insertTab(tab, makeEditor(source), {});
        else if (at != tab)
            m_tabs->tabBar()->moveTab(at, tab);
        CodeEditor* editor = editorAt(static_cast<std::size_t>(tab));
        editor->setFileName(source.name);
        if (editor->isReadOnly() == source.error.empty())
            editor->setReadOnly(!source.error.empty());
        if (editor->contents() != source.text)
            editor->setContents(source.text);
        const QString state = source.isModified()     ? ""
                              : !source.error.empty() ? tr(" (unreadable)")
                              : !source.exists        ? tr(" (missing)")
                                                      : "";
        if (const QString title = withoutMnemonics(qt(source.name)) + state; m_tabs->tabText(tab) != title)
            m_tabs->setTabText(tab, title);
        m_tabs->setDot(editor, source.isModified());
        ++tab;
    }
}

void EditorPanel::showProblems() {
    const std::vector<OpenSource>& sources = m_document.sources();
    for (std::size_t i = 0; i < sources.size() && editorAt(i); ++i) {
        std::vector<Diagnostic> own;
        for (const Diagnostic& problem : m_checker.problems())
            if (problem.file == sources[i].name && problem.line > 0)
                own.push_back(problem);
        editorAt(i)->showDiagnostics(own);
    }
}

void EditorPanel::dimLeftOutCode(CodeEditor& editor) const {
    std::vector<std::pair<int, int>> ranges;
    for (const LeftOutLines& range : m_leftOut.ranges())
        if (range.file == editor.fileName())
            ranges.emplace_back(range.first, range.last);
    editor.dimLines(ranges);
}

bool EditorPanel::showFile(const std::string& file) {
    const int tabsBefore = m_tabs->count();
    if (file.empty() || !m_document.openHeader(file))
        return false;
    const std::vector<OpenSource>& sources = m_document.sources();
    m_tabs->setCurrentIndex(static_cast<int>(std::ranges::find(sources, file, &OpenSource::name) - sources.begin()));
    if (m_tabs->count() > tabsBefore)
        dimLeftOutCode(*currentEditor());
    return true;
}

void EditorPanel::showLine(const std::string& file, int line) {
    if (showFile(file))
        currentEditor()->showLine(line);
}

bool EditorPanel::reveal(const Diagnostic& diagnostic) {
    if (!showFile(diagnostic.file))
        return false;
    showProblems();
    currentEditor()->goTo(diagnostic.line, diagnostic.column);
    return true;
}

void EditorPanel::showReference(ReferenceLanguage language) {
    if (!m_document.experiment().reference.empty() ||
        attempt(this, tr("Cannot add a reference yet"), [&] { m_checker.addReference(language); }))
        reveal({.file = m_document.experiment().reference, .line = 1});
}

void EditorPanel::setZoom(int points) {
    points = std::clamp(points, -5, 20);
    if (std::exchange(m_zoom, points) == points)
        return;
    for (std::size_t i = 0; editorAt(i); ++i)
        editorAt(i)->zoomTo(points);
}

} // namespace clwb::ui
