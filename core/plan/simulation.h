#pragma once

#include "core/plan/plan.h"

namespace clwb {

// What running under Oclgrind, a simulator, asks of an experiment.

/// Throws a `too_large` Failure if the simulator would take minutes or gigabytes. Where smaller params would do, its
/// `detail` has them, as NAME=VALUE words.
void checkFitsSimulator(const Experiment& experiment, const Target& target);

/// A local size like those that drivers choose. Oclgrind's own choice is 1, which hides every missing barrier.
std::vector<std::uint64_t> realisticLocalSize(const std::vector<std::uint64_t>& global);

} // namespace clwb
