#pragma once

#include "ui/model/open_source.h"

#include <map>
#include <memory>

namespace clwb::ui {

/// A document's contents as a plain value, which Save As and recovery can copy and rebuild.
struct DocumentState {
    Experiment experiment; ///< changed through setExperiment(), which keeps `experimentFile` in step
    /// What `experiment` was before the unsaved edits. Nothing if the user kept it over a broken or removed file.
    std::optional<Experiment> savedExperiment;
    std::vector<OpenSource> sources;
    /// Data files that exist only here until they are saved. The bytes are shared, since they can be large.
    std::map<std::string, std::shared_ptr<const std::string>> attachments;
    QString folder; ///< what the experiment's paths are relative to; empty for a new experiment
    QString name;
    QString path;               ///< of the experiment's JSON; empty while it has none
    TrackedFile experimentFile; ///< the file at `path`

    /// False for a new experiment and for a bundled example.
    bool isOnDisk() const;
    /// Whether it was opened as a kernel file, and has no experiment file yet.
    bool isBare() const { return path.isEmpty() && isOnDisk(); }
    /// The experiment's JSON, if it has one, and then the sources.
    std::vector<const TrackedFile*> files() const;

    void setExperiment(const Experiment& edited);
    /// Starts to track the file at `path`, on the assumption that it still holds `savedExperiment`.
    void trackExperimentFile();
    /// Calls TrackedFile::refresh() on the JSON, and takes the experiment from it if it was reloaded.
    bool refreshExperimentFile();
    /// Sets `savedExperiment` from the saved text of `experimentFile`.
    void parseSavedExperiment();
    /// Writes the JSON and the attachments that it names. Throws a Failure.
    void saveExperimentFile();
};

} // namespace clwb::ui
