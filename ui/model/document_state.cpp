#include "ui/model/document_state.h"

#include "core/authoring/edits.h"
#include "core/model/experiment_json.h"
#include "ui/model/examples.h"

#include <QFileInfo>

namespace clwb::ui {
namespace {

std::string whyNotAnExperiment(const std::string& text) {
    try {
        parseExperiment(text);
        return {};
    } catch (const Failure& failure) {
        return failure.what();
    }
}

std::optional<Experiment> experimentIn(const std::string& text) {
    try {
        return parseExperiment(text);
    } catch (const Failure&) {
        return std::nullopt;
    }
}

} // namespace

bool DocumentState::isOnDisk() const {
    return !folder.isEmpty() && !isBundled(folder);
}

std::vector<const TrackedFile*> DocumentState::files() const {
    std::vector<const TrackedFile*> all;
    if (!path.isEmpty())
        all.push_back(&experimentFile);
    for (const OpenSource& source : sources)
        all.push_back(&source);
    return all;
}

void DocumentState::setExperiment(const Experiment& edited) {
    experiment = edited;
    if (!path.isEmpty()) // an experiment without edits keeps the layout that its author gave the file
        experimentFile.text = experiment == savedExperiment ? experimentFile.savedText : experimentText(experiment);
}

void DocumentState::trackExperimentFile() {
    experimentFile = TrackedFile::read(QFileInfo(path).fileName().toStdString(), folder);
    if (savedExperiment && experimentIn(experimentFile.savedText) != savedExperiment) // the next refresh will differ
        experimentFile = {
            .id = experimentFile.id, .path = experimentFile.path, .savedText = experimentText(*savedExperiment)};
    setExperiment(experiment);
}

bool DocumentState::refreshExperimentFile() {
    const std::string textBefore = experimentFile.savedText;
    if (path.isEmpty() || !experimentFile.refresh(folder, whyNotAnExperiment))
        return false;
    if (experimentFile.savedText != textBefore) {
        parseSavedExperiment();
        setExperiment(savedExperiment.value_or(experiment));
    }
    return true;
}

void DocumentState::parseSavedExperiment() {
    savedExperiment = experimentIn(experimentFile.savedText);
}

void DocumentState::saveExperimentFile() {
    for (const Values* values : valuesIn(experiment))
        if (const auto attached = attachments.find(values->file); attached != attachments.end())
            saveFile(folder.toStdString() / std::filesystem::path(attached->first), *attached->second);
    experimentFile.save(folder);
    savedExperiment = experiment;
    // A saved attachment is read from the disk from now on. An unused one stays, since undo may bring it back into use.
    for (const Values* values : valuesIn(experiment))
        attachments.erase(values->file);
}

} // namespace clwb::ui
