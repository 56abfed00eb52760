#include "ui/editor/source_navigator.h"

#include "core/source/declarations.h"
#include "core/source/wrapped_source.h"
#include "ui/editor/code_editor.h"
#include "ui/editor/completions.h"
#include "ui/editor/editor_panel.h"
#include "ui/model/left_out_code.h"
#include "ui/model/strings.h"
#include "ui/style/picker.h"

#include <QInputDialog>
#include <QMouseEvent>
#include <QToolTip>

namespace clwb::ui {
namespace {

/// The editor's file first, and then the other files that are compiled with it.
std::vector<SourceFile> filesAround(const CodeEditor& editor, Document& document) {
    std::vector<SourceFile> files{{editor.fileName(), editor.contents()}};
    try {
        files[0].text = unwrappedSource(files[0].text);
        const Sources sources = collectSources(document.experiment(), document.reader());
        for (const std::vector<SourceFile>* list : {&sources.files, &sources.headers})
            for (const SourceFile& file : *list)
                if (file.name != editor.fileName() && editor.fileName() != document.experiment().reference)
                    files.push_back(file);
    } catch (const std::exception&) {
        files.resize(1); // Problems says what is wrong, and the file's own names can still be found
    }
    return files;
}

Diagnostic placeOfDeclaration(const SourceFile& file, const Declaration& declared) {
    const std::size_t lineStart = file.text.find_last_of("\r\n", declared.offset) + 1;
    return {.file = file.name, .line = declared.line, .column = static_cast<int>(declared.offset - lineStart) + 1};
}

/// The header that the line's #include names, if it is one of the files.
const SourceFile* includedOnLine(const CodeEditor& editor, long position, const std::vector<SourceFile>& files) {
    static const QRegularExpression include(R"(^\s*#\s*include\s*["<](?:\.+[/\\])*([^">]+))");
    const QString name = include.match(editor.text(editor.rowOf(editor.placeAt(position).line))).captured(1);
    const auto found =
        std::ranges::find_if(files, [&](const SourceFile& file) { return ("/" + qt(file.name)).endsWith("/" + name); });
    return name.isEmpty() || found == files.end() ? nullptr : &*found;
}

} // namespace

SourceNavigator::SourceNavigator(Document& document, const LeftOutCode& leftOut, EditorPanel& editors,
                                 std::function<void(const Diagnostic&)> reveal)
    : QObject(&editors), m_document(document), m_leftOut(leftOut), m_editors(editors), m_reveal(std::move(reveal)) {
    editors.attachToEditors([this](CodeEditor& editor) { editor.viewport()->installEventFilter(this); });
    connect(&document, &Document::replaced, this, [this] { m_origins.clear(); });
    connect(&editors, &EditorPanel::outlineWanted, this, &SourceNavigator::showOutline);
}

std::optional<SourceNavigator::Definition> SourceNavigator::definitionAt(const CodeEditor& editor,
                                                                         long position) const {
    if (position < 0 || editor.isPython())
        return std::nullopt;
    const std::vector<SourceFile> files = filesAround(editor, m_document);
    if (const SourceFile* header = includedOnLine(editor, position, files))
        return Definition{qt(header->name), {.file = header->name, .line = 1}};
    std::vector<std::string_view> texts;
    std::ranges::transform(files, std::back_inserter(texts),
                           [](const SourceFile& file) { return std::string_view(file.text); });
    const std::size_t offset = editor.offsetAt(position);
    std::optional<Definition> leftOut;
    for (const auto& [file, declared] : findDeclarations(texts, 0, offset)) {
        const Definition definition{qt(declared.text), placeOfDeclaration(files[file], declared)};
        if (!m_leftOut.isLeftOut(files[file].name, declared.line))
            return definition;
        leftOut = leftOut.value_or(definition);
    }
    const std::string name(identifierAt(texts[0], offset));
    if (const Expr* value = findNamed(m_document.experiment().defines, name))
        return Definition{tr("%1 = %2, a define of the experiment").arg(qt(name), qt(*value)),
                          {.pointer = pointerTo("/defines", name)}};
    if (const QString builtIn = builtInDeclaration(qt(name)); !builtIn.isEmpty())
        return Definition{builtIn};
    return leftOut;
}

void SourceNavigator::goToDefinition() {
    if (CodeEditor* editor = m_editors.currentEditor())
        goToDefinition(*editor, editor->SendScintilla(CodeEditor::SCI_GETCURRENTPOS));
}

void SourceNavigator::goToDefinition(CodeEditor& editor, long position) {
    const std::optional<Definition> found = definitionAt(editor, position);
    if (found && (!found->place.file.empty() || !found->place.pointer.empty())) {
        const CodeEditor::Place from = editor.placeAt(position);
        m_origins.push_back({.file = editor.fileName(), .line = from.line, .column = from.column});
        return m_reveal(found->place);
    }
    const QPoint point(static_cast<int>(editor.SendScintilla(CodeEditor::SCI_POINTXFROMPOSITION, 0UL, position)),
                       static_cast<int>(editor.SendScintilla(CodeEditor::SCI_POINTYFROMPOSITION, 0UL, position)));
    QToolTip::showText(editor.viewport()->mapToGlobal(point),
                       plainTip(found ? tr("OpenCL's own: %1").arg(found->text) : tr("No definition was found.")),
                       editor.viewport());
}

void SourceNavigator::goBack() {
    const Diagnostic origin = m_origins.back();
    m_origins.pop_back();
    m_reveal(origin);
}

void SourceNavigator::showOutline() {
    if (!m_editors.currentEditor())
        return;
    const CodeEditor& editor = *m_editors.currentEditor();
    std::vector<PickerItem> items;
    std::vector<Diagnostic> places;
    std::size_t current = 0;
    for (const SourceFile& file : editor.isPython() ? std::vector<SourceFile>() : filesAround(editor, m_document)) {
        for (const Declaration& declared : declarationsIn(file.text)) {
            const bool isKernel = declared.kind == Declaration::Kind::Kernel;
            if ((!isKernel && declared.kind != Declaration::Kind::Function) ||
                m_leftOut.isLeftOut(file.name, declared.line))
                continue;
            if (file.name == editor.fileName() && declared.line <= editor.caretLine())
                current = items.size();
            items.push_back({isKernel ? tr("kernel %1").arg(qt(declared.name)) : qt(declared.name),
                             QStringLiteral("%1:%2").arg(qt(file.name), QString::number(declared.line))});
            places.push_back(placeOfDeclaration(file, declared));
        }
    }
    if (const auto chosen = pickFromList(&m_editors, tr("Kernels and functions"), items, current))
        m_reveal(places[*chosen]);
}

void SourceNavigator::askForLine() {
    const CodeEditor& editor = *m_editors.currentEditor();
    const int last = editor.lineOf(editor.lines() - 1);
    const std::string file = editor.fileName(); // a change on the disk may delete the editor meanwhile
    bool isAccepted = false;
    const int line = QInputDialog::getInt(&m_editors, tr("Go to line"), tr("From 1 to %1:").arg(last),
                                          editor.caretLine(), 1, last, 1, &isAccepted);
    if (isAccepted)
        m_reveal({.file = file, .line = line});
}

bool SourceNavigator::eventFilter(QObject* viewport, QEvent* event) {
    auto* editor = dynamic_cast<CodeEditor*>(viewport->parent());
    if (!editor) // it is being destroyed
        return false;
    if (event->type() == QEvent::MouseButtonPress) {
        const auto* press = static_cast<QMouseEvent*>(event);
        const long position = editor->positionUnder(press->pos());
        if (press->button() != Qt::LeftButton || press->modifiers() != Qt::ControlModifier || position < 0)
            return false;
        goToDefinition(*editor, position);
        return true;
    }
    if (event->type() != QEvent::ToolTip)
        return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<Definition> found = definitionAt(*editor, editor->positionUnder(help->pos()));
    if (found)
        QToolTip::showText(help->globalPos(),
                           plainTip(found->text + (found->place.file.empty() ? ""
                                                                             : "\n" + qt(found->place.file) + ":" +
                                                                                   QString::number(found->place.line))),
                           editor->viewport(), QRect(help->pos() - QPoint(8, 8), QSize(16, 16)));
    return found.has_value();
}

} // namespace clwb::ui
