#pragma once

#include <string>
#include <string_view>

namespace clwb {

/// "CL_INVALID_VALUE", or "error -9999" for a code that no header has.
std::string openClErrorName(int code);

/// "clCreateBuffer for a failed with CL_INVALID_BUFFER_SIZE (-61): " and the likely cause. `subject` may be empty.
std::string explainOpenClError(std::string_view call, std::string_view subject, int code);

} // namespace clwb
