#pragma once

#include "core/plan/plan.h"

namespace clwb {

enum class ValueUse { Fill, Expectation, HostEdit };

/// Plans the values for every scalar of `target`, under the name `owner`. Throws a Failure at `pointer`.
PlannedValues planValues(const Plan& plan, const Values& values, ValueUse use, const PlannedBuffer& target,
                         const std::string& owner, const std::string& pointer);

/// `at` is the pointer of the buffer or step that holds both keys.
Expectation planExpectation(const Plan& plan, const Values& values, const Tolerance& tolerance,
                            const PlannedBuffer& target, const std::string& owner, const std::string& at);

} // namespace clwb
