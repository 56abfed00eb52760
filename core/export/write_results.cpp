#include "core/base/format.h"
#include "core/base/text.h"
#include "core/export/draft.h"
#include "core/export/write_trials.h"
#include "core/model/earlier_results.h"

#include <algorithm>
#include <string>
#include <vector>

namespace clwb::exporting {
namespace {

using Origin = PlannedBuffer::Origin;

void download(Draft& draft, std::size_t index) {
    const PlannedBuffer &buffer = draft.plan.buffers[index], &holder = draft.plan.buffers[draft.plan.holderOf(index)];
    const std::string result = draft.names.of(buffer.name, "result"),
                      empty = call("empty_like", {draft.hostOf(buffer)});
    draft.code.let(result, holder.download == Via::Pinned ? call("pinned_copy", {draft.queues[0], empty}) : empty);
    draft.code.add(draft.transfer(holder, false, holder.download, {draft.queues[0], draft.handleOf(buffer), result}) +
                   ".wait()");
}

std::string toleranceText(const Dialect& dialect, const Check& check, const std::string& want) {
    Named<std::string> members;
    const auto add = [&](const std::string& key, const auto& value) {
        if (value)
            members.emplace_back(key, dialect.number(*value));
    };
    if (check.rounding) // the most that rounding may explain
        members.emplace_back("abs", dialect.number(*check.tolerance.rel) + " * " + call("typical_size", {want}));
    add("abs", check.tolerance.abs);
    add("rel", check.tolerance.rel);
    add("ulp", check.tolerance.ulp);
    return dialect.record("Tolerance", members);
}

/// The expression for the scalars that the device gave.
std::string deviceValuesOf(Draft& draft, const Check& check) {
    const PlannedBuffer& buffer = draft.plan.buffers[check.buffer];
    if (buffer.origin == Origin::Field)
        return draft.dialect.typedCall(
            "get_field", buffer.type.scalar,
            {draft.names.of(draft.plan.buffers[buffer.root].name, "result"), draft.placeOf(buffer)});
    const std::string stored = check.snapshotStep ? draft.names.of(check.name) : draft.names.of(check.name, "result");
    return buffer.type.storedLanes() != buffer.type.lanes ? call("unpadded", {stored}) : stored;
}

/// The variable that marks the values of which nothing is expected; empty if there are none.
std::string declareGaps(Draft& draft, const Check& check, const std::string& got) {
    if (check.gaps == Check::Gaps::None)
        return {};
    if (check.gaps == Check::Gaps::LeftByReference)
        return draft.skipped.at(check.name);
    Texts arguments{got, draft.expected.at(check.name)};
    if (const std::string start = trialPoisonOf(draft, check.holder); !start.empty())
        arguments.push_back(start);
    const std::string variable = draft.names.of(check.name, "skipped");
    draft.code.let(variable, call("both_unwritten", arguments));
    return variable;
}

void judge(Draft& draft, const Check& check) {
    const Dialect& dialect = draft.dialect;
    const std::string got = deviceValuesOf(draft, check);
    const std::string notJudged = "the expectation of " + check.name + " was not judged, since ";
    if (check.undefined || check.source == Check::Source::None) {
        draft.code.add(call("show", {"check", dialect.string(check.name), got}),
                       check.undefined ? "undefined, after a direct edit of a USE_HOST_PTR array" : "");
        if (check.source != Check::Source::None)
            draft.require(dialect.pick("false", "False"), notJudged + "OpenCL leaves its values undefined");
        return;
    }
    const std::string want = draft.expected.at(check.name), skipped = declareGaps(draft, check, got);
    Texts arguments{dialect.string(check.name), got, want};
    if (check.tolerance != Tolerance{} || !skipped.empty())
        arguments.push_back(toleranceText(dialect, check, want));
    if (!skipped.empty())
        arguments.push_back(skipped);
    if (check.gaps == Check::Gaps::LeftByEarlierRun && !check.expected.file.starts_with(earlierResultsPrefix))
        draft.require(call("check.compare", arguments) + " > 0", notJudged + "none of its values was ever written");
    else
        draft.code.add(call("check.compare", arguments));
    writeDoubts(draft, check, got, skipped);
}

} // namespace

void writeResults(Draft& draft) {
    const Plan& plan = draft.plan;
    draft.code.paragraph("Results");
    for (const std::string& queue : draft.queues)
        draft.code.add(queue + ".finish()");
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        if (draft.checks.memory[i].isReadBack && plan.buffers[i].origin != Origin::Field)
            download(draft, i);
    for (const Check& check : draft.checks.checks)
        judge(draft, check);
    if (hasRacingSteps(draft))
        draft.require(draft.dialect.pick("false", "False"), "the values match, but steps race, so that is luck");
    if (draft.hasGuards)
        draft.code.add("guards.inspect(check)");
}

} // namespace clwb::exporting
