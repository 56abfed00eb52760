#pragma once

#include "core/report/diagnostic.h"

namespace clwb {

/// Notes on why a build may have failed: a macro that the host was to define, with NAME=GUESS as the note's `detail`,
/// an extension that the device lacks, and a built-in that needs another version of OpenCL C.
std::vector<Diagnostic> buildHints(const std::vector<Diagnostic>& messages, std::string_view source,
                                   std::string_view options, const std::string& deviceName,
                                   const std::string& deviceExtensions);

} // namespace clwb
