#pragma once

#include "core/model/sources.h"

#include <QString>

namespace clwb::ui {

// The examples of kernels/ are compiled into the program, so opening one can never change it.

constexpr const char* firstExample = ":/kernels/vector_add.json";

struct Example {
    QString group;
    QString path;
    QString title;
    QString description;
};

/// In the groups and the order of resources/gallery.txt.
std::vector<Example> bundledExamples();
bool isBundled(const QString& path);
FileReader bundledReader(const QString& folder);
Experiment loadExample(const QString& path);

} // namespace clwb::ui
