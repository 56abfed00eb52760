#pragma once

#include <string>
#include <string_view>

namespace clwb {

/// The OpenCL C in a file that a C++ host includes as a string: raw strings, or the arguments of a macro such as
/// STRINGIFY. Spaces take the place of the wrapper and of the C++ around it, so the code keeps its lines and columns.
/// Any other text is returned as it is.
///
/// Throws std::runtime_error, with the line, for a wrapped file whose code cannot be had in that way.
std::string unwrappedSource(std::string_view text);

} // namespace clwb
