#pragma once

#include "ui/forms/form.h"

namespace clwb::ui {

/// Adds the fields of a buffer, a sub-buffer or an image. No illegal set of flags or transfers can be picked in them.
void buildBufferForm(Form& form, const Locator<BufferSpec>& buffer);

} // namespace clwb::ui
