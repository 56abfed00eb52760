#pragma once

#include "core/model/experiment.h"
#include "core/report/memory_point.h"

namespace clwb {

Svm svmOf(Strategy strategy);
/// Whether the buffer could be SVM without losing its kind, its host access flag or the flags of its regions.
bool canBeSvm(const Experiment& experiment, const BufferSpec& buffer);
/// Makes the buffer SVM or not, and drops the flags that SVM cannot have, from it and from its regions.
void setSvm(Experiment& experiment, BufferSpec& buffer, Svm svm);

/// Gives a buffer the strategy's flags and transfers.
void applyStrategy(BufferSpec& buffer, Strategy strategy);
/// The same for a buffer of an experiment. Throws a Failure where that would change what its steps mean.
void applyStrategy(Experiment& experiment, const std::string& name, Strategy strategy);

} // namespace clwb
