#pragma once

#include "core/engine/builder.h"
#include "core/report/replies.h"

namespace clwb {

/// Times whole trips of one strategy on the builder's first device, and checks the data after each.
MemoryReply measureTrips(Builder& builder, const MemoryRequest& request, const ProgressSink& progress);

} // namespace clwb
