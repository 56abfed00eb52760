#pragma once

#include <string_view>

namespace clwb {

/// The length of the comment, string, word, operator or other character that `rest` starts with. `rest` is not empty.
std::size_t lengthOfPiece(std::string_view rest);

} // namespace clwb
