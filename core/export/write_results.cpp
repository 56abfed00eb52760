#include "core/base/format.h"
#include "core/base/text.h"
#include "core/export/draft.h"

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

void judge(Draft& draft, const Check& check) {
    const Dialect& dialect = draft.dialect;
    const std::string got = deviceValuesOf(draft, check);
    if (check.undefined || check.source == Check::Source::None)
        return draft.code.add(call("show", {dialect.string(check.name), got}),
                              check.undefined ? "undefined, after a direct edit of a USE_HOST_PTR array" : "");
    const std::string want = draft.expected[check.name];
    Texts arguments{dialect.string(check.name), got, want, toleranceText(dialect, check.tolerance)};
    if (draft.skipped.contains(check.name))
        arguments.push_back(draft.skipped[check.name]);
    else if (check.gaps == Check::Gaps::LeftByEarlierRun)
        arguments.push_back(call("both_poison", {got, want}));
    else if (check.tolerance == Tolerance{})
        arguments.pop_back();
    draft.code.add(call("check.compare", arguments));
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
    draft.code.add(formatted("return check.verdict({})", draft.hasGuards ? "guards.intact()" : ""));
}

} // namespace clwb::exporting
