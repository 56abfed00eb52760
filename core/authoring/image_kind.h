#pragma once

#include "core/model/buffer_spec.h"

namespace clwb {

/// What the sides that are written make it, whether or not they can be evaluated.
ImageKind kindOf(const ImageSpec& image);
/// Adds and removes sides. A depth and a number of layers become each other.
void setKind(ImageSpec& image, ImageKind kind);

} // namespace clwb
