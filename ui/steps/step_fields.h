#pragma once

#include "ui/forms/form.h"

namespace clwb::ui {

/// Adds the fields of every kind of step, each shown while it applies.
void addStepFields(Form& form, const Locator<StepSpec>& step);

/// What a kind of step does, in a sentence.
QString meaningOf(StepKind kind);

} // namespace clwb::ui
