#include "ui/capture/source_changes_dialog.h"

#include "core/capture/source_changes.h"
#include "ui/model/document.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDir>
#include <QPushButton>
#include <QSyntaxHighlighter>

namespace clwb::ui {
namespace {

class PatchHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        QTextCharFormat format;
        if (line.startsWith("--- ") || line.startsWith("+++ ")) {
            format.setFontWeight(QFont::Bold);
        } else if (line.startsWith("@@")) {
            format.setForeground(colors().accent);
        } else if (line.startsWith('+') || line.startsWith('-')) {
            format.setForeground(line.startsWith('+') ? colors().good : colors().bad);
            format.setBackground(tint(format.foreground().color(), 0.1));
        }
        setFormat(0, static_cast<int>(line.size()), format);
    }
};

} // namespace

bool hasCapturedSources(const Document& document) {
    return document.state().isOnDisk() && capturing::hasCapturedSources(document.state().folder.toStdString());
}

void showChangesSinceCapture(Document& document, QWidget* parent) {
    const QString title = QObject::tr("Changes since capture");
    std::string patch;
    try {
        patch = capturing::changesSinceCapture(document.state().folder.toStdString(), document.reader());
    } catch (const std::exception& error) {
        return showProblem(parent, title, QObject::tr("Cannot compare the sources: %1").arg(qt(error.what())));
    }
    QDialog dialog(parent);
    dialog.setWindowTitle(title);
    QPlainTextEdit* text = makeLog("sourceChanges", title);
    new PatchHighlighter(text->document());
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
    text->setPlaceholderText(QObject::tr("The sources and headers are as they were captured."));
    text->setPlainText(qt(patch));
    QToolButton* copy = makeButton("copyPatch", "clipboard", QObject::tr("Copy"));
    QToolButton* save = makeButton("savePatch", "save", QObject::tr("Save as a patch…"));
    auto* close = new QPushButton(QObject::tr("Close"));
    for (QToolButton* button : {copy, save})
        button->setEnabled(!patch.empty());
    QVBoxLayout* column = makeColumn(&dialog, true);
    column->addWidget(
        makeLabel(QObject::tr("From what the application built to what is in the editor, with your unsaved "
                              "edits. Changes to defines and launch sizes are not included."),
                  LabelRole::Hint));
    column->addWidget(text, 1);
    column->addLayout(makeRow({copy, save, nullptr, close}));
    QObject::connect(copy, &QToolButton::clicked, &dialog, [&] { QApplication::clipboard()->setText(qt(patch)); });
    QObject::connect(save, &QToolButton::clicked, &dialog, [&] {
        exportFile(&dialog, title, QDir(document.state().folder).dirName() + ".patch", {QObject::tr("Patch (*.patch)")},
                   [&](const QString&) { return patch; });
    });
    QObject::connect(close, &QPushButton::clicked, &dialog, &QDialog::accept);
    dialog.resize(QSize(900, 620).boundedTo(parent->window()->size() * 0.9));
    dialog.exec();
}

} // namespace clwb::ui
