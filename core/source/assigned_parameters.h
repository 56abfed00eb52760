#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clwb {

/// The pointer and image parameters that a kernel's text surely never reads through: each use of the name is a plain
/// assignment, a vstore or a write_image. Whatever the text leaves open, such as a use in a macro or a pointer that is
/// passed on, counts as a read. `source` must hold the headers and the defines too.
std::set<std::string> parametersOnlyAssigned(std::string_view kernel, std::string_view source);

} // namespace clwb
