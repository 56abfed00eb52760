#include "core/base/format.h"
#include "core/base/text.h"
#include "core/export/draft.h"
#include "core/export/write_trials.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace clwb::exporting {
namespace {

using Origin = PlannedBuffer::Origin;

/// What the experiment says of a buffer or a field.
FieldSpec specOf(const Draft& draft, const PlannedBuffer& buffer) {
    const Experiment& experiment = draft.job.experiment;
    if (buffer.origin == Origin::Clone || buffer.origin == Origin::Alias)
        return {.expect = std::ranges::find(experiment.steps, buffer.name, &StepSpec::resultName)->result()->expect};
    const bool isField = buffer.origin == Origin::Field;
    const BufferSpec& spec = *experiment.findBuffer(isField ? draft.plan.buffers[buffer.root].name : buffer.name);
    const FieldSpec* field =
        isField ? findNamed(spec.as<StructArraySpec>()->fields, buffer.name.substr(spec.name.size() + 1)) : nullptr;
    return {field && field->fill.kind != Values::Kind::None ? field->fill : spec.fill,
            field && field->expect.kind != Values::Kind::None ? field->expect : spec.expect};
}

std::string partOf(Draft& draft, const std::string& whole, const PlannedBuffer& buffer) {
    if (buffer.origin == Origin::Field)
        return draft.dialect.typedCall("get_field", buffer.type.scalar, {whole, draft.placeOf(buffer)});
    if (buffer.ownsMemory())
        return whole;
    return call("part_of", {whole, draft.firstOf(buffer, buffer.type.lanes), draft.countOf(buffer, buffer.type.lanes)});
}

void writeFills(Draft& draft) {
    const Plan& plan = draft.plan;
    const auto fill = [&](std::size_t part) {
        const PlannedBuffer& buffer = plan.buffers[part];
        draft.code.let(draft.valuesOf(buffer), draft.array(buffer.fill, specOf(draft, buffer).fill, buffer, {}));
        writeNudge(draft, part);
        draft.storeIfField(buffer);
    };
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (buffer.ownsMemory() && plan.fieldsOf(i).empty()) {
            fill(i);
        } else if (buffer.ownsMemory()) {
            draft.code.comment(
                formatted("The bytes of {}, with each {} laid out as on the device.", buffer.name, buffer.record));
            if (buffer.fill)
                fill(i);
            else
                draft.code.let(draft.valuesOf(buffer),
                               draft.dialect.typedCall("filled", ScalarKind::UChar,
                                                       {draft.countOf(buffer, buffer.type.lanes), "0"}));
            for (const std::size_t field : plan.fieldsOf(i))
                fill(field);
        }
    }
    for (const PlannedBuffer& buffer : plan.buffers)
        if (buffer.origin == Origin::SubBuffer || buffer.origin == Origin::Alias)
            draft.code.let(draft.valuesOf(buffer), partOf(draft, draft.valuesOf(plan.buffers[buffer.root]), buffer));
}

void writeExpectation(Draft& draft, const Check& check) {
    const PlannedValues& planned = check.expected;
    const PlannedBuffer target = check.layout(draft.plan);
    const std::string& name = check.name;
    const Values written =
        check.snapshotStep ? draft.plan.steps[*check.snapshotStep].spec.result()->expect : specOf(draft, target).expect;
    for (const std::size_t input : planned.inputs)
        if (!draft.plan.isFilled(input))
            refuseExport(planned.pointer, formatted("{0}, which reads {1}, and {1} has no fill: give it one",
                                                    planned.what, draft.plan.buffers[input].name));
    const auto initial = [&](const std::string& array) {
        return Term{draft.valuesOf(draft.buffer(array)), draft.buffer(array).type.scalar};
    };
    draft.expected[name] = draft.names.of(name, "expected");
    draft.code.let(draft.expected[name], draft.array(planned, written, target, initial));
}

/// The value of a reference's parameter that is no buffer.
std::string referenceValue(Draft& draft, const std::string& name) {
    const Dialect& dialect = draft.dialect;
    const Argument* given = launchArgument(draft.plan, name);
    if (given && given->kind == Argument::Kind::Fields)
        return draft.structValue(structArgument(draft.schedule, name)->parameter, *given) + dialect.pick(".data()", "");
    return draft.sizes.of(draft.plan.scope.values.contains(name) ? name : given->text).text;
}

