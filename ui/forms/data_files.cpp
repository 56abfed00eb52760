#include "ui/forms/data_files.h"

#include "core/authoring/file_fit.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/plan/file_values.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QTimer>

namespace clwb::ui {
namespace {

void askForFile(Workspace& workspace, const Locator<Values>& values, QWidget* parent, const QString& kind,
                const std::vector<std::string>& endings) {
    const QString path = QFileDialog::getOpenFileName(
        parent, QObject::tr("Choose a file"), QFileInfo(workspace.document().suggestedPath()).path(),
        QObject::tr("%1 (*%2);;All files (*)").arg(kind, qt(joined(endings, " *"))));
    if (!path.isEmpty())
        useDataFile(workspace, values, path, parent);
}

/// Mapped, so that looking at a large file's header does not read the rest.
SharedBytes mappedBytes(const QString& path) {
    const auto file = std::make_shared<QFile>(path);
    const uchar* bytes = file->open(QIODevice::ReadOnly) ? file->map(0, file->size()) : nullptr;
    if (!bytes)
        throw std::runtime_error(file->isOpen() && file->size() == 0 ? "it is empty"
                                                                     : file->errorString().toStdString());
    return {{reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(file->size())}, file};
}

/// Asks which array or column is meant, if there are several. False if the user cancels.
bool choosePart(QWidget* parent, Values& values, const SharedBytes& bytes) {
    QStringList parts = qt(partsOfDataFile(values.file, bytes));
    if (parts.size() < 2)
        return true;
    const bool isTable = dataFormatOf(values.file) == DataFormat::Table;
    const QString all = QObject::tr("(all columns)");
    if (isTable)
        parts.prepend(all);
    bool isChosen = false;
    const QString part =
        QInputDialog::getItem(parent, QObject::tr("The file has several parts"),
                              isTable ? QObject::tr("Column:") : QObject::tr("Array:"), parts, 0, false, &isChosen);
    if (part != all)
        (isTable ? values.reading.column : values.reading.array) = part.toStdString();
    return isChosen;
}

/// Whether to convert the values and leave the buffer's type. Nothing if the user cancels.
std::optional<bool> askToConvert(QWidget* parent, const PlannedBuffer& buffer, ScalarKind kind, bool mayRetype) {
    const QString name = qt(buffer.name), has = qt(nameOf(buffer.type.scalar)), offered = qt(nameOf(kind));
    QMessageBox box(QMessageBox::Question, QObject::tr("The file has another type"),
                    QObject::tr("The file holds %1, and %2 holds %3.").arg(offered, name, has),
                    QMessageBox::Yes | QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    box.button(QMessageBox::Yes)->setText(QObject::tr("Convert to %1").arg(has));
    if (mayRetype)
        box.addButton(QMessageBox::No)->setText(QObject::tr("Change the buffer to %1").arg(offered));
    const int answer = box.exec();
    return answer == QMessageBox::Cancel ? std::nullopt : std::optional(answer == QMessageBox::Yes);
}

bool shouldOthersFollow(QWidget* parent, const std::string& buffer, const FileFit& fit) {
    QMessageBox box(QMessageBox::Question, QObject::tr("The file has another size"),
                    QObject::tr("%1 takes the file's size. Change these to match?\n\n%2")
                        .arg(qt(buffer), qt(joined(fit.followers, "\n"))),
                    QMessageBox::Yes | QMessageBox::No, parent);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Yes);
    return box.exec() == QMessageBox::Yes;
}

/// Fits the buffer whose own fill or expectation `values` is, if there is one. False if the user cancels.
bool fitOwner(QWidget* parent, Experiment& experiment, Values& values, const DataSummary& file, const Target& target) {
    const auto owner = std::ranges::find_if(
        experiment.buffers, [&](const BufferSpec& spec) { return &spec.fill == &values || &spec.expect == &values; });
    if (owner == experiment.buffers.end())
        return true;
    const auto index = static_cast<std::size_t>(owner - experiment.buffers.begin());
    const bool isFill = &owner->fill == &values;
    try {
        const PlannedBuffer planned = planLayout(experiment, target).buffers[index];
        if (isFill && differsInType(file, planned)) {
            const auto converts = askToConvert(parent, planned, *file.kind, owner->as<ArraySpec>() != nullptr);
            if (!converts)
                return false;
            values.reading.converts = *converts;
        }
        const FileFit fit = fitToFile(experiment, index, file, !isFill || values.reading.converts, target);
        experiment = fit.followers.empty() || shouldOthersFollow(parent, planned.name, fit) ? fit.together : fit.alone;
    } catch (const Failure&) {
        // Nothing to report here: the form shows invalid sizes, and a run reports a file that does not fit.
    }
    return true;
}

class DataDropFilter : public QObject {
public:
    DataDropFilter(QWidget* widget, std::function<void(const QString&, QPoint)> dropped)
        : QObject(widget), m_dropped(std::move(dropped)) {}

    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove && event->type() != QEvent::Drop)
            return false;
        auto* drop = static_cast<QDropEvent*>(event);
        const QString path = drop->mimeData()->urls().value(0).toLocalFile();
        if (!dataFormatOf(path.toStdString()))
            return false;
        drop->setDropAction(Qt::CopyAction);
        drop->accept();
        // It is used later: that may ask a question, and the program that dropped it waits for this call.
        if (event->type() == QEvent::Drop)
            QTimer::singleShot(0, this, [this, path, at = drop->position().toPoint()] { m_dropped(path, at); });
        return true;
    }

private:
    std::function<void(const QString&, QPoint)> m_dropped;
};

} // namespace

void useDataFile(Workspace& workspace, const Locator<Values>& values, const QString& path, QWidget* parent) {
    Values chosen{.kind = Values::Kind::File, .file = workspace.document().relativePath(path)};
    DataSummary summary;
    try {
        const SharedBytes bytes = mappedBytes(path);
        if (!choosePart(parent, chosen, bytes))
            return;
        summary = summarizeDataFile(chosen.file, bytes, selectionOf(chosen.reading));
    } catch (const std::runtime_error& error) {
        return showProblem(parent, QObject::tr("Cannot use the file"),
                           QObject::tr("Cannot use %1: %2").arg(QFileInfo(path).fileName(), qt(error.what())));
    }
    Experiment edited = workspace.experiment();
    values(edited) = chosen;
    if (fitOwner(parent, edited, values(edited), summary, workspace.checker().target()))
        workspace.document().edit(QObject::tr("Choose file"), [&](Experiment& experiment) { experiment = edited; });
}

void chooseDataFile(Workspace& workspace, const Locator<Values>& values, QWidget* parent) {
    askForFile(workspace, values, parent, QObject::tr("Data files"), dataFileEndings());
}

void choosePicture(Workspace& workspace, const Locator<BufferSpec>& image, QWidget* parent) {
    askForFile(workspace, [&](Experiment& experiment) -> Values& { return image(experiment).fill; }, parent,
               QObject::tr("Pictures"), {".png"});
}

void onDataFileDropped(QWidget* widget, std::function<void(const QString&, QPoint)> dropped) {
    for (QLineEdit* field : widget->findChildren<QLineEdit*>())
        field->setAcceptDrops(false); // it would take the path as text
    widget->setAcceptDrops(true);
    widget->installEventFilter(new DataDropFilter(widget, std::move(dropped)));
}

} // namespace clwb::ui
