#pragma once

#include "core/engine/execution.h"

namespace clwb {

/// The writes that landed in a guard, or in a part of a parent buffer that no step may write.
std::vector<Diagnostic> findStrayWrites(const Setup& setup, const HostData& data, const Readings& readings);

} // namespace clwb
