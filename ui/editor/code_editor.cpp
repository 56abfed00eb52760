#include "ui/editor/code_editor.h"

#include "core/model/reference_language.h"
#include "ui/editor/completions.h"
#include "ui/editor/opencl_lexer.h"
#include "ui/editor/python_lexer.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QPaintEvent>
#include <QPainter>
#include <QRegularExpression>
#include <Qsci/qscicommandset.h>

namespace clwb::ui {
namespace {

QFont editorFont() {
    QFont font = codeFont();
    font.setPointSizeF(font.pointSizeF() + 1);
    return font;
}

constexpr int errorTextStyle = 200; // above the lexer's style numbers

int offsetOf(Severity severity) {
    return severity == Severity::Error ? 0 : 1;
}

} // namespace

CodeEditor::CodeEditor(std::string_view bytes) : m_lexer(new OpenClLexer(this)), m_pythonLexer(new PythonLexer(this)) {
    setAccessibleName(tr("Kernel source"));
    setFrameShape(QFrame::NoFrame);
    setUtf8(true);
    m_lexer->applyTheme(editorFont());
    setLexer(m_lexer);
    // The lexer does not know the experiment's defines, so it would grey out code that is compiled.
    SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    SendScintilla(SCI_SETSCROLLWIDTH, 1);
    SendScintilla(SCI_SETSCROLLWIDTHTRACKING, 1);
    setExtraAscent(1);
    setExtraDescent(1);
    new Completions(m_lexer, *this);
    setAutoCompletionSource(AcsAll);
    setAutoCompletionThreshold(3);
    setAutoCompletionCaseSensitivity(true);
    setCallTipsStyle(CallTipsNoContext);
    setAcceptDrops(false); // so that a dropped file reaches the window
    viewport()->setAcceptDrops(false);
    setAutoIndent(true);
    setTabWidth(4);
    setIndentationsUseTabs(bytes.find("\n\t") != bytes.npos || bytes.find("\r\t") != bytes.npos);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setAnnotationDisplay(AnnotationIndented);
    setMarginType(markMargin, SymbolMargin);
    setMarginWidth(markMargin, 20);
    setMarginMarkerMask(markMargin, 0b11);
    setMarginType(numberMargin, NumberMargin);
    setMarginMarkerMask(numberMargin, 0);
    SendScintilla(SCI_SETMARGINLEFT, 0UL, 6L);
    // The window's zoom commands use these keys, and apply to all the editors together.
    for (const auto command : {QsciCommand::ZoomIn, QsciCommand::ZoomOut})
        standardCommands()->find(command)->setKey(0);

    const std::size_t lineEnd = bytes.find_first_of("\r\n");
    if (lineEnd != std::string_view::npos && bytes[lineEnd] == '\r')
        setEolMode(bytes.substr(lineEnd, 2) == "\r\n" ? EolWindows : EolMac);
    SendScintilla(SCI_APPENDTEXT, bytes.size(), bytes.data());
    SendScintilla(SCI_EMPTYUNDOBUFFER);

    applyTheme();
    connect(&Theme::instance(), &Theme::changed, this, [this] {
        m_lexer->applyTheme(editorFont());
        m_pythonLexer->applyTheme(editorFont());
        applyTheme();
    });
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitLineNumbers);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeEditor::fitLineNumbers);
}

void CodeEditor::setFileName(const std::string& name) {
    m_fileName = name;
    // A file keeps its language when it is renamed, so an editor never goes back to C.
    if (languageOfReference(name) != ReferenceLanguage::Python || lexer() == m_pythonLexer)
        return;
    setAccessibleName(tr("Python source"));
    m_pythonLexer->applyTheme(editorFont());
    setLexer(m_pythonLexer);
    applyTheme();
}

