#pragma once

#include "core/base/json.h"
#include "core/model/experiment.h"

namespace clwb {

constexpr int experimentFormat = 1;

/// Checks keys and shapes, and throws a Failure that points at the first fault.
Experiment readExperiment(const Json& json);
Experiment parseExperiment(std::string_view fileBytes);

Json toJson(const Experiment& experiment);
std::string experimentText(const Experiment& experiment);

} // namespace clwb
