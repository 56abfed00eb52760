#include "core/engine/judging.h"

#include "core/model/earlier_results.h"

#include <cstring>

namespace clwb {
namespace {

/// Tells whether an expected value that equals the poison is a gap in the expectation: see Check::Gaps.
std::function<bool(std::uint64_t)> gapsIn(const Setup& setup, const Check& check, const HostData& data,
                                          const ArrayView& got, std::optional<TrialPoison> trial) {
    const ScalarKind kind = got.type.scalar;
    switch (check.gaps) {
    case Check::Gaps::LeftByReference:
        return data.referenceOutputs().buffers.at(check.buffer).leftAlone;
    case Check::Gaps::LeftByEarlierRun: {
        // Where a short poison is expected, the buffer began with the poison's inverse.
        std::uint64_t poison = hasShortPoison(kind) ? ~poisonBits(kind) : poisonBits(kind);
        std::uint64_t other = poisonBits(kind);
        if (trial)
            storeScalar(kind, setup.checks.trialStart(setup.plan, check.holder, *trial),
                        reinterpret_cast<std::byte*>(&other));
        return [=, size = sizeOf(kind)](std::uint64_t i) {
            return std::memcmp(got.scalarAt(i), &poison, size) == 0 ||
                   (trial && std::memcmp(got.scalarAt(i), &other, size) == 0);
        };
    }
    case Check::Gaps::None:
        break;
    }
    return {};
}

bool isUntouched(const Check& check, const HostData& data, const ArrayView& got) {
    const ArrayView initial = data.initial(check.holder);
    if (check.startsAsPoison)
        return false;
    if (initial.fieldStride == 0)
        return std::memcmp(initial.data, got.data, initial.sizeBytes()) == 0;
    for (std::uint64_t i = 0; i < initial.scalars(); ++i)
        if (std::memcmp(initial.scalarAt(i), got.scalarAt(i), sizeOf(initial.type.scalar)) != 0)
            return false;
    return true;
}

} // namespace

ArrayView deviceValuesOf(const Check& check, const Plan& plan, const Readings& readings) {
    if (check.snapshotStep)
        return readings.snapshots[*check.snapshotStep].values();
    const PlannedBuffer& holder = plan.buffers[check.holder];
    return partOf(readings.buffers[holder.root].values(), holder);
}

void Judged::reject(const std::vector<Comparison::Doubt>& unexplained) {
    comparison.reject(unexplained);
    result = comparison.summarize({}, result);
}

std::uint64_t Judgement::mismatches() const {
    std::uint64_t total = 0;
    for (const Judged& check : checks)
        total += check.result.mismatches;
    return total;
}

Judgement judge(const Setup& setup, const HostData& data, Readings readings, const ProgressSink& progress,
                std::optional<TrialPoison> trial) {
    const Plan& plan = setup.plan;
    Judgement judgement{std::move(readings)};
    for (const Check& check : setup.checks.checks) {
        const PlannedBuffer buffer = check.layout(plan);
        const PlannedStep* series = check.isSeries(plan) ? &plan.steps[*check.snapshotStep] : nullptr;
        const ArrayView got = deviceValuesOf(check, plan, judgement.readings);
        const bool isWritten = setup.schedule.writes(plan, check.holder, false);
        const Comparison::Rules rules{
            check.tolerance,
            check.startsAsPoison,
            check.expectsFromPoison,
            gapsIn(setup, check, data, got, trial),
            buffer.shape.empty() ? 0 : buffer.shape[1],
            check.startsAsPoison || !isWritten || series ? std::nullopt : std::optional(data.initial(check.holder))};
        const Comparison comparison(got, check.undefined ? ValueSource() : data.expected(judgement.checks.size()),
                                    rules);
        const bool isRegion = buffer.origin == PlannedBuffer::Origin::SubBuffer && !check.snapshotStep;
        // A reference may take a buffer as scratch space, and a run to compare with may leave one alone.
        const bool mayBeEmpty =
            check.source == Check::Source::Reference || check.expected.file.starts_with(earlierResultsPrefix);
        const Result described{.name = check.name,
                               .hasExpectation =
                                   check.source != Check::Source::None && (check.undefined || !mayBeEmpty),
                               .parent = isRegion ? plan.buffers[buffer.root].name : "",
                               .untouched = !series && isUntouched(check, data, got),
                               .undefined = check.undefined,
                               .shape = buffer.shape,
                               .every = series ? series->every : 0,
                               .snapshots = series ? series->snapshots : 0};
        const FractionDone fraction =
            beginStage(progress, check.expected ? "computing " + check.expected.what : "summing " + check.name);
        judgement.checks.push_back({comparison, comparison.summarize(fraction, described)});
    }
    return judgement;
}

} // namespace clwb
