#include "core/plan/plan.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/model/names.h"
#include "core/plan/loops.h"
#include "core/plan/plan_values.h"

#include <algorithm>

namespace clwb {
namespace {

/// A transfer that the file asks for must be one that the buffer's flags allow.
void checkHostAccess(const PlannedBuffer& buffer, Via via, bool writes, const std::string& pointer) {
    if (via == Via::Default || via == Via::Host || (writes ? buffer.flags.hostMayWrite() : buffer.flags.hostMayRead()))
        return;
    refuse(Code::IllegalFlags, pointer,
           formatted("{} is {}, which forbids a {}{}: change the flag, or do not ask for this transfer", buffer.name,
                     nameOf(buffer.flags.host), via == Via::Pinned ? "pinned transfer" : nameOf(via),
                     via != Via::Map ? ""
                     : writes        ? " for writing"
                                     : " for reading"));
}

/// A struct's own fill is that of each field which has none.
void planFields(Plan& plan, const BufferSpec& spec, std::size_t root) {
    const auto nameOfField = [&](std::size_t field) { return plan.buffers[field].name.substr(spec.name.size() + 1); };
    std::vector<std::string> names;
    std::ranges::transform(plan.fieldsOf(root), std::back_inserter(names), nameOfField);
    const std::string pointer = plan.buffers[root].pointer;
    for (const auto& given : spec.fields)
        if (std::ranges::count(names, given.first) == 0)
            refuse(pointerTo(pointer + "/fields", given.first),
                   formatted("{} has no field {}: {}", spec.record, inQuotes(given.first),
                             choiceHint(given.first, names)));
    if (!names.empty() && spec.expect.kind != Values::Kind::None)
        refuse(pointer + "/expect", formatted("{} holds structs: give its fields their expectations", spec.name));
    for (const std::size_t index : plan.fieldsOf(root)) {
        PlannedBuffer& field = plan.buffers[index];
        const FieldSpec* given = findNamed(spec.fields, nameOfField(index));
        const bool hasOwnFill = given && given->fill.kind != Values::Kind::None;
        field.fill = planValues(plan, hasOwnFill ? given->fill : spec.fill, ValueUse::Fill, field, field.name,
                                (hasOwnFill ? field.pointer : pointer) + "/fill");
        if (given)
            field.expect = planExpectation(plan, given->expect, given->tolerance, field, field.name, field.pointer);
    }
}

void planContents(Plan& plan, const Experiment& experiment) {
    for (std::size_t i = 0; i < experiment.buffers.size(); ++i) {
        const BufferSpec& spec = experiment.buffers[i];
        PlannedBuffer& buffer = plan.buffers[i];
        checkHostAccess(buffer, spec.upload, true, buffer.pointer + "/upload");
        checkHostAccess(buffer, spec.download, false, buffer.pointer + "/download");
        planFields(plan, spec, i);
        if (!plan.fieldsOf(i).empty())
            continue;
        buffer.fill = planValues(plan, spec.fill, ValueUse::Fill, buffer, spec.name, buffer.pointer + "/fill");
        buffer.expect = planExpectation(plan, spec.expect, spec.tolerance, buffer, spec.name, buffer.pointer);
    }
}

void planLaunch(PlannedStep& step, const Scope& scope) {
    const StepSpec& spec = step.spec;
    if (spec.global.empty() || spec.global.size() > 3)
        refuse(Code::BadWorkSize, step.pointer + "/global",
               formatted("{} has {} global sizes: give one to three, such as N", step.label, spec.global.size()));
    const auto sizes = [&](const std::vector<Expr>& texts, const char* key, const char* noun, std::uint64_t least) {
        const std::string at = pointerTo(step.pointer, key);
        if (!texts.empty() && texts.size() != spec.global.size())
            refuse(Code::BadWorkSize, at,
                   formatted("{} has {} but {}: give one for each dimension", step.label,
                             counted(spec.global.size(), "global size"), counted(texts.size(), noun)));
        std::vector<std::uint64_t> values;
        for (const Expr& text : texts)
            values.push_back(
                scope.size(text, at, formatted("the {} of {}", noun, spec.target), least, Code::BadWorkSize));
        return values;
    };
    step.global = sizes(spec.global, "global", "global size", 1);
    step.local = sizes(spec.local, "local", "local size", 1);
    step.offset = sizes(spec.offset, "offset", "offset", 0);
    if (!spec.bytes.empty())
        step.bytes = scope.size(spec.bytes, step.pointer + "/bytes", "the bytes of " + spec.target, 0);
    if (!spec.flops.empty())
        step.flops =
            static_cast<double>(scope.size(spec.flops, step.pointer + "/flops", "the flops of " + spec.target, 0));
}

void checkNewName(const Plan& plan, const PlannedStep& step) {
    const std::string& name = step.spec.as;
    checkName(name, step.pointer + "/as");
    if (plan.findBuffer(name) || plan.scope.values.contains(name) ||
        std::ranges::any_of(plan.steps, [&](const PlannedStep& earlier) { return earlier.spec.as == name; }))
        refuse(step.pointer + "/as",
               formatted("{} already names a buffer, a snapshot or a param: choose another", name));
}

void addCloneOrAlias(Plan& plan, PlannedStep& step) {
    const PlannedBuffer& source = plan.buffers[step.buffer];
    const bool isAlias = step.spec.kind == StepKind::Alias;
    step.destination = plan.buffers.size();
    PlannedBuffer buffer{.name = step.spec.as,
                         .pointer = step.pointer,
                         .origin = isAlias ? PlannedBuffer::Origin::Alias : PlannedBuffer::Origin::Clone,
                         .source = step.buffer,
                         .root = isAlias ? source.root : step.destination,
                         .firstElement = isAlias ? source.firstElement : 0,
                         .type = source.type,
                         .count = source.count,
                         .image = source.image,
                         .flags = isAlias ? source.flags : MemoryFlags{},
                         .reinterpret = source.reinterpret,
                         .shape = source.shape,
                         .record = source.record};
    buffer.expect = planExpectation(plan, step.spec.expect, step.spec.tolerance, buffer, buffer.name, step.pointer);
    plan.buffers.push_back(std::move(buffer));
}

void planCopy(const Plan& plan, PlannedStep& step) {
    const std::string at = step.pointer + "/to";
    step.destination = plan.requireBuffer(step.spec.to, at);
    const PlannedBuffer &from = plan.buffers[step.buffer], &to = plan.buffers[step.destination];
    if (from.sizeBytes() != to.sizeBytes())
        refuse(at, formatted("{} has {} and {} has {}: a copy needs equal sizes, so copy a sub-buffer of the larger",
                             from.name, counted(from.sizeBytes(), "byte"), to.name, grouped(to.sizeBytes())));
    if (from.type.scalar != to.type.scalar && !from.reinterpret && !to.reinterpret)
        refuse(at, formatted("{} holds {} and {} holds {}, and a copy does not convert: make the types agree, or set "
                             "reinterpret",
                             from.name, from.type.name(), to.name, to.type.name()));
    if (from.image && to.image && from.image != to.image)
        refuse(at, formatted("the images {} and {} differ in shape or format: make them agree", from.name, to.name));
    if (overlap(from, to))
        refuse(Code::OverlappingSubBuffers, at,
               formatted("{} and {} overlap, and OpenCL cannot copy between them: use regions that do not", from.name,
                         to.name));
}

void planBufferStep(Plan& plan, PlannedStep& step) {
    const StepSpec& spec = step.spec;
    step.buffer = plan.requireBuffer(spec.target, pointerTo(step.pointer, nameOf(spec.kind)));
    const PlannedBuffer& buffer = plan.buffers[step.buffer];
    const std::string via = step.pointer + "/via";
    if (hasKey(spec.kind, "as"))
        checkNewName(plan, step);
    switch (spec.kind) {
    case StepKind::HostEdit:
        checkHostAccess(buffer, step.via, true, via);
        checkHostAccess(buffer, step.via, false, via);
        step.value =
            planValues(plan, Values::of(spec.value), ValueUse::HostEdit, buffer, buffer.name, step.pointer + "/value");
        break;
    case StepKind::Snapshot:
        checkHostAccess(buffer, spec.via, false, via); // without a `via`, the tool may use a staging copy
        step.expect = planExpectation(plan, spec.expect, spec.tolerance, buffer, spec.as, step.pointer);
        break;
    case StepKind::Upload:
    case StepKind::Download:
        checkHostAccess(buffer, step.via, spec.kind == StepKind::Upload, via);
        break;
    case StepKind::Copy:
        planCopy(plan, step);
        break;
    default:
        addCloneOrAlias(plan, step);
    }
}

/// A step is named by its id, or else by its index from 0. Within a loop, its latest pass is meant.
std::size_t earlierStep(const Plan& plan, const std::string& id, const std::string& pointer) {
    for (const bool byIndex : {false, true})
        for (std::size_t i = plan.steps.size(); i-- > 0 && !id.empty();)
            if ((byIndex ? std::to_string(plan.steps[i].authored) : plan.steps[i].spec.id) == id)
                return i;
    std::set<std::string> ids;
    for (const PlannedStep& step : plan.steps)
        ids.insert(step.spec.id.empty() ? std::to_string(step.authored) : step.spec.id);
    refuse(pointer,
           formatted("no earlier step has the id {}: {}", inQuotes(id), choiceHint(id, {ids.begin(), ids.end()})));
}

PlannedStep planStep(Plan& plan, const Experiment& experiment, const UnrolledStep& unrolled) {
    const std::size_t index = unrolled.index, queues = experiment.queues.size();
    const StepSpec spec = withNames(experiment.steps[index], unrolled.names);
    PlannedStep step{.spec = spec,
                     .pointer = pointerOfStep(experiment.steps, index),
                     .label = formatted("step {} ({} {})", index, nameOf(spec.kind), spec.target),
                     .authored = index,
                     .names = unrolled.names,
                     .via = spec.via == Via::Default ? waysOf(spec.kind).front() : spec.via,
                     .knownBuffers = plan.buffers.size()};
    if (spec.queue >= queues)
        refuse(step.pointer + "/queue",
               formatted("{} is on queue {}, and the last queue is {}: add a queue or choose another", step.label,
                         spec.queue, queues - 1));
    if (!spec.id.empty() && std::ranges::count(experiment.steps, spec.id, &StepSpec::id) > 1 &&
        std::ranges::find(experiment.steps, spec.id, &StepSpec::id) !=
            experiment.steps.begin() + static_cast<std::ptrdiff_t>(index))
        refuse(step.pointer + "/id", formatted("two steps have the id {}: change one", inQuotes(spec.id)));
    if (spec.after) {
        step.after.emplace();
        for (const std::string& id : *spec.after)
            step.after->push_back(earlierStep(plan, id, step.pointer + "/after"));
    }
    if (spec.kind == StepKind::Launch)
        planLaunch(step, plan.scope);
    else
        planBufferStep(plan, step);
    return step;
}

} // namespace

Plan makePlan(const Experiment& experiment, const Target& target) {
    Plan plan = planLayout(experiment, target);
    planContents(plan, experiment);
    for (const UnrolledStep& step : unrollLoops(experiment, plan))
        plan.steps.push_back(planStep(plan, experiment, step));
    return plan;
}

} // namespace clwb
