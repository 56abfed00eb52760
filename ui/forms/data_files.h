#pragma once

#include "ui/forms/form.h"

#include <QImage>

namespace clwb::ui {

// Data from the user's files into the experiment, and results out as pictures.

/// Asks for a .npy file. If its type or length differs from the buffer's, offers to change the buffer to match.
void chooseNpy(Workspace& workspace, const Locator<Values>& values, QWidget* parent);

/// Asks for a picture, and makes it the fill and the size of an image.
void choosePicture(Workspace& workspace, const Locator<BufferSpec>& image, QWidget* parent);

/// Draws a result that has a shape, from its .npy bytes. Integers count from 0 to 255, and floats from 0 to 1, unless
/// the values leave that range: then they are stretched to fit.
QImage pictureOf(const Result& result, std::string_view npy, bool isBgra);

} // namespace clwb::ui
