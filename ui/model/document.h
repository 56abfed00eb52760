#pragma once

#include "core/model/data_file.h"
#include "ui/model/document_state.h"
#include "ui/model/file_watcher.h"

#include <QObject>
#include <QUndoStack>

namespace clwb::ui {

/// The experiment being edited, with its files. The calls that read or write files throw a Failure and then leave the
/// document as it was.
class Document : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Experiment&)>;

    /// A small experiment that runs as it is.
    void openNew();
    /// An experiment, a bundled example, or a kernel file to start a new experiment on.
    void open(const QString& path);
    void replace(DocumentState state);
    const DocumentState& state() const { return m_state; }

    /// Overwrites what other programs have written, so ask the user first if filesReplacedBy(path()) names any file.
    void save();
    /// Writes the experiment and a copy of its sources to a new place.
    void saveAs(const QString& path);
    /// The files that saveAs() would overwrite with something else.
    QStringList filesReplacedBy(const QString& path) const;
    /// The edited headers that saveAs() would save in their old place, where the original experiment uses them too.
    QStringList headersSharedWith(const QString& path) const;
    /// Of the experiment's JSON. Empty for a new experiment, an example and a bare kernel.
    const QString& path() const { return m_state.path; }
    const QString& name() const { return m_state.name; }
    /// Where a Save As dialog should start.
    QString suggestedPath() const;
    bool isModified() const;
    /// Whether it was opened as a kernel file, and has no experiment file yet.
    bool isBare() const { return m_state.isBare(); }

    const Experiment& experiment() const { return m_state.experiment; }
    /// One undoable step. Consecutive edits with the same non-empty `mergeKey` become one step.
    void edit(const QString& label, const Change& change, const QString& mergeKey = {});
    /// Brings back an earlier experiment and the texts of its sources, as one undoable step.
    void restore(const QString& label, const Experiment& earlier, const std::vector<SourceFile>& texts);
    /// A change that is not the user's, and so is neither undoable nor unsaved work.
    void adopt(const Experiment& experiment);
    QUndoStack& undoStack() { return m_undoStack; }

    const std::vector<OpenSource>& sources() const { return m_state.sources; }
    void setSourceText(int id, std::string text);
    /// Opens a header that the sources include, unless it is open. False if there is no such file.
    bool openHeader(const std::string& name);
    /// Gives the experiment a new, unsaved reference with this text, in a file whose name has this ending.
    void addReference(const std::string& text, const std::string& ending);
    /// Holds a new data file until it is saved. Returns its name: `stem`, a number if that name is taken, and ".npy".
    std::string attach(const std::string& stem, std::string bytes);
    /// How the experiment can name a file that the user picked.
    std::string relativePath(const QString& file) const;

    /// Reads the sources and headers for a job: the editor's text of an open file, and otherwise the disk's, which is
    /// then watched. Valid while the document is unchanged. Throws a Failure while the experiment's JSON is in
    /// conflict, since the user may believe that the disk's version is the one that runs.
    FileReader reader();
    /// Reads the data files, on any thread and at any time.
    DataReader dataReader();

    /// Picks up what other programs have changed. Unsaved text is never replaced: it is marked as in conflict.
    void refreshFromDisk();
    /// The first file with a conflict for the user to resolve, or null. Valid while the document is unchanged.
    const TrackedFile* firstConflict() const;
    bool hasConflict() const { return firstConflict() != nullptr; }
    /// `id` is that of a source or of the experiment's JSON.
    void resolveConflict(int id, bool takeDisksText);
    /// Changes whenever another program has changed a header, a data file or the experiment's JSON.
    int diskVersion() const { return m_diskVersion; }

signals:
    /// Another experiment has taken this one's place.
    void replaced();
    void experimentChanged();
    /// The experiment was replaced by a version that was written for the sources as they are now: by restore(), by
    /// undoing that, or from the disk. Its arguments must not be adapted to the kernels' changed signatures.
    void versionRestored();
    /// The text of a source has changed, or a file that the experiment depends on.
    void sourceChanged();
    /// The name, the path, the list of sources, the conflicts or isModified() may have changed.
    void stateChanged();

private:
    class Edit;
    class TextEdit;
    class RestoreNotice;

    void setExperiment(const Experiment& experiment);
    void syncSources();
    QString absolutePathOf(const std::filesystem::path& file) const;
    void watch(const std::filesystem::path& file);
    void watchDataFiles();
    bool isOwnPath(const QString& path) const;

    DocumentState m_state;
    QUndoStack m_undoStack;
    FileWatcher m_watcher{[this] { refreshFromDisk(); }};
    int m_diskVersion = 0;
};

} // namespace clwb::ui
