#pragma once

#include "core/base/json.h"
#include "core/studies/debugging.h"

namespace clwb::cli {

// What `clwb debug` prints after the report. `element` is the watched one, such as "c[7]", or empty.

/// Prints the report with the recording's keys added. Each is there even if nothing was recorded.
void printWithTrace(Json report, const DebugOutcome& outcome, const std::string& element);

/// A listing of the statements with their values. Of a long trace, it has both ends and the steps that matter.
std::string traceText(const DebugOutcome& outcome, const std::string& element, const Sources& sources);

} // namespace clwb::cli
