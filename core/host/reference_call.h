#pragma once

#include "core/host/value_source.h"
#include "core/plan/reference_text.h"
#include "core/plan/schedule.h"

namespace clwb {

// What references in C and in Python have in common.

/// What one call of a reference gave.
struct ReferenceCall {
    struct Values {
        ArrayView view;
        HostArray memory;
        bool couldKeepInitial = true; ///< the reference got this buffer, so it may have left values as they were
    };

    ReferenceText text;
    std::map<std::size_t, Values> results; ///< by buffer or field
    std::int64_t durationNs = 0;           ///< of the user's function alone
};

/// The root, or else those of its fields, that have no fill.
std::vector<std::size_t> unfilledPartsOf(const Plan& plan, std::size_t root);

void fillWithInvertedPoison(const ArrayView& array);

/// The first argument of this name that a launch passes by value, or null.
const BoundArgument* valueArgumentNamed(const Schedule& schedule, const std::string& name);

/// Equal for parameters that get equal values, given a key for each root's initial values.
std::string keyOfParameter(const ReferenceParameter& parameter, const Plan& plan, const Schedule& schedule,
                           const std::vector<std::string>& fillKeys);

} // namespace clwb
