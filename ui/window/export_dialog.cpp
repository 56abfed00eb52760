#include "ui/window/export_dialog.h"

#include "core/base/wording.h"
#include "core/report/verdict.h"
#include "ui/model/runner_thread.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>
#include <QScrollBar>

namespace clwb::ui {
namespace {

struct Preview {
    std::vector<SourceFile> files;
    std::string problem;
};

Preview previewOf(Client& client, const std::function<Job()>& makeJob, ExportLanguage language,
                  const CallOptions& options) {
    try {
        const Job job = makeJob();
        const Report checked = client.check(job, options);
        if (checked.status != Status::Built)
            return {{}, verdictOf(checked).detail};
        return {exportProgram(job, checked, language)};
    } catch (const Failure& failure) {
        return {{}, failure.what()};
    }
}

bool holds(const QString& path, const std::string& bytes) {
    QFile file(path);
    return file.size() == std::ssize(bytes) && file.open(QIODevice::ReadOnly) && file.readAll().toStdString() == bytes;
}

} // namespace

ExportDialog::ExportDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent), m_workspace(workspace), m_runner(workspace.devices().makeRunner(workspace.devices().host())),
      m_state(makeLabel({}, LabelRole::Hint)) {
    setWindowTitle(tr("Export a host program"));
    m_language->setObjectName("exportLanguage");
    m_language->setAccessibleName(tr("Language"));
    m_language->addItems({tr("C++, with CMake"), tr("Python, with PyOpenCL")});
    m_state->setObjectName("exportState");
    m_tabs->setObjectName("exportFiles");
    m_tabs->setAccessibleName(tr("Files"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_save = buttons->addButton(tr("&Save to a folder…"), QDialogButtonBox::AcceptRole);
    m_save->setObjectName("saveProgram");
    QHBoxLayout* top = makeRow({m_language, m_state});
    top->setStretch(1, 1);
    QVBoxLayout* column = makeColumn(this, true);
    column->addLayout(top);
    column->addWidget(m_tabs, 1);
    column->addWidget(buttons);
    resize(1000, 620);
    connect(m_language, &QComboBox::activated, this, &ExportDialog::preview);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    preview();
}

ExportDialog::~ExportDialog() = default;

void ExportDialog::preview() {
    const auto show = [this](Preview made) {
        m_files = std::move(made.files);
        while (m_tabs->count() > 0)
            delete m_tabs->widget(0);
        for (const SourceFile& file : m_files) {
            QPlainTextEdit* text = makeLog("exportedText", qt(file.name));
            text->setLineWrapMode(QPlainTextEdit::NoWrap);
            text->setPlainText(file.name.ends_with(".npy") ? tr("%1 of data").arg(qt(bytesText(file.text.size())))
                                                           : qt(file.text));
            if (text->find(QRegularExpression(R"(^(int run|def main)\()"))) { // skip the helpers
                text->moveCursor(QTextCursor::StartOfBlock);
                text->verticalScrollBar()->setValue(text->textCursor().blockNumber());
            }
            m_tabs->addTab(text, withoutMnemonics(qt(file.name)));
        }
        setRole(m_state, made.problem.empty() ? LabelRole::Hint : LabelRole::Error);
        m_state->setText(
            !made.problem.empty() ? tr("It cannot be exported: %1").arg(qt(made.problem))
            : m_files.empty()
                ? tr("Building the kernel…")
                : tr("It needs nothing of clworkbench's, and exits with 0 on a match and 1 on a mismatch."));
        m_save->setEnabled(!m_files.empty());
    };
    show({});
    try {
        m_runner->submit(
            RunnerThread::Lane::Export,
            [makeJob = m_workspace.jobs().prepare(),
             language = static_cast<ExportLanguage>(m_language->currentIndex())](
                Client& client, const CallOptions& options) { return previewOf(client, makeJob, language, options); },
            show);
    } catch (const Failure& failure) {
        show({{}, failure.what()});
    }
}

void ExportDialog::save() {
    const QString path = QFileDialog::getExistingDirectory(this, tr("Choose a folder for the program"),
                                                           QFileInfo(m_workspace.document().suggestedPath()).path());
    if (path.isEmpty())
        return;
    const QDir folder(path);
    QStringList replaced;
    for (const SourceFile& file : m_files)
        if (folder.exists(qt(file.name)) && !holds(folder.filePath(qt(file.name)), file.text))
            replaced.append(qt(file.name));
    QMessageBox question(QMessageBox::Warning, windowTitle(), {}, QMessageBox::Yes | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    question.setText(tr("That folder already has %1. Replace?").arg(replaced.join(", ")));
    question.setDefaultButton(QMessageBox::Cancel);
    if (!replaced.isEmpty() && question.exec() != QMessageBox::Yes)
        return;
    const auto write = [&] {
        for (const SourceFile& file : m_files) {
            folder.mkpath(QFileInfo(qt(file.name)).path());
            saveFile(folder.filePath(qt(file.name)).toStdString(), file.text);
        }
    };
    if (attempt(this, tr("Cannot export"), write))
        accept();
}

} // namespace clwb::ui
