#pragma once

#include "core/data/data_formats.h"
#include "core/plan/plan.h"

namespace clwb {

/// Two ways to make a buffer suit a data file.
struct FileFit {
    Experiment alone;    ///< only the buffer has changed
    Experiment together; ///< so have the params, the buffers and the launches that went with its old size
    /// What else `together` changes, one line each: "c: 3 elements". Empty if there is nothing to choose.
    std::vector<std::string> followers;
};

/// Whether the file could fill the buffer only if one of them changed its scalar type.
bool differsInType(const DataSummary& file, const PlannedBuffer& buffer);

/// Gives the `index`-th buffer the file's size and, unless `keepsType`, its scalar type. Throws a Failure if the
/// experiment's sizes are invalid, before or after.
FileFit fitToFile(const Experiment& experiment, std::size_t index, const DataSummary& file, bool keepsType,
                  const Target& target);

} // namespace clwb
