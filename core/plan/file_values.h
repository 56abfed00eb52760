#pragma once

#include "core/data/data_formats.h"
#include "core/plan/plan.h"
#include "core/report/diagnostic.h"

namespace clwb {

DataSelection selectionOf(const FileReading& reading);

/// The values of the data file that a fill or an expectation names, as the target's scalars. Throws a Failure.
ScalarReader fileValues(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                        const SharedBytes& file);

/// For a file that fileValues() has taken.
std::optional<Diagnostic> warningOfFileShape(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                                             const SharedBytes& file);

/// A result in the format that the ending of `path` names, from its .npy bytes. Any other ending leaves those as they
/// are. Throws std::runtime_error, whose text is the cause.
std::string resultFile(std::string_view path, const Experiment& experiment, const Result& result, std::string npy);

} // namespace clwb
