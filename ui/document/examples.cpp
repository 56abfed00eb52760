#include "ui/document/examples.h"

#include "core/experiment/experiment_json.h"
#include "ui/style/strings.h"

#include <QDirIterator>

namespace clwb::ui {

std::vector<Example> bundledExamples() {
    std::vector<Example> examples;
    for (QDirIterator files(":/kernels", {"*.json"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString path = files.next();
        const Experiment experiment = loadExample(path);
        examples.push_back({path, qt(experiment.title), qt(experiment.description)});
    }
    std::ranges::sort(examples, {},
                      [](const Example& example) { return std::pair(example.path != firstExample, example.title); });
    return examples;
}

bool isBundled(const QString& path) {
    return path.startsWith(":/");
}

FileReader bundledReader(const QString& folder) {
    return [folder](const std::filesystem::path& name) -> std::optional<std::string> {
        QFile file(QDir(folder).filePath(qt(name.string())));
        return file.open(QIODevice::ReadOnly) ? std::optional(file.readAll().toStdString()) : std::nullopt;
    };
}

Experiment loadExample(const QString& path) {
    return parseExperiment(bundledReader({})(path.toStdString()).value_or(""));
}

} // namespace clwb::ui
