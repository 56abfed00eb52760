#pragma once

#include "ui/model/open_source.h"

#include <QObject>
#include <QUndoStack>

#include <QFileSystemWatcher>
#include <map>
#include <memory>

namespace clwb::ui {

/// All that there is to a document, so that it can be put away and brought back.
struct DocumentState {
    Experiment experiment;
    Experiment savedExperiment;
    std::vector<OpenSource> sources;
    /// Data files that exist only here until they are saved. The bytes are shared, since they can be large.
    std::map<std::string, std::shared_ptr<const std::string>> attachments;
    QString folder; ///< what the experiment's paths are relative to; empty for a new one
    QString name;
    QString path;
    bool experimentIsInConflict = false; ///< its file changed on the disk while it had unsaved edits here
};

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

    void save();
    /// Writes the experiment and a copy of its sources to a new place.
    void saveAs(const QString& path);
    /// The files that saveAs() would overwrite with something else.
    QStringList filesReplacedBy(const QString& path) const;
    /// Empty until it has a file of its own, which an example has not.
    const QString& path() const { return m_state.path; }
    const QString& name() const { return m_state.name; }
    /// Where a Save As dialog should start.
    QString suggestedPath() const;
    bool isModified() const;
    /// Whether it was opened as a kernel file, and has no experiment file yet.
    bool isBare() const { return m_state.path.isEmpty() && isOnDisk(); }

    const Experiment& experiment() const { return m_state.experiment; }
    /// One undoable step. Neighbouring edits with the same `mergeKey`, unless it is empty, become one.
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
    /// Gives the experiment a new, unsaved reference with this text.
    void addReference(const std::string& text);
    /// Holds a new data file, and returns its name, which is like `stem`.npy.
    std::string attach(const std::string& stem, std::string bytes);
    /// How the experiment can name a file that the user picked.
    std::string relativePath(const QString& file) const;

    /// Reads as the disk does, with unsaved text winning, and watches what it reads. Valid while the document is
    /// unchanged.
    FileReader reader();
    /// Reads the data files, on any thread and at any time.
    FileReader dataReader();

    /// Picks up what other programs have changed. Unsaved text is never replaced: it is marked as in conflict.
    void refreshFromDisk();
    void resolveConflict(int id, bool takeDisksText);
    /// Whether saving would overwrite what another program has written.
    bool hasConflict() const;
    /// Changes whenever a header or a data file has.
    int diskVersion() const { return m_diskVersion; }

signals:
    /// Another experiment has taken this one's place.
    void replaced();
    void experimentChanged();
    /// A text, or a file that the experiment depends on.
    void sourceChanged();
    /// The name, the path, the list of sources or isModified() may have changed.
    void stateChanged();

private:
    class Edit;
    class TextEdit;

    bool isOnDisk() const;
    void setExperiment(const Experiment& experiment);
    void syncSources();
    void watch(const std::string& name);
    QString stampOf(const std::string& name) const;
    /// Where saveAs() puts each source, or nothing for one that stays where it is.
    std::vector<std::optional<std::string>> sourceNamesAt(const QString& path) const;
    void saveAttachments(const QString& folder);
    void releaseAttachments();

    DocumentState m_state;
    QUndoStack m_undoStack;
    QFileSystemWatcher* m_watcher = nullptr;
    std::map<std::string, QString> m_stamps; ///< the watched files' sizes and times

    int m_diskVersion = 0;
};

} // namespace clwb::ui