void CodeEditor::applyTheme() {
    const Colors& c = colors();
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, c.base);
    setMarginsFont(editorFont());
    setMarginsBackgroundColor(c.base);
    setMarginsForegroundColor(tint(c.muted, 0.8));
    setCaretForegroundColor(c.text);
    setCallTipsBackgroundColor(c.window);
    setCallTipsForegroundColor(c.muted);
    setCallTipsHighlightColor(c.accent);
    setCaretLineBackgroundColor(tint(c.muted, 0.08));
    setSelectionBackgroundColor(tint(c.accent, 0.3));
    resetSelectionForegroundColor();
    setMatchedBraceForegroundColor(c.text);
    setMatchedBraceBackgroundColor(tint(c.accent, 0.35));
    setUnmatchedBraceForegroundColor(c.bad);
    setUnmatchedBraceBackgroundColor(tint(c.bad, 0.25));
    for (const Severity severity : {Severity::Error, Severity::Warning}) {
        const int offset = offsetOf(severity), style = errorTextStyle + offset;
        const QColor color = colorOf(severity);
        indicatorDefine(SquiggleIndicator, errorIndicator + offset);
        setIndicatorForegroundColor(color, errorIndicator + offset);
        // A dot would look like a breakpoint, and an arrow like the debugger's current line.
        defineIconMarker(errorMarker + offset, icon("exclamation-triangle-fill",
                                                    severity == Severity::Error ? &Colors::bad : &Colors::warning));
        SendScintilla(SCI_STYLESETFORE, style, color);
        SendScintilla(SCI_STYLESETBACK, style, tint(color, 0.1));
        SendScintilla(SCI_STYLESETFONT, style, font().family().toUtf8().constData());
        SendScintilla(SCI_STYLESETSIZE, style, codeFont().pointSize());
    }
    fitLineNumbers();
}

void CodeEditor::defineIconMarker(int marker, const QIcon& picture) {
    markerDefine(picture.pixmap(QSize(14, 14), 1.0), marker);
}

void CodeEditor::fitLineNumbers() {
    setMarginWidth(numberMargin, QString(QString::number(lines()).size() + 1, '9'));
}

std::string CodeEditor::contents() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

void CodeEditor::setContents(std::string_view bytes) {
    const long caret = SendScintilla(SCI_GETCURRENTPOS), top = SendScintilla(SCI_GETFIRSTVISIBLELINE);
    // The lines that are the same at the start and at the end are left alone, so that their breakpoints stay.
    const std::string old = contents();
    auto head = static_cast<std::size_t>(std::ranges::mismatch(old, bytes).in1 - old.begin());
    while (head > 0 && old[head - 1] != '\n')
        --head;
    std::size_t tail = 0;
    for (std::size_t same = 1; head + same <= std::min(old.size(), bytes.size()); ++same) {
        if (old[old.size() - same] != bytes[bytes.size() - same])
            break;
        if (old.size() - same == head || old[old.size() - same - 1] == '\n')
            tail = same;
    }
    SendScintilla(SCI_SETTARGETRANGE, head, static_cast<long>(old.size() - tail));
    SendScintilla(SCI_REPLACETARGET, bytes.size() - head - tail, bytes.data() + head);
    SendScintilla(SCI_SETEMPTYSELECTION, caret);
    SendScintilla(SCI_SETFIRSTVISIBLELINE, top);
}

long CodeEditor::positionOf(int line, int column) const {
    const int index = std::clamp(line, 1, lines()) - 1;
    if (column <= 0)
        return SendScintilla(SCI_GETLINEINDENTPOSITION, index);
    return std::min(SendScintilla(SCI_POSITIONFROMLINE, index) + column - 1,
                    SendScintilla(SCI_GETLINEENDPOSITION, index));
}

