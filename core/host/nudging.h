#pragma once

#include "core/host/host_array.h"

namespace clwb {

/// Multiplies each float by 1 + step or 1 - step. The signs follow from the seed, so a negative step gives each float
/// the opposite one. A small whole number stays as it is, and so does a value that would overflow.
void nudge(const ArrayView& floats, std::uint64_t seed, double step);

} // namespace clwb
