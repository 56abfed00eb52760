#pragma once

#include "ui/forms/form.h"

namespace clwb::ui {

// The user's data files into the experiment, which names them and holds no copy.

/// Makes the file a fill or an expectation. If that is a buffer's own, the buffer takes the file's type and shape, and
/// the user is asked whether what went with its old size should follow.
void useDataFile(Workspace& workspace, const Locator<Values>& values, const QString& path, QWidget* parent);

/// Asks for a file, and uses it.
void chooseDataFile(Workspace& workspace, const Locator<Values>& values, QWidget* parent);

/// Asks for a picture, and uses it as an image's fill.
void choosePicture(Workspace& workspace, const Locator<BufferSpec>& image, QWidget* parent);

/// Calls `dropped` with the path and the place of a data file that is dropped on the widget, or on a text field that
/// it already has. Other files go on to the window.
void onDataFileDropped(QWidget* widget, std::function<void(const QString&, QPoint)> dropped);

} // namespace clwb::ui