void CodeEditor::showDiagnostics(const std::vector<Diagnostic>& diagnostics) {
    clearAnnotations();
    for (const int offset : {0, 1}) {
        markerDeleteAll(errorMarker + offset);
        SendScintilla(SCI_SETINDICATORCURRENT, errorIndicator + offset);
        SendScintilla(SCI_INDICATORCLEARRANGE, 0UL, static_cast<long>(length()));
    }
    std::map<int, std::pair<QStringList, int>> messagesOfLine;
    for (const Diagnostic& diagnostic : diagnostics) {
        const int line = std::clamp(diagnostic.line, 1, lines()) - 1, offset = offsetOf(diagnostic.severity);
        long start = positionOf(diagnostic.line, diagnostic.column);
        if (start == SendScintilla(SCI_GETLINEENDPOSITION, line)) // as for a missing ';'
            start = SendScintilla(SCI_POSITIONBEFORE, start);
        const long end =
            std::max(SendScintilla(SCI_WORDENDPOSITION, start, 1L), SendScintilla(SCI_POSITIONAFTER, start));
        SendScintilla(SCI_SETINDICATORCURRENT, errorIndicator + offset);
        SendScintilla(SCI_INDICATORFILLRANGE, start, end - start);
        markerAdd(line, errorMarker + offset);
        auto& [messages, worst] = messagesOfLine.try_emplace(line, QStringList(), offset).first->second;
        // Scintilla does not wrap annotations, so long messages are split into lines here.
        static const QRegularExpression upToLineEnd(R"((.{1,80})(?: +|$)|.{80})");
        for (const QRegularExpressionMatch& part :
             upToLineEnd.globalMatch(qt(nameOf(diagnostic.severity) + ": " + diagnostic.message)))
            messages.append(" " + part.captured().trimmed() + " ");
        worst = std::min(worst, offset);
    }
    for (const auto& [line, entry] : messagesOfLine)
        annotate(line, entry.first.join('\n'), errorTextStyle + entry.second);
}

void CodeEditor::goTo(int line, int column) {
    SendScintilla(SCI_GOTOPOS, positionOf(line, column));
    SendScintilla(SCI_VERTICALCENTRECARET);
    setFocus();
}

void CodeEditor::showLine(int line) {
    const long row = SendScintilla(SCI_VISIBLEFROMDOCLINE, line - 1) - firstVisibleLine();
    SendScintilla(SCI_SETEMPTYSELECTION, positionOf(line, 0));
    const long rowsOnScreen = SendScintilla(SCI_LINESONSCREEN);
    if (row >= 1 && row < rowsOnScreen - 1)
        return;
    // The line goes to the middle, unless that would leave empty space below the end of the file.
    const long rows = SendScintilla(SCI_VISIBLEFROMDOCLINE, lines());
    const long top = std::min(firstVisibleLine() + row - rowsOnScreen / 2, rows - rowsOnScreen);
    setFirstVisibleLine(static_cast<int>(std::max(0L, top)));
}

int CodeEditor::caretLine() const {
    return static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, SendScintilla(SCI_GETCURRENTPOS))) + 1;
}

void CodeEditor::setLineNotes(std::map<int, LineNote> notes) {
    if (notes.empty() && m_lineNotes.empty())
        return;
    m_lineNotes = std::move(notes);
    viewport()->update();
}

/// This version of Scintilla has no annotations at the ends of lines, so the notes are painted over its text.
void CodeEditor::paintEvent(QPaintEvent* event) {
    QsciScintilla::paintEvent(event);
    if (m_lineNotes.empty())
        return;
    constexpr int gap = 18;
    QPainter painter(viewport());
    QFont noteFont = font();
    noteFont.setPointSizeF(std::max(4.0, codeFont().pointSizeF() + static_cast<double>(SendScintilla(SCI_GETZOOM))));
    painter.setFont(noteFont);
    int textLeft = 0;
    for (int margin = 0; margin < margins(); ++margin)
        textLeft += marginWidth(margin);
    painter.setClipRect(viewport()->rect().adjusted(textLeft, 0, 0, 0));
    for (const auto& [line, note] : m_lineNotes) {
        if (line > lines())
            break;
        const long end = SendScintilla(SCI_GETLINEENDPOSITION, line - 1);
        const int left = static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, end)) + gap;
        const QRect place(left, static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, end)),
                          viewport()->width() - left - 2, textHeight(line - 1));
        if (!place.intersects(event->rect()))
            continue;
        painter.setPen(note.standsOut ? colors().accent : colors().muted);
        painter.drawText(place, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(note.text, Qt::ElideRight, place.width()));
    }
}

} // namespace clwb::ui
