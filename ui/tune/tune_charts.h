#pragma once

#include "core/studies/tuning.h"
#include "ui/style/plot.h"

namespace clwb::ui {

/// Each verified point's time against the moment when it was tried, with the best so far and the untuned time.
void plotProgress(Plot& plot, const Tuning& tuning);

/// A bar for each axis: how much of the spread of the times its value explains.
void plotInfluences(Plot& plot, const Tuning& tuning);

} // namespace clwb::ui
