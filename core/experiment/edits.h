#pragma once

#include "core/experiment/experiment.h"

#include <map>

namespace clwb {

// Changes that touch several places of an experiment at once. `kernels` are the source's signatures, which tell what
// the launches bind by name alone.

/// The experiment's buffers, then the clones and aliases that its first `steps` steps make.
std::vector<std::string> bufferNames(const Experiment& experiment, std::size_t steps = SIZE_MAX);

/// `stem`, or `stem` with a number, whichever names nothing yet.
std::string unusedName(const Experiment& experiment, const std::string& stem);

/// Adds a buffer for the first kernel parameter that lacks one, or else one like the last. Returns its name.
std::string addBuffer(Experiment& experiment, const std::vector<KernelSignature>& kernels);

/// Its regions go with it. Launches that got a removed region get its parent.
void removeBuffer(Experiment& experiment, const std::string& name);

/// Its steps move to the first queue.
void removeQueue(Experiment& experiment, std::size_t index);
/// The step with each of these names replaced, all at once.
StepSpec withNames(StepSpec step, const std::map<std::string, std::string>& names);
/// Every fill and expectation.
std::vector<Values*> valuesIn(Experiment& experiment);
/// The expectation of a result: a buffer's, a field's or a step's. Null if nothing has that name.
Values* expectationOf(Experiment& experiment, const std::string& result);
/// Replaces a name in every expression, and wherever it names a buffer.
void replaceEverywhere(Experiment& experiment, const std::string& name, const std::string& text);
/// Renames a buffer, a param or a define wherever the experiment uses it.
void rename(Experiment& experiment, const std::string& from, const std::string& to,
            const std::vector<KernelSignature>& kernels);

/// An empty expression, or the parameter's own name, is left out.
void setArgument(StepSpec& launch, const std::string& parameter, const Argument& argument);

/// Drops the transfers and the sub-buffers' flags that the buffers' flags forbid.
void dropForbiddenChoices(Experiment& experiment);

const KernelSignature* findKernel(const std::vector<KernelSignature>& kernels, std::string_view name);

} // namespace clwb
