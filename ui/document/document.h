#pragma once

#include "core/experiment/sources.h"

#include <QObject>
#include <QUndoStack>

namespace clwb::ui {

/// A kernel file as it is being edited. Its text is raw bytes, so that what is not UTF-8 survives.
struct OpenSource {
    std::string name; ///< as the experiment has it
    std::string text;
    std::string savedText;
    bool hasBom = false;
    bool exists = true;
    std::string error; ///< why it could not be read; it then cannot be edited or saved

    bool isModified() const { return text != savedText; }
    std::string bytes() const { return (hasBom ? "\xEF\xBB\xBF" : "") + text; }
};

/// The experiment being edited, with its sources. The calls that read or write files throw a Failure and then leave the
/// document as it was.
class Document : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Experiment&)>;

    /// A small experiment that runs as it is.
    void openNew();
    /// An experiment, a bundled example, or a kernel file to start a new experiment on.
    void open(const QString& path);
    void save();
    /// Writes the experiment and a copy of its sources to a new place.
    void saveAs(const QString& path);
    /// The sources that saveAs() would overwrite with something else.
    QStringList sourcesReplacedBy(const QString& path) const;

    /// Empty until it has a file of its own, which an example has not.
    const QString& path() const { return m_path; }
    const QString& name() const { return m_name; }
    /// Where a Save As dialog should start.
    QString suggestedPath() const;
    bool isModified() const;

    const Experiment& experiment() const { return m_experiment; }
    /// One undoable step. Neighbouring edits with the same `mergeKey`, unless it is empty, become one.
    void edit(const QString& label, const Change& change, const QString& mergeKey = {});
    QUndoStack& undoStack() { return m_undoStack; }

    const std::vector<OpenSource>& sources() const { return m_sources; }
    void setSourceText(std::size_t index, std::string text);
    /// Reads as the disk does, with unsaved text winning. Valid while the document is unchanged.
    FileReader reader() const;

signals:
    /// Another experiment has taken this one's place.
    void replaced();
    void experimentChanged();
    void sourceChanged();
    /// The name, the path or isModified() may have changed.
    void stateChanged();

private:
    class Edit;

    void replace(Experiment experiment, std::vector<OpenSource> sources, const QString& folder, const QString& name,
                 const QString& path);
    void setExperiment(const Experiment& experiment);
    std::vector<std::string> sourceNamesAt(const QString& path) const;

    Experiment m_experiment;
    Experiment m_savedExperiment;
    std::vector<OpenSource> m_sources;
    QString m_folder; ///< what the experiment's paths are relative to; empty for a new one
    QString m_name;
    QString m_path;
    QUndoStack m_undoStack;
};

} // namespace clwb::ui