/// Calls the reference on copies, and gives those of what it may write by their root.
std::map<std::size_t, std::string> callReference(Draft& draft, bool invertsPoison) {
    const Plan& plan = draft.plan;
    std::map<std::size_t, std::string> copies;
    const auto copy = [&](const PlannedBuffer& whole, const char* how) {
        if (!copies.contains(whole.root))
            draft.code.let(copies[whole.root] = draft.names.of(whole.name, invertsPoison ? "again" : "reference"),
                           call(how, {draft.valuesOf(whole)}));
    };
    for (const std::size_t index :
         invertsPoison ? unfilledReferenceArguments(plan, *draft.reference) : std::vector<std::size_t>()) {
        const PlannedBuffer& part = plan.buffers[index];
        copy(plan.buffers[part.root], part.origin == Origin::Field ? "copy_of" : "inverted");
        if (part.origin == Origin::Field)
            draft.code.add(
                call("set_field", {copies[part.root], draft.placeOf(part), call("inverted", {draft.valuesOf(part)})}));
    }
    for (const std::size_t output : referenceOutputs(plan, *draft.reference))
        copy(plan.buffers[plan.buffers[output].root], "copy_of");
    Texts arguments;
    for (const ReferenceParameter& parameter : draft.reference->parameters) {
        const PlannedBuffer* buffer = parameter.buffer ? &plan.buffers[*parameter.buffer] : nullptr;
        arguments.push_back(!buffer ? referenceValue(draft, parameter.name)
                                    : (copies.contains(buffer->root) ? partOf(draft, copies[buffer->root], *buffer)
                                                                     : call("copy_of", {draft.valuesOf(*buffer)})) +
                                          draft.dialect.pick(".data()", ""));
    }
    draft.code.add(call("call_reference", arguments));
    return copies;
}

void writeReference(Draft& draft) {
    const Plan& plan = draft.plan;
    draft.folder.addReference(*draft.reference, plan, draft.schedule);
    std::vector<std::size_t> outputs = referenceOutputs(plan, *draft.reference);
    draft.code.paragraph("The reference computes the expected results on copies of the fills");
    const auto copies = callReference(draft, false);
    std::erase_if(outputs, [&](std::size_t output) { return bool(plan.buffers[output].expect.values); });
    for (const std::size_t output : outputs) {
        const PlannedBuffer& buffer = plan.buffers[output];
        draft.expected[buffer.name] = partOf(draft, copies.at(buffer.root), buffer);
    }
    if (!outputs.empty()) {
        Texts changes;
        for (const auto& [root, copy] : copies)
            changes.push_back(draft.dialect.pick("!", "not ") +
                              call("same_bits", {copy, draft.valuesOf(plan.buffers[root])}));
        draft.require(joined(changes, draft.dialect.pick(" || ", " or ")), "the reference writes nothing");
    }
    const std::vector<std::size_t> unfilled = unfilledReferenceArguments(plan, *draft.reference);
    if (outputs.empty() || unfilled.empty())
        return;
    draft.code.paragraph("A second run, on the poison's inverse, tells which values the reference leaves alone");
    const auto again = callReference(draft, true);
    const auto isFloat = [&](std::size_t part) { return isFloating(plan.buffers[part].type.scalar); };
    for (const std::size_t output : outputs) {
        const PlannedBuffer& buffer = plan.buffers[output];
        const Texts bothRuns{draft.expected[buffer.name], partOf(draft, again.at(buffer.root), buffer)};
        std::string isSound = call("ignores_poison", bothRuns);
        if (isFloat(output) && std::ranges::all_of(unfilled, isFloat)) // a float computed from a float's poison is NaN
            isSound = call("has_no_nan", {bothRuns[0]}) + draft.dialect.pick(" || ", " or ") + isSound;
        draft.code.add("check.reference_ignores_poison &= " + isSound);
        if (std::ranges::any_of(draft.checks.checks, [&](const Check& check) {
                return check.buffer == output && check.gaps == Check::Gaps::LeftByReference;
            })) {
            draft.skipped[buffer.name] = draft.names.of(buffer.name, "skipped");
            draft.code.let(draft.skipped[buffer.name], call("left_alone", bothRuns));
        }
    }
}

void keepPoisonUnexpected(Draft& draft) {
    Texts changes;
    std::set<std::size_t> holders;
    bool isOnePassEnough = true;
    for (auto check = draft.checks.checks.rbegin(); check != draft.checks.checks.rend(); ++check) {
        if (!check->needsUnexpectedPoison(draft.plan))
            continue;
        Texts arguments{draft.valuesOf(draft.plan.buffers[check->holder]), draft.expected.at(check->name)};
        if (check->tolerance.abs)
            arguments.push_back(draft.dialect.number(*check->tolerance.abs));
        // A changed value may still be within `abs`, or be what another check expects of the same memory.
        isOnePassEnough = changes.empty() && !check->tolerance.abs;
        changes.push_back(call("keep_unexpected", arguments));
        holders.insert(check->holder);
    }
    if (changes.empty())
        return;
    const std::string all = joined(changes, " + ");
    draft.code.add(isOnePassEnough ? all
                                   : call("until_unchanged",
                                          {draft.dialect.pick("[&] { return " + all + "; }", "lambda: " + all)}));
    for (const std::size_t holder : holders)
        draft.storeIfField(draft.plan.buffers[holder]);
}

} // namespace

void writeHostData(Draft& draft) {
    draft.code.paragraph("Initial values");
    writeFills(draft);
    draft.code.paragraph("Expected values, from the initial ones");
    draft.code.let("check", "Check()");
    for (const Check& check : draft.checks.checks)
        if (check.source == Check::Source::Written)
            writeExpectation(draft, check);
    if (draft.reference)
        writeReference(draft);
    writeExpectedProbes(draft);
    draft.code.paragraph("No output may start with the value that is expected of it");
    keepPoisonUnexpected(draft);
    writeRefills(draft);
}

} // namespace clwb::exporting
