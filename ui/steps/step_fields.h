#pragma once

#include "ui/forms/form.h"

namespace clwb::ui {

/// Adds the fields of every kind of step, each shown while it applies.
void addStepFields(Form& form, const Locator<StepSpec>& step);

} // namespace clwb::ui
