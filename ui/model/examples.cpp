#include "ui/model/examples.h"

#include "core/model/experiment_json.h"
#include "ui/model/strings.h"

#include <QDir>

namespace clwb::ui {

std::vector<Example> bundledExamples() {
    std::vector<Example> examples;
    QString group;
    for (const QString& line : qt(*bundledReader({})(":/resources/gallery.txt")).split('\n', Qt::SkipEmptyParts)) {
        if (line.startsWith("# ")) {
            group = line.mid(2);
            continue;
        }
        const QString path = ":/kernels/" + line + ".json";
        const Experiment experiment = loadExample(path);
        examples.push_back({group, path, qt(experiment.title), qt(experiment.description)});
    }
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
