#include "core/engine/trials.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/host/nudging.h"
#include "core/plan/rounding.h"

#include <algorithm>
#include <cmath>

namespace clwb {
namespace {

/// Nudges the inputs, pattern after pattern, until every doubtful value is explained or the patterns run out.
class RoundingSearch {
public:
    RoundingSearch(Judgement& judgement, const Setup& setup, const HostData& data, Execution& execution,
                   const ProgressSink& progress)
        : m_judgement(judgement), m_setup(setup), m_data(data), m_execution(execution), m_progress(progress) {}

    void run() {
        for (std::size_t i = 0; i < m_judgement.checks.size(); ++i)
            if (const auto& rule = m_setup.checks.checks[i].rounding;
                rule && m_judgement.checks[i].result.neededAbs > 0)
                m_open[i] = m_judgement.checks[i].comparison.doubts(rule->floor);
        for (int pattern = 0; pattern < rounding::mostPatterns && !m_setup.checks.floatInputs.empty(); ++pattern) {
            const std::size_t before = openValues();
            if (before == 0)
                break;
            m_progress(
                {"finding how much rounding can explain", static_cast<double>(pattern) / rounding::mostPatterns});
            tryPattern(pattern);
            if (openValues() == before && before >= rounding::enoughUnexplained)
                break;
        }
        for (const auto& [check, doubts] : m_open)
            if (!doubts.empty())
                m_judgement.checks[check].reject(doubts);
    }

private:
    /// For each check, whether each of its open doubts is explained.
    using Explained = std::map<std::size_t, std::vector<bool>>;

    std::size_t openValues() const {
        std::size_t count = 0;
        for (const auto& entry : m_open)
            count += entry.second.size();
        return count;
    }

    /// A doubt is settled only if the nudges in both directions explain it.
    void tryPattern(int pattern) {
        Explained explained;
        for (const auto& [check, doubts] : m_open)
            explained[check].assign(doubts.size(), true);
        for (const double direction : {1, -1})
            narrow(explained, pattern, direction * m_setup.checks.nudgeStep);
        for (auto& [check, doubts] : m_open) {
            std::vector<Comparison::Doubt> left;
            for (std::size_t k = 0; k < doubts.size(); ++k)
                if (!explained[check][k])
                    left.push_back(doubts[k]);
            doubts = std::move(left);
        }
    }

    /// The values that follow from one set of nudged inputs. Each is computed when a check first needs it.
    struct NudgedRun {
        std::vector<HostArray> initial;
        std::optional<Readings> readings;
        std::optional<Reference::Outputs> reference;
    };

    void narrow(Explained& explained, int pattern, double step) {
        NudgedRun run;
        for (auto& [index, flags] : explained) {
            if (std::ranges::count(flags, true) == 0)
                continue;
            if (run.initial.empty())
                run.initial = m_data.changedArrays(m_setup.checks.floatInputs, [&](std::size_t part,
                                                                                   const ArrayView& values) {
                    nudge(values,
                          randomBits(hashText(m_setup.plan.buffers[part].name), static_cast<std::uint64_t>(pattern)),
                          step);
                });
            const Check& check = m_setup.checks.checks[index];
            const ScalarKind kind = m_setup.plan.buffers[check.buffer].type.scalar;
            const ValueSource nudgedOnHost = nudgedExpectation(check, run);
            const ValueSource plain =
                nudgedOnHost ? m_data.expected(index) : sourceOf(m_judgement.checks[index].comparison.values());
            const ValueSource nudged = nudgedOnHost ? nudgedOnHost : nudgedDeviceValues(check, run);
            const double gain = rounding::gainOf(kind) * rounding::epsilonOf(kind) / std::abs(step);
            const double jump = m_judgement.checks[index].comparison.typicalMagnitude() / 100 * rounding::jumpPercent;
            const DivisionTrap trap;
            for (std::size_t k = 0; k < flags.size(); ++k) {
                const Comparison::Doubt& doubt = m_open[index][k];
                const double change =
                    flags[k] ? std::abs(valueAt(nudged, kind, doubt.index) - valueAt(plain, kind, doubt.index)) : 0;
                flags[k] = flags[k] && change < jump && doubt.excess <= check.rounding->floor + gain * change;
            }
        }
    }

    ValueSource nudgedDeviceValues(const Check& check, NudgedRun& run) const {
        if (!run.readings)
            run.readings = m_execution.rerun(run.initial, m_progress);
        return sourceOf(deviceValuesOf(check, m_setup.plan, *run.readings));
    }

