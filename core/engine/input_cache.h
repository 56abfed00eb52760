#pragma once

#include "core/engine/setup.h"
#include "core/model/data_file.h"

namespace clwb {

/// The fills and the reference's outputs of the latest run, each under a key that holds all it was computed from.
struct InputCache {
    std::map<std::string, HostArray> arrays;
    std::string referenceKey;
    Reference::Outputs reference;
    std::string printedByReference;
};

/// Equal for values that are computed alike from equal inputs.
std::string valuesKey(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                      const std::vector<DataFile>& files);

/// Equal for roots whose initial values and guards are equal. Empty for a buffer that owns no memory.
std::string fillKey(const Setup& setup, std::size_t root, const std::vector<DataFile>& files);

} // namespace clwb
