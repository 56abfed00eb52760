#pragma once

#include "core/base/element_type.h"
#include "core/report/report.h"

namespace clwb {

// How much of a difference rounding can explain, where the experiment gives no `abs`. docs/verdicts.md has the reasons.
//
// A float that fails `rel` alone by `excess` passes if the excess is at most the limit (`rel` times the median expected
// magnitude), and at most floor + gain × change. To find the change, every float input is multiplied by 1 ± step with
// random signs, and then with the opposite signs. The smaller of the value's two changes counts, since a jump such as
// floor() shows on one side only. It is scaled from the step to the precision of the value's own type.
namespace rounding {

/// How many sets of random signs are tried before a value counts as unexplained.
/// A difference of two inputs does not change under half of all patterns, so a buffer of millions needs this many.
constexpr int mostPatterns = 32;
/// A pattern that explains none of this many values shows that rounding is not their cause, and ends the search.
constexpr std::size_t enoughUnexplained = 16;
/// Whole numbers up to this size are masks and labels, which carry no rounding. Nudging the 1 in (1 - mask) * -1e9
/// would excuse an error of thousands.
constexpr int largestExactCode = 4;
/// A change of this much of the median expected magnitude is a jump, such as that of a test for equality.
constexpr int jumpPercent = 50;

/// The distance from 1 to the next float of this kind.
double epsilonOf(ScalarKind kind);
/// How many times its change a value may be off. It is lower for half, where 256 steps are a quarter of the value.
double gainOf(ScalarKind kind);
/// The default `rel`.
double usualRel(ScalarKind kind);
/// What a few roundings near 1 come to. It covers cancellation against a constant, as in 1 - cos(x).
double floorOf(ScalarKind kind);

} // namespace rounding

/// The tolerance with the default `rel` filled in. An `abs` that is still missing follows the rule above, unless there
/// is a `ulp`.
Tolerance withDefaults(Tolerance tolerance, ScalarKind kind);

} // namespace clwb