    /// Empty where the device's values must show what the nudges change.
    ValueSource nudgedExpectation(const Check& check, NudgedRun& run) {
        if (check.rounding->probe == RoundingRule::Probe::DeviceValues)
            return {};
        if (check.source == Check::Source::Written)
            return m_data.expectedFrom(check, run.initial);
        try {
            if (!run.reference && !m_referenceRefusesNudges)
                run.reference = m_setup.reference->run(m_setup.plan, m_setup.schedule, run.initial);
        } catch (const Failure& failure) {
            // A Python reference may insist on a property of its inputs, such as symmetry, that the nudges spoil.
            if (failure.status != Status::BuildFailed)
                throw;
            m_referenceRefusesNudges = true;
        }
        if (!run.reference || !run.reference->buffers.contains(check.buffer))
            return {};
        return run.reference->buffers.at(check.buffer).values;
    }

    static ValueSource sourceOf(const ArrayView& values) {
        return [values](std::uint64_t first, std::uint64_t count, std::byte* to) { values.gather(first, count, to); };
    }

    /// NaN where a nudged input takes an expression out of its range.
    static double valueAt(const ValueSource& source, ScalarKind kind, std::uint64_t index) {
        alignas(8) std::array<std::byte, 8> value{};
        try {
            source(index, 1, value.data());
        } catch (const Failure&) {
            return NAN;
        }
        return loadScalar(kind, value.data()).real();
    }

    Judgement& m_judgement;
    const Setup& m_setup;
    const HostData& m_data;
    Execution& m_execution;
    const ProgressSink& m_progress;
    std::map<std::size_t, std::vector<Comparison::Doubt>> m_open; ///< by check
    bool m_referenceRefusesNudges = false;
};

Diagnostic dependenceOn(const Setup& setup, const std::vector<std::size_t>& parts, TrialPoison trial, bool wasRight) {
    const Plan& plan = setup.plan;
    std::vector<std::string> names;
    for (const std::size_t part : parts)
        names.push_back(plan.buffers[part].name);
    const PlannedBuffer& first = plan.buffers[parts.front()];
    const std::string start = scalarText(first.type.scalar, setup.checks.trialStart(plan, parts.front(), trial));
    return {Severity::Error, Code::UnfilledInput,
            formatted("the result depends on what {0} held at the start, and nothing filled {0}: it is {1} when {2} "
                      "starts at {3}. "
                      "Give {0} a fill, or have a kernel write each value before any reads it",
                      joined(names, " and "), wasRight ? "wrong" : "right", first.name, start),
            first.pointer + "/fill"};
}

} // namespace

void rejectWhatRoundingCannotExplain(Judgement& judgement, const Setup& setup, const HostData& data,
                                     Execution& execution, const ProgressSink& progress) {
    if (judgement.mismatches() == 0)
        RoundingSearch(judgement, setup, data, execution, progress).run();
}

std::optional<Diagnostic> findDependenceOnPoison(Judgement& judgement, const Setup& setup, const HostData& data,
                                                 Execution& execution, const ProgressSink& progress) {
    const std::vector<std::size_t>& parts = setup.checks.unfilledReads;
    // Expected values that come from the poison hold for that poison alone, and the run is unverified as it is.
    const bool expectsFromPoison = std::ranges::any_of(setup.checks.checks, &Check::expectsFromPoison) ||
                                   std::ranges::any_of(data.referenceOutputs().buffers, [](const auto& output) {
                                       return output.second.dependsOnPoison;
                                   });
    if (parts.empty() || expectsFromPoison)
        return std::nullopt;
    const auto runWith = [&](const std::vector<std::size_t>& changed, TrialPoison trial) {
        progress({stepsStage(setup.plan) + " again, with other values in the buffers that have no fill"});
        const std::vector<HostArray> initial =
            data.changedArrays(changed, [&](std::size_t part, const ArrayView& values) {
                fillWith(values, setup.checks.trialStart(setup.plan, part, trial));
            });
        return judge(setup, data, execution.rerun(initial, progress), progress, trial);
    };
    const bool wasRight = judgement.mismatches() == 0;
    // Values that were rejected one by one would pass in a trial, which allows each the whole limit.
    if (std::ranges::any_of(judgement.checks, [](const Judged& check) { return check.comparison.hasRejected(); }))
        return std::nullopt;
    using enum TrialPoison;
    for (const TrialPoison trial : wasRight ? std::vector{High, Low, Zero} : std::vector{Zero, High, Low}) {
        Judgement other = runWith(parts, trial);
        if ((other.mismatches() == 0) == wasRight)
            continue;
        constexpr std::size_t mostTriedAlone = 8;
        std::vector<std::size_t> causes;
        for (std::size_t i = 0; parts.size() > 1 && i < std::min(parts.size(), mostTriedAlone); ++i)
            if ((runWith({parts[i]}, trial).mismatches() == 0) != wasRight)
                causes.push_back(parts[i]);
        if (wasRight)
            judgement = std::move(other);
        return dependenceOn(setup, causes.empty() ? parts : causes, trial, wasRight);
    }
    return std::nullopt;
}

} // namespace clwb
