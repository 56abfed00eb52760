#pragma once

#include "core/plan/poison.h"
#include "core/plan/reference_text.h"
#include "core/plan/schedule.h"

namespace clwb {

// What a run compares, and under which rules. The engine and the exported programs both follow a CheckPlan, and
// decide none of this themselves.

/// How a float result's `abs` is found for each value: see rounding.h.
struct RoundingRule {
    /// What is computed again from nudged inputs.
    enum class Probe { Nothing, ExpectedValues, DeviceValues };

    Probe probe = Probe::Nothing;
    double floor = 0;
};

/// One result of the report: the final contents of a buffer, a region or a struct's field, or a snapshot.
struct Check {
    enum class Source { None, Written, Reference };
    /// Where the expected value is the poison, it may mean "nothing is expected here".
    enum class Gaps {
        None,
        LeftByReference, ///< where the reference wrote nothing
        LeftByEarlierRun ///< where neither the run that saved the expected file nor this one wrote anything
    };

    std::string name;
    std::string pointer;
    std::size_t buffer = 0;                  ///< whose type and shape the result has
    std::size_t holder = 0;                  ///< whose memory it is read from; another buffer after a loop's swaps
    std::optional<std::size_t> snapshotStep; ///< an index into Plan::steps; in a loop, that of its first pass
    Source source = Source::None;
    PlannedValues expected;               ///< if it is written in the experiment
    Tolerance tolerance;                  ///< with the default `rel` filled in
    std::optional<RoundingRule> rounding; ///< for floats whose `abs` and `ulp` were left out
    Gaps gaps = Gaps::None;
    bool startsAsPoison = false;
    bool expectsFromPoison = false; ///< the written expectation reads a buffer that has no fill
    bool undefined = false;         ///< OpenCL promises nothing about these values, so they are not judged

    /// A buffer with the result's type, count and shape.
    PlannedBuffer layout(const Plan& plan) const;
    /// Whether the result holds the snapshots of a loop, one after another.
    bool isSeries(const Plan& plan) const { return snapshotStep && plan.steps[*snapshotStep].every > 0; }
    /// Whether the poison is so short that a right value may equal it, and must be changed wherever one does.
    bool needsUnexpectedPoison(const Plan& plan) const;
};

/// What is checked of the memory behind one of the plan's buffers.
struct MemoryCheck {
    bool isReadBack = false;         ///< at the end of the run
    std::uint64_t guardElements = 0; ///< a device's limits may leave room for fewer
    /// A kernel gets a READ_ONLY part of this root through a pointer that lets it write all the same.
    bool isExposed = false;
    /// The buffers and regions of this root that some step may write. The rest of the root must stay as it began.
    std::vector<std::size_t> writableParts;
};

struct CheckPlan {
    std::vector<Check> checks;       ///< buffers first, then snapshots
    std::vector<MemoryCheck> memory; ///< for each of Plan::buffers
    /// The roots and fields that have no fill, and that a step may read. No judged value may depend on them: see
    /// TrialPoison.
    std::vector<std::size_t> unfilledReads;
    std::vector<std::size_t> floatInputs; ///< the filled roots and fields of a floating type, which are nudged
    double nudgeStep = 0;                 ///< the coarsest precision among those and the results

    /// What a buffer without a fill starts with in a trial. The high start of an integer differs from root to root, so
    /// that two such buffers do not cancel.
    Number trialStart(const Plan& plan, std::size_t buffer, TrialPoison trial) const;
};

/// `reference` is null for an experiment without one.
CheckPlan makeCheckPlan(const Plan& plan, const Schedule& schedule, const Sources& sources,
                        const ReferenceText* reference, bool guard);

/// The length of the guard after a buffer: 1,024 elements, or fewer of large ones.
std::uint64_t guardElementsFor(const ElementType& type);

/// The buffers, or else their fields, that the reference may write.
std::vector<std::size_t> referenceOutputs(const Plan& plan, const ReferenceText& reference);
/// The roots, or else their fields, that the reference gets without a fill.
std::vector<std::size_t> unfilledReferenceArguments(const Plan& plan, const ReferenceText& reference);

} // namespace clwb
