#pragma once

#include "core/export/dialect.h"

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace clwb::exporting {

// A helper is a function, type or constant that exported programs use. The files in core/export/runtime define them.

std::set<std::string> helperNames(Dialect dialect);

/// What a program starts with: its includes or imports, and the definitions of the helpers that it uses.
struct Runtime {
    std::string imports;
    std::string helpers;
};

/// What `code` needs, directly or through other helpers. Every host array gets room for a guard of this size.
Runtime runtimeFor(Dialect dialect, std::string_view code, std::uint64_t largestGuardBytes);

} // namespace clwb::exporting
