#pragma once

#include <QWidget>

namespace clwb::ui {

class Document;

/// Whether the experiment is a captured launch that still has its original sources.
bool hasCapturedSources(const Document& document);

/// Shows a diff from the captured sources to those in the editor, to read, copy or save as a patch.
void showChangesSinceCapture(Document& document, QWidget* parent);

} // namespace clwb::ui
