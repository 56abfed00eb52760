#pragma once

#include "core/base/shared_bytes.h"
#include "core/host/value_source.h"

namespace clwb {

/// The values of a data file, which must be as many as the target's. Throws a Failure.
ValueSource fileSource(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                       const SharedBytes& file);

} // namespace clwb
