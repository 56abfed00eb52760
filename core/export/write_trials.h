#pragma once

#include "core/export/draft.h"

namespace clwb::exporting {

// A trial is a further run of the steps from changed initial values. If the CheckPlan needs any, everything from the
// fills to the comparisons is written into a function, run_steps(trial). Otherwise these write nothing about trials.

bool hasRacingSteps(const Draft& draft);

/// Opens run_steps().
void writeTrialsOpening(Draft& draft);
/// Nudges the values of a root or a field, if they are a float input.
void writeNudge(Draft& draft, std::size_t part);
/// Keeps the expected values that show the effect of a nudge, and ends a trial that needs no more than those.
void writeExpectedProbes(Draft& draft);
/// Replaces the poison of the buffers that a step may read.
void writeRefills(Draft& draft);
/// An array whose one value is what the current trial uses as poison; empty if the program has no such trials.
std::string trialPoisonOf(const Draft& draft, std::size_t buffer);
/// Notes the values that only rounding can excuse. `got` and `skipped` are expressions; the latter may be empty.
void writeDoubts(Draft& draft, const Check& check, const std::string& got, const std::string& skipped);
/// Closes run_steps(), calls it for the first run and the trials, and gives the verdict.
void writeVerdict(Draft& draft);

} // namespace clwb::exporting
