#pragma once

#include "core/export/dialect.h"

#include <set>
#include <string>
#include <string_view>

namespace clwb::exporting {

// A helper is a function, type or constant that exported programs use. The files in core/export/runtime define them.

std::set<std::string> helperNames(Dialect dialect);

/// The definitions of the helpers that `code` needs, directly or through other helpers.
std::string helpersFor(Dialect dialect, std::string_view code);

} // namespace clwb::exporting
