#pragma once

#include <fmt/core.h>

#include <string>

namespace clwb {

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, with the header-only library's code compiled once instead of in every file.
template <class... Args>
std::string formatted(fmt::format_string<Args...> pattern, Args&&... args) {
    return formatArguments(pattern, fmt::make_format_args(args...));
}

} // namespace clwb
