#pragma once

#include "core/model/sources.h"

#include <QWidget>

#include <array>

namespace clwb::ui {

class Document;
class Measurements;
class Workspace;

/// A version of the open experiment.
struct Variant {
    std::string name; ///< fits into a sentence
    Experiment experiment;
    std::vector<SourceFile> sources; ///< in place of the document's files of these names

    static Variant current(const Document& document);
};

/// Opens a window that runs and profiles both variants on the chosen device, and shows them side by side. It profiles
/// the launch `step`, or else the first, and replaces an earlier such window of the same parent.
void showSideBySide(QWidget* parent, Workspace& workspace, Measurements& measurements,
                    const std::array<Variant, 2>& variants, std::optional<std::size_t> step = {});

} // namespace clwb::ui
