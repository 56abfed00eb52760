#pragma once

#include "core/experiment/sources.h"

#include <QString>

namespace clwb::ui {

// The examples of kernels/ are compiled into the program, so opening one can never change it.

constexpr const char* firstExample = ":/kernels/vector_add.json";

struct Example {
    QString path;
    QString title;
    QString description;
};

/// The first example first, then by title.
std::vector<Example> bundledExamples();

bool isBundled(const QString& path);
FileReader bundledReader(const QString& folder);
Experiment loadExample(const QString& path);

} // namespace clwb::ui
