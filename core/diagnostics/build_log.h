#pragma once

#include "core/report/diagnostic.h"

#include <string_view>
#include <vector>

namespace clwb {

/// The errors and warnings in a compiler's log, with the file names that the compiler used. Notes and source excerpts
/// become the `detail` of their message. If `failed`, at least one error comes back, whatever the log holds.
std::vector<Diagnostic> parseBuildLog(std::string_view log, bool failed);

/// What NVIDIA's verbose log says of one kernel: "32 registers", "0 bytes spill stores" and so on.
std::vector<std::string> registerUseIn(std::string_view log, const std::string& kernel);

} // namespace clwb
