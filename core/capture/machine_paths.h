#pragma once

#include <string>
#include <string_view>

namespace clwb::capturing {

/// The text with each absolute path cut to its last part. A path has two parts or more, and its first is a folder of
/// this machine. It may hold spaces where it stands in quotes.
std::string withoutFolders(std::string_view text);

/// The same for C, in which only directives and comments are changed, since elsewhere a slash divides.
std::string sourceWithoutFolders(std::string_view source);

} // namespace clwb::capturing
