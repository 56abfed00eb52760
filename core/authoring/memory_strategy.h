#pragma once

#include "core/model/experiment.h"
#include "core/report/memory_point.h"

namespace clwb {

/// Gives a buffer the strategy's flags and transfers.
void applyStrategy(BufferSpec& buffer, Strategy strategy);
/// The same for a buffer of an experiment. Throws a Failure where that would change what its steps mean.
void applyStrategy(Experiment& experiment, const std::string& name, Strategy strategy);

} // namespace clwb
