#pragma once

#include "core/model/sources.h"

namespace clwb {

/// Estimates from the source how many bytes of private variables one work-item of a kernel has, with those of the
/// functions that it calls. A variable whose size cannot be worked out is left out.
std::uint64_t estimatePrivateBytes(const std::string& kernel, const Sources& sources, const Named<std::string>& macros);

} // namespace clwb
