#pragma once

#include "core/model/experiment.h"

#include <map>

namespace clwb {

// Finds and replaces the names and values that stand in many places of an experiment.

/// The experiment's buffers, then the clones and aliases that its first `steps` steps make.
std::vector<std::string> bufferNames(const Experiment& experiment, std::size_t steps = SIZE_MAX);

/// The step with each of these names replaced, all at once.
StepSpec withNames(StepSpec step, const std::map<std::string, std::string>& names);
/// The expectations of all buffers, fields and steps, whether or not they are set.
std::vector<Values*> expectationsIn(Experiment& experiment);
/// Every fill and expectation.
std::vector<Values*> valuesIn(Experiment& experiment);
/// The expectation of a result: a buffer's, a field's or a step's. Null if nothing has that name.
Values* expectationOf(Experiment& experiment, const std::string& result);
/// Replaces a name in every expression, and wherever it names a buffer.
void replaceEverywhere(Experiment& experiment, const std::string& name, const std::string& text);

} // namespace clwb
