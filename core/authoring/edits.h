#pragma once

#include "core/model/experiment.h"
#include "core/model/names.h"

#include <map>

namespace clwb {

// Changes that touch several places of an experiment at once. `kernels` are the source's signatures, which tell what
// the launches bind by name alone.

/// `stem`, or `stem` with a number, whichever names nothing yet.
std::string unusedName(const Experiment& experiment, const std::string& stem);

/// Adds a buffer for the first kernel parameter that lacks one, or else one like the last. Returns its name.
std::string addBuffer(Experiment& experiment, const std::vector<KernelSignature>& kernels);

/// Its regions go with it. Launches that got a removed region get its parent.
void removeBuffer(Experiment& experiment, const std::string& name);

/// Its steps move to the first queue.
void removeQueue(Experiment& experiment, std::size_t index);
/// Renames a buffer, a param or a define wherever the experiment uses it.
void rename(Experiment& experiment, const std::string& from, const std::string& to,
            const std::vector<KernelSignature>& kernels);

/// An empty expression, or the parameter's own name, is left out.
void setArgument(LaunchStep& launch, const std::string& parameter, const Argument& argument);

/// Drops the transfers and the sub-buffers' flags that the buffers' flags forbid.
void dropForbiddenChoices(Experiment& experiment);

} // namespace clwb
