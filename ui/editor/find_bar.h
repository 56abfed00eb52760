#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>

#include <functional>

namespace clwb::ui {

class CodeEditor;

/// Finds and replaces plain text in the current editor.
class FindBar : public QWidget {
public:
    /// `editor` gives the current editor, or null if there is none.
    explicit FindBar(std::function<CodeEditor*()> editor);

    void open(bool withReplace);
    void findNext(bool forward);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    bool find(bool forward, bool fromSelectionStart);
    void replaceOne();
    void replaceAll();
    void dismiss();

    std::function<CodeEditor*()> m_editor;
    QLineEdit* m_pattern = new QLineEdit;
    QLineEdit* m_replacement = new QLineEdit;
    QCheckBox* m_matchCase = new QCheckBox(tr("Match case"));
    QCheckBox* m_wholeWords = new QCheckBox(tr("Whole words"));
    QWidget* m_replaceRow = new QWidget;
    QLabel* m_outcome;
};

} // namespace clwb::ui
