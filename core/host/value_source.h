#pragma once

#include "core/host/c_compiler.h"
#include "core/host/chunks.h"
#include "core/host/host_array.h"
#include "core/plan/check_plan.h"

namespace clwb {

/// Computes any stretch of a fill or an expectation on demand, so that expected values never need an array of their
/// own. It may be called from several threads at once, and throws a Failure for a read outside an input.
///
/// The arguments are the first scalar's index, the number of scalars, and where to put them, packed.
using ValueSource = std::function<void(std::uint64_t, std::uint64_t, std::byte*)>;

/// Gives the array that a buffer's name stands for in an expression.
using InputArrays = std::function<ArrayView(std::size_t buffer)>;

/// Compiles all the expressions of a run at once, so that makeValueSource() finds them in the cache. Throws a Failure.
void compileExpressions(const Plan& plan, const CheckPlan& checks, const CCompiler& compiler);

/// `values` must not be of kind None or File. The inputs' memory must outlive the source. Throws a Failure.
ValueSource makeValueSource(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                            const InputArrays& inputs, CCompiler& compiler);

void fillArray(const ArrayView& array, const ValueSource& source, const FractionDone& progress = {});

} // namespace clwb
