#pragma once

#include <string>
#include <string_view>

namespace clwb::capturing {

/// 32 hexadecimal digits. Contents with the same hash are taken to be equal.
std::string contentHash(std::string_view bytes);

} // namespace clwb::capturing
