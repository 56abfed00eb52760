#include "ui/editor/code_editor.h"

#include "core/model/reference_language.h"
#include "ui/editor/completions.h"
#include "ui/editor/opencl_lexer.h"
#include "ui/editor/python_lexer.h"
#include "ui/editor/soft_breaks.h"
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
    // The window's commands use these keys.
    for (const auto command :
         {QsciCommand::ZoomIn, QsciCommand::ZoomOut, QsciCommand::LineCut, QsciCommand::WordPartLeft})
        standardCommands()->find(command)->setKey(0);

    const std::size_t lineEnd = bytes.find_first_of("\r\n");
    if (lineEnd != std::string_view::npos && bytes[lineEnd] == '\r')
        setEolMode(bytes.substr(lineEnd, 2) == "\r\n" ? EolWindows : EolMac);
    SendScintilla(SCI_SETLINEENDTYPESALLOWED, SC_LINE_END_TYPE_UNICODE);
    connect(this, &QsciScintillaBase::SCN_MODIFIED, this, [this](int, int kind) {
        if ((kind & (SC_MOD_INSERTTEXT | SC_MOD_DELETETEXT)) != 0)
            m_continuedRows.reset();
    });
    setContents(bytes);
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

bool CodeEditor::isPython() const {
    return lexer() == m_pythonLexer;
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
    indicatorDefine(TextColorIndicator, dimmingIndicator);
    setIndicatorForegroundColor(tint(c.muted, 0.62), dimmingIndicator);
    fitLineNumbers();
}

void CodeEditor::defineIconMarker(int marker, const QIcon& picture) {
    markerDefine(picture.pixmap(QSize(14, 14), 1.0), marker);
}

void CodeEditor::fitLineNumbers() {
    setMarginWidth(numberMargin, QString(QString::number(lines()).size() + 1, '9'));
}

std::string_view CodeEditor::rawText() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

std::string CodeEditor::contents() const {
    return m_mayBreak ? withoutSoftBreaks(rawText()) : std::string(rawText());
}

/// A pasted U+2028 becomes an ordinary line end, since contents() would drop it.
QByteArray CodeEditor::fromMimeData(const QMimeData* source, bool& rectangular) const {
    const QByteArray text = QsciScintilla::fromMimeData(source, rectangular);
    return m_mayBreak ? QByteArray::fromStdString(withSoftBreaks(withoutSoftBreaks(text.toStdString(), "\n"))) : text;
}

QMimeData* CodeEditor::toMimeData(const QByteArray& text, bool rectangular) const {
    return QsciScintilla::toMimeData(
        m_mayBreak ? QByteArray::fromStdString(withoutSoftBreaks(text.toStdString())) : text, rectangular);
}

void CodeEditor::setContents(std::string_view text) {
    const bool stopsBreaking = m_mayBreak && text.find(softBreak) != text.npos;
    const bool hadBreaks = rawText().find(softBreak) != text.npos;
    m_mayBreak = m_mayBreak && !stopsBreaking;
    setRawText(m_mayBreak ? withSoftBreaks(text) : std::string(text));
    if (stopsBreaking && hadBreaks) // undoing would bring back soft breaks as the file's own
        SendScintilla(SCI_EMPTYUNDOBUFFER);
}

void CodeEditor::editWholeLines(const std::function<void()>& edit) {
    const auto layOut = [this](const std::string& bytes) {
        const Place anchor = placeAt(SendScintilla(SCI_GETANCHOR)), caret = placeAt(SendScintilla(SCI_GETCURRENTPOS));
        setRawText(bytes);
        SendScintilla(SCI_SETANCHOR, positionOf(anchor.line, anchor.column));
        SendScintilla(SCI_SETCURRENTPOS, positionOf(caret.line, caret.column));
    };
    const bool isBroken = m_mayBreak && !continuedRows().empty();
    beginUndoAction();
    if (isBroken)
        layOut(contents());
    edit();
    if (isBroken)
        layOut(withSoftBreaks(contents()));
    endUndoAction();
}

/// Scintilla's commands on lines would take each row of a long line for a line.
void CodeEditor::keyPressEvent(QKeyEvent* event) {
    const QsciCommand* bound = standardCommands()->boundTo(event->keyCombination().toCombined());
    constexpr std::array onLines{QsciCommand::LineDelete,         QsciCommand::LineDuplicate,
                                 QsciCommand::SelectionDuplicate, QsciCommand::LineTranspose,
                                 QsciCommand::LineCopy,           QsciCommand::DeleteLineLeft,
                                 QsciCommand::DeleteLineRight};
    const bool indents = event->key() == Qt::Key_Backtab || (event->key() == Qt::Key_Tab && hasSelectedText());
    if (indents || (bound && std::ranges::count(onLines, bound->command()) > 0))
        editWholeLines([&] { QsciScintilla::keyPressEvent(event); });
    else
        QsciScintilla::keyPressEvent(event);
}

