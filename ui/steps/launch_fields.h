#pragma once

#include "ui/forms/form.h"

namespace clwb::ui {

/// Adds the kernel, the sizes and a row for each kernel parameter, shown while the step is a launch. The parameters'
/// rows go at the form's end, and follow the kernel's signature.
void addLaunchFields(Form& form, const Locator<StepSpec>& step);

} // namespace clwb::ui
