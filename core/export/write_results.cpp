#include "core/base/format.h"
#include "core/base/text.h"
#include "core/export/draft.h"

#include <algorithm>
#include <string>
#include <vector>

namespace clwb::exporting {
namespace {

using Origin = PlannedBuffer::Origin;

bool isResult(const Draft& draft, std::size_t index) {
    const PlannedBuffer& buffer = draft.plan.buffers[index];
    if (draft.expected.contains(buffer.name) || buffer.download != Via::Default || buffer.origin == Origin::Clone ||
        buffer.origin == Origin::Alias)
        return true;
    const auto isExpected = [&](std::size_t field) { return draft.expected.contains(draft.plan.buffers[field].name); };
    return buffer.origin == Origin::Field
               ? isResult(draft, buffer.root)
               : std::ranges::any_of(draft.plan.fieldsOf(index), isExpected) ||
                     (buffer.ownsMemory() && draft.schedule.writes(draft.plan, draft.plan.holderOf(index), false));
}

void download(Draft& draft, std::size_t index) {
    const PlannedBuffer &buffer = draft.plan.buffers[index], &holder = draft.plan.buffers[draft.plan.holderOf(index)];
    const std::string result = draft.names.of(buffer.name, "result"),
                      empty = call("empty_like", {draft.hostOf(buffer)});
    draft.code.let(result, holder.download == Via::Pinned ? call("pinned_copy", {draft.queues[0], empty}) : empty);
    draft.code.add(draft.transfer(holder, false, holder.download, {draft.queues[0], draft.handleOf(buffer), result}) +
                   ".wait()");
}

std::string toleranceText(const Dialect& dialect, const Tolerance& tolerance) {
    Texts parts;
    const auto add = [&](const std::string& key, const auto& value) {
        if (value)
            parts.push_back(dialect.pick("." + key + " = ", key + "=") + dialect.number(*value));
    };
    add("abs", tolerance.abs);
    add("rel", tolerance.rel);
    add("ulp", tolerance.ulp);
    return dialect.pick("Tolerance" + dialect.list(parts), call("Tolerance", parts));
}

void judge(Draft& draft, const Outcome& outcome) {
    const Dialect& dialect = draft.dialect;
    const PlannedBuffer& holder = draft.plan.buffers[outcome.holder];
    const bool isPadded = holder.origin != Origin::Field && holder.type.storedLanes() != holder.type.lanes;
    const std::string got = isPadded ? call("unpadded", {outcome.got}) : outcome.got;
    if (outcome.undefined || !draft.expected.contains(outcome.name))
        return draft.code.add(call("show", {dialect.string(outcome.name), got}),
                              outcome.undefined ? "undefined, after a direct edit of a USE_HOST_PTR array" : "");
    const std::string want = draft.expected[outcome.name];
    Texts arguments{dialect.string(outcome.name), got, want, toleranceText(dialect, outcome.expectation->tolerance)};
    if (draft.skipped.contains(outcome.name))
        arguments.push_back(draft.skipped[outcome.name]);
    else if (outcome.expectation->values.kind == PlannedValues::Kind::File && !draft.plan.isFilled(outcome.holder) &&
             holder.type.scalar >= ScalarKind::Int) // saved results have poison wherever their run wrote nothing
        arguments.push_back(call("both_poison", {got, want}));
    else if (outcome.expectation->tolerance == Tolerance{})
        arguments.pop_back();
    draft.code.add(call("check.compare", arguments));
}

} // namespace

void writeResults(Draft& draft) {
    const Plan& plan = draft.plan;
    draft.code.paragraph("Results");
    for (const std::string& queue : draft.queues)
        draft.code.add(queue + ".finish()");
    std::vector<Outcome> outcomes;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (!isResult(draft, i))
            continue;
        const bool isField = buffer.origin == Origin::Field;
        const std::string result = draft.names.of(isField ? plan.buffers[buffer.root].name : buffer.name, "result");
        if (!isField)
            download(draft, i);
        if (isField || buffer.expect.values || plan.fieldsOf(buffer.root).empty())
            outcomes.push_back(
                {buffer.name, plan.holderOf(i),
                 isField ? draft.dialect.typedCall("get_field", buffer.type.scalar, {result, draft.placeOf(buffer)})
                         : result,
                 &buffer.expect, draft.schedule.undefinedAtEnd[plan.holderOf(i)]});
    }
    outcomes.insert(outcomes.end(), draft.snapshots.begin(), draft.snapshots.end());
    for (const Outcome& outcome : outcomes)
        judge(draft, outcome);
    draft.code.add(formatted("return check.verdict({})", draft.hasGuards ? "guards.intact()" : ""));
}

} // namespace clwb::exporting