void CodeEditor::setRawText(const std::string& bytes) {
    const long caret = SendScintilla(SCI_GETCURRENTPOS), top = SendScintilla(SCI_GETFIRSTVISIBLELINE);
    // The lines that are the same at the start and at the end are left alone, so that their breakpoints stay.
    const std::string old(rawText());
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

const std::vector<int>& CodeEditor::continuedRows() const {
    if (m_continuedRows)
        return *m_continuedRows;
    std::vector<int>& rows = m_continuedRows.emplace();
    for (int row = 1; row < lines(); ++row)
        if (const long end = SendScintilla(SCI_GETCHARAT, SendScintilla(SCI_POSITIONFROMLINE, row) - 1);
            end != '\n' && end != '\r')
            rows.push_back(row);
    return rows;
}

int CodeEditor::rowOf(int line) const {
    int row = line - 1;
    for (const int continued : continuedRows())
        row += continued <= row ? 1 : 0;
    return row;
}

int CodeEditor::lineOf(int row) const {
    return row + 1 - static_cast<int>(std::ranges::upper_bound(continuedRows(), row) - continuedRows().begin());
}

long CodeEditor::positionOf(int line, int column) const {
    int row = rowOf(std::clamp(line, 1, lineOf(lines() - 1)));
    if (column <= 0)
        return SendScintilla(SCI_GETLINEINDENTPOSITION, row);
    for (long left = column - 1;; ++row) {
        const long start = SendScintilla(SCI_POSITIONFROMLINE, row), end = SendScintilla(SCI_GETLINEENDPOSITION, row);
        if (left < end - start || !std::ranges::binary_search(continuedRows(), row + 1))
            return std::min(start + left, end);
        left -= end - start;
    }
}

std::size_t CodeEditor::offsetAt(long position) const {
    const std::string_view before = rawText().substr(0, static_cast<std::size_t>(position));
    return m_mayBreak ? withoutSoftBreaks(before).size() : before.size();
}

CodeEditor::Place CodeEditor::placeAt(long position) const {
    const int line = lineOf(static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, position)));
    return {line, static_cast<int>(offsetAt(position) - offsetAt(positionOf(line, 1))) + 1};
}

long CodeEditor::positionUnder(QPoint point) const {
    return SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, static_cast<unsigned long>(point.x()), long{point.y()});
}

int CodeEditor::lineUnder(QPoint point) const {
    const long position = SendScintilla(SCI_POSITIONFROMPOINT, static_cast<unsigned long>(point.x()), long{point.y()});
    return lineOf(static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, position)));
}

void CodeEditor::dimLines(const std::vector<std::pair<int, int>>& ranges) {
    SendScintilla(SCI_SETINDICATORCURRENT, dimmingIndicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0UL, static_cast<long>(length()));
    for (const auto& [first, last] : ranges)
        SendScintilla(SCI_INDICATORFILLRANGE, positionOf(first, 1), positionOf(last, INT_MAX) - positionOf(first, 1));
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
        long start = positionOf(diagnostic.line, diagnostic.column);
        const int line = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, start)),
                  offset = offsetOf(diagnostic.severity);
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
    const long row = SendScintilla(SCI_VISIBLEFROMDOCLINE, rowOf(line)) - firstVisibleLine();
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
    return placeAt(SendScintilla(SCI_GETCURRENTPOS)).line;
}

void CodeEditor::setLineNotes(std::map<int, LineNote> notes) {
    if (notes.empty() && m_lineNotes.empty())
        return;
    m_lineNotes = std::move(notes);
    viewport()->update();
}

void CodeEditor::paintEvent(QPaintEvent* event) {
    QsciScintilla::paintEvent(event);
    if (!continuedRows().empty())
        paintLineNumbers();
    if (!m_lineNotes.empty())
        paintLineNotes(event->rect());
}

/// Scintilla numbers its rows, so the file's lines are painted over those numbers.
void CodeEditor::paintLineNumbers() {
    QPainter painter(viewport());
    QFont numberFont = editorFont();
    numberFont.setPointSizeF(std::max(4.0, numberFont.pointSizeF() + static_cast<double>(SendScintilla(SCI_GETZOOM))));
    painter.setFont(numberFont);
    painter.setPen(tint(colors().muted, 0.8));
    const QRect margin(marginWidth(markMargin), 0, marginWidth(numberMargin), viewport()->height());
    painter.fillRect(margin, colors().base);
    for (auto row = static_cast<int>(SendScintilla(SCI_DOCLINEFROMVISIBLE, firstVisibleLine())); row < lines(); ++row) {
        const auto top =
            static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, SendScintilla(SCI_POSITIONFROMLINE, row)));
        if (top > margin.bottom())
            break;
        painter.drawText(QRect(margin.left(), top, margin.width() - 3, textHeight(row)),
                         Qt::AlignRight | Qt::AlignVCenter,
                         std::ranges::binary_search(continuedRows(), row) ? "↪" : QString::number(lineOf(row)));
    }
}

/// This version of Scintilla has no annotations at the ends of lines, so the notes are painted over its text.
void CodeEditor::paintLineNotes(const QRect& area) {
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
        const long end = SendScintilla(SCI_GETLINEENDPOSITION, rowOf(line));
        const int left = static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, end)) + gap;
        const QRect place(left, static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, end)),
                          viewport()->width() - left - 2, textHeight(line - 1));
        if (!place.intersects(area))
            continue;
        painter.setPen(note.standsOut ? colors().accent : colors().muted);
        painter.drawText(place, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(note.text, Qt::ElideRight, place.width()));
    }
}

} // namespace clwb::ui
