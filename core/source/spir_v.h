#pragma once

#include <string_view>

namespace clwb {

/// Throws std::runtime_error, with what to do instead, if a file's bytes are a SPIR-V module.
void refuseSpirV(std::string_view bytes);

} // namespace clwb
