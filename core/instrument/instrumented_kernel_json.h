#pragma once

#include "core/base/json.h"
#include "core/instrument/instrumented_kernel.h"

namespace clwb {

Json toJson(const InstrumentedKernel& kernel);
/// Throws a std::exception for JSON that toJson() did not write.
void fromJson(const Json& json, InstrumentedKernel& kernel);

} // namespace clwb
