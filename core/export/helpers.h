#pragma once

#include "core/export/dialect.h"

#include <set>
#include <string>
#include <string_view>

namespace clwb::exporting {

// The functions that an exported program calls, with the same names and meaning in both languages. Each follows a line
// "@@ NAME", and uses only those before it.

extern const std::string_view cppHelpers;
extern const std::string_view cppChecker;
extern const std::string_view pythonHelpers;
extern const std::string_view pythonChecker;

std::set<std::string> helperNames(Dialect dialect);

/// The helpers that `code` needs, directly or not.
std::string helpersFor(Dialect dialect, std::string_view code);

} // namespace clwb::exporting
