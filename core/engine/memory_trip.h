#pragma once

#include "core/engine/builder.h"
#include "core/report/memory_study.h"

namespace clwb {

/// Times whole trips of one strategy on the builder's first device, and checks the data after each.
MemoryStudy measureTrips(Builder& builder, const MemoryRequest& request, const ProgressSink& progress);

} // namespace clwb
