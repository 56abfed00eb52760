#include "core/export/write_trials.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/plan/poison.h"
#include "core/plan/rounding.h"

#include <algorithm>
#include <string>

namespace clwb::exporting {
namespace {

using Probe = RoundingRule::Probe;

/// Racing steps would change their results by themselves, so no trial can tell anything about them.
bool mayHaveDoubts(const Draft& draft, const Check& check) {
    return check.rounding && !check.undefined && !hasRacingSteps(draft);
}

bool isProbed(const Draft& draft, const Check& check, Probe probe) {
    return mayHaveDoubts(draft, check) && check.rounding->probe == probe;
}

bool probesAny(const Draft& draft, Probe probe) {
    return std::ranges::any_of(draft.checks.checks, [&](const Check& check) { return isProbed(draft, check, probe); });
}

bool nudgesInputs(const Draft& draft) {
    return probesAny(draft, Probe::ExpectedValues) || probesAny(draft, Probe::DeviceValues);
}

bool hasDoubts(const Draft& draft) {
    return nudgesInputs(draft) || probesAny(draft, Probe::Nothing);
}

bool triesOtherStarts(const Draft& draft) {
    return !draft.checks.unfilledReads.empty() && !hasRacingSteps(draft);
}

bool hasTrials(const Draft& draft) {
    return nudgesInputs(draft) || triesOtherStarts(draft);
}

std::string refillCall(const Draft& draft, const std::string& array, std::size_t buffer) {
    Texts arguments{"trial", array};
    for (const TrialPoison trial : {TrialPoison::High, TrialPoison::Low, TrialPoison::Zero})
        arguments.push_back(draft.dialect.number(draft.checks.trialStart(draft.plan, buffer, trial)));
    return call("refill", arguments);
}

} // namespace

bool hasRacingSteps(const Draft& draft) {
    return std::ranges::count(draft.schedule.warnings, Code::UnorderedSteps, &Diagnostic::code) > 0;
}

void writeTrialsOpening(Draft& draft) {
    draft.code.paragraph("The floats that are right only if rounding explains their error");
    if (hasDoubts(draft))
        draft.code.let("doubts", "Doubts()");
    draft.code.paragraph("One run, from the fills to the comparisons. A trial is a further run from changed fills.");
    if (hasTrials(draft))
        draft.code.beginFunction("run_steps", "const Trial&", "trial");
}

void writeNudge(Draft& draft, std::size_t part) {
    const PlannedBuffer& buffer = draft.plan.buffers[part];
    if (nudgesInputs(draft) && std::ranges::count(draft.checks.floatInputs, part) > 0)
        draft.code.add(call("nudge", {"trial", draft.valuesOf(buffer), formatted("{:#x}", hashText(buffer.name))}));
}

void writeExpectedProbes(Draft& draft) {
    if (!probesAny(draft, Probe::ExpectedValues))
        return;
    draft.code.paragraph("How much the expected values change with nudged inputs shows what rounding can do to them");
    for (const Check& check : draft.checks.checks)
        if (isProbed(draft, check, Probe::ExpectedValues))
            draft.code.add(call("doubts.probe", {draft.dialect.string(check.name), draft.expected.at(check.name)}));
    if (!probesAny(draft, Probe::DeviceValues))
        draft.code.addIf("trial.step != 0", "return check");
}

void writeRefills(Draft& draft) {
    if (!triesOtherStarts(draft))
        return;
    draft.code.paragraph("A step may read these, and nothing fills them, so trials start them high, low or at zero");
    for (const std::size_t part : draft.checks.unfilledReads) {
        const PlannedBuffer& buffer = draft.plan.buffers[part];
        draft.code.add(refillCall(draft, draft.valuesOf(buffer), part));
        draft.storeIfField(buffer);
    }
}

std::string trialPoisonOf(const Draft& draft, std::size_t buffer) {
    if (!triesOtherStarts(draft))
        return {};
    return refillCall(draft, draft.dialect.typedCall("poisoned", draft.plan.buffers[buffer].type.scalar, {"1"}),
                      buffer);
}

void writeDoubts(Draft& draft, const Check& check, const std::string& got, const std::string& skipped) {
    if (!mayHaveDoubts(draft, check))
        return;
    const Dialect& dialect = draft.dialect;
    Named<std::string> rule{{"rel", dialect.number(*check.tolerance.rel)},
                            {"floor", dialect.number(check.rounding->floor)}};
    if (check.rounding->probe != Probe::Nothing) {
        const ScalarKind kind = draft.plan.buffers[check.buffer].type.scalar;
        const double gain = rounding::gainOf(kind) * rounding::epsilonOf(kind) / draft.checks.nudgeStep;
        rule.emplace_back("gain", dialect.number(gain));
    }
    Texts arguments{dialect.string(check.name), got, draft.expected.at(check.name), dialect.record("Rounding", rule)};
    if (!skipped.empty())
        arguments.push_back(skipped);
    draft.code.add(call("doubts.add", arguments));
    if (check.rounding->probe == Probe::DeviceValues)
        draft.code.add(call("doubts.probe", {dialect.string(check.name), got}));
}

void writeVerdict(Draft& draft) {
    Statements& code = draft.code;
    if (hasTrials(draft)) {
        code.add("return check");
        code.endFunction();
        code.paragraph("The first run, and the trials that its verdict needs");
        code.let("check", "run_steps(Trial())");
    }
    if (nudgesInputs(draft))
        code.add(
            call("explain_by_nudging", {"doubts", "check", draft.dialect.number(draft.checks.nudgeStep), "run_steps"}));
    if (hasDoubts(draft))
        code.add("doubts.reject(check)");
    if (triesOtherStarts(draft)) {
        Texts names;
        for (const std::size_t part : draft.checks.unfilledReads)
            names.push_back(draft.plan.buffers[part].name);
        code.add(call("try_other_starts", {"check", draft.dialect.string(joined(names, " or ")), "run_steps"}));
    }
    code.add("return check.verdict()");
}

} // namespace clwb::exporting
