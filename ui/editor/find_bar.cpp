#include "ui/editor/find_bar.h"

#include "ui/editor/code_editor.h"
#include "ui/style/widgets.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QPushButton>

namespace clwb::ui {

FindBar::FindBar(std::function<CodeEditor*()> editor) : m_editor(std::move(editor)), m_outcome(makeLabel()) {
    const auto prepare = [](QLineEdit* field, const char* name, const QString& text) {
        field->setObjectName(name);
        field->setPlaceholderText(text);
        field->setAccessibleName(text);
        field->setFixedWidth(220);
    };
    prepare(m_pattern, "findText", tr("Find"));
    prepare(m_replacement, "replaceText", tr("Replace with"));
    auto* previous = makeButton("findPrevious", "chevron-up", {}, tr("Previous match (Shift+F3)"));
    auto* next = makeButton("findNext", "chevron-down", {}, tr("Next match (F3)"));
    auto* close = makeButton("closeFind", "x-lg", {}, tr("Close (Esc)"));
    auto* replace = new QPushButton(tr("Replace"));
    auto* all = new QPushButton(tr("Replace all"));
    all->setObjectName("replaceAll");

    QVBoxLayout* column = makeColumn(this, true);
    column->addLayout(makeRow({m_pattern, previous, next, m_matchCase, m_wholeWords, m_outcome, nullptr, close}));
    m_replaceRow->setLayout(makeRow({m_replacement, replace, all, nullptr}));
    column->addWidget(m_replaceRow);
    setTabOrder(m_pattern, m_replacement);
    hide();

    connect(m_pattern, &QLineEdit::textEdited, this, [this] { find(true, true); });
    connect(m_pattern, &QLineEdit::returnPressed, this,
            [this] { findNext(!QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
    connect(m_replacement, &QLineEdit::returnPressed, this, &FindBar::replaceOne);
    connect(previous, &QToolButton::clicked, this, [this] { findNext(false); });
    connect(next, &QToolButton::clicked, this, [this] { findNext(true); });
    connect(close, &QToolButton::clicked, this, &FindBar::dismiss);
    connect(replace, &QPushButton::clicked, this, &FindBar::replaceOne);
    connect(all, &QPushButton::clicked, this, &FindBar::replaceAll);
}

void FindBar::open(bool withReplace) {
    if (const CodeEditor* editor = m_editor();
        editor && editor->hasSelectedText() && !editor->selectedText().contains('\n'))
        m_pattern->setText(editor->selectedText());
    m_replaceRow->setVisible(withReplace);
    m_outcome->clear();
    show();
    m_pattern->selectAll();
    m_pattern->setFocus();
}

void FindBar::findNext(bool forward) {
    if (m_pattern->text().isEmpty())
        open(false);
    else
        find(forward, !forward);
}

bool FindBar::find(bool forward, bool fromSelectionStart) {
    CodeEditor* editor = m_editor();
    if (!editor)
        return false;
    int line = -1, index = -1;
    editor->lineIndexFromPosition(
        static_cast<int>(editor->SendScintilla(fromSelectionStart ? CodeEditor::SCI_GETSELECTIONSTART
                                                                  : CodeEditor::SCI_GETSELECTIONEND)),
        &line, &index);
    const bool found = editor->findFirst(m_pattern->text(), false, m_matchCase->isChecked(), m_wholeWords->isChecked(),
                                         true, forward, line, index);
    m_outcome->setText(found || m_pattern->text().isEmpty() ? QString() : tr("No match"));
    return found;
}

void FindBar::replaceOne() {
    if (!find(true, true))
        return;
    m_editor()->replaceSelectedText(m_replacement->text());
    find(true, false);
}

void FindBar::replaceAll() {
    CodeEditor* editor = m_editor();
    if (!editor)
        return;
    int count = 0;
    editor->editWholeLines([&] {
        // Each search starts after the last replacement, which may hold the pattern again.
        for (editor->setCursorPosition(0, 0);
             editor->findFirst(m_pattern->text(), false, m_matchCase->isChecked(), m_wholeWords->isChecked(), false);
             ++count)
            editor->replaceSelectedText(m_replacement->text());
    });
    m_outcome->setText(tr("%1 replaced").arg(count));
}

void FindBar::dismiss() {
    hide();
    if (CodeEditor* editor = m_editor())
        editor->setFocus();
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else
        QWidget::keyPressEvent(event);
}

} // namespace clwb::ui
