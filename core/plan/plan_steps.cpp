#include "core/plan/plan_steps.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/model/names.h"
#include "core/plan/loops.h"
#include "core/plan/plan_values.h"
#include "core/plan/step_walk.h"

#include <algorithm>
#include <set>

namespace clwb {
namespace {

void planLaunch(PlannedStep& step, const LaunchStep& spec, const Scope& scope) {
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
                scope.size(text, at, formatted("the {} of {}", noun, spec.kernel), least, Code::BadWorkSize));
        return values;
    };
    step.global = sizes(spec.global, "global", "global size", 1);
    step.local = sizes(spec.local, "local", "local size", 1);
    step.offset = sizes(spec.offset, "offset", "offset", 0);
    for (const auto& counter : step.counters)
        if (step.countedOffset.empty() &&
            std::ranges::any_of(spec.offset, [&](const Expr& text) { return usesName(text, counter.first); }))
            for (const Expr& text : spec.offset)
                step.countedOffset.push_back(Expression::parse(text));
    if (!spec.bytes.empty())
        step.bytes = scope.size(spec.bytes, step.pointer + "/bytes", "the bytes of " + spec.kernel, 0);
    if (!spec.flops.empty())
        step.flops =
            static_cast<double>(scope.size(spec.flops, step.pointer + "/flops", "the flops of " + spec.kernel, 0));
}

void addCloneOrAlias(Plan& plan, PlannedStep& step, const StepResult& result, bool isAlias) {
    const PlannedBuffer& source = plan.buffers[step.buffer];
    step.destination = plan.buffers.size();
    PlannedBuffer buffer{.name = result.name,
                         .pointer = step.pointer,
                         .origin = isAlias ? PlannedBuffer::Origin::Alias : PlannedBuffer::Origin::Clone,
                         .source = step.buffer,
                         .root = isAlias ? source.root : step.destination,
                         .firstElement = isAlias ? source.firstElement : 0,
                         .type = source.type,
                         .count = source.count,
                         .storage = source.storage,
                         .flags = isAlias ? source.flags : MemoryFlags{},
                         .svm = source.svm,
                         .reinterpret = source.reinterpret,
                         .shape = source.shape,
                         .record = source.record};
    buffer.expect = planExpectation(plan, result.expect, result.tolerance, buffer, buffer.name, step.pointer);
    plan.buffers.push_back(std::move(buffer));
}

void checkCopy(const Plan& plan, const PlannedStep& step) {
    const std::string at = step.pointer + "/to";
    const PlannedBuffer &from = plan.buffers[step.buffer], &to = plan.buffers[step.destination];
    if (from.sizeBytes() != to.sizeBytes())
        refuse(at, formatted("{} has {} and {} has {}: a copy needs equal sizes, so copy a sub-buffer of the larger",
                             from.name, counted(from.sizeBytes(), "byte"), to.name, grouped(to.sizeBytes())));
    if (from.type.scalar != to.type.scalar && !from.reinterpret && !to.reinterpret)
        refuse(at, formatted("{} holds {} and {} holds {}, and a copy does not convert: make the types agree, or set "
                             "reinterpret",
                             from.name, from.type.name(), to.name, to.type.name()));
    if (from.image() && to.image() && from.storage != to.storage)
        refuse(at, formatted("the images {} and {} differ in shape or format: make them agree", from.name, to.name));
    if (overlap(from, to))
        refuse(Code::OverlappingSubBuffers, at,
               formatted("{} and {} overlap, and OpenCL cannot copy between them: use regions that do not", from.name,
                         to.name));
}

/// Checks what one step does, and notes which memory it touches.
class ActionPlanner {
public:
    ActionPlanner(Plan& plan, PlannedStep& step) : m_plan(plan), m_step(step) {}

    void operator()(const LaunchStep& launch) const {
        planLaunch(m_step, launch, scopeOf(m_plan, m_step));
        m_step.overwrites = false;
    }

    void operator()(const HostEditStep& edit) const {
        const PlannedBuffer& buffer = actOn(edit.buffer);
        const bool onHost = chooseWay(edit.via, edit.ways.front());
        checkHostAccess(buffer, m_step.via, true, at("via"));
        checkHostAccess(buffer, m_step.via, false, at("via"));
        m_step.value = planValues(m_plan, Values::of(edit.value), ValueUse::HostEdit, buffer, buffer.name, at("value"));
        m_step.accesses = {{m_step.buffer, onHost, true}};
        for (const std::size_t input : m_step.value.inputs)
            if (input != m_step.buffer)
                m_step.accesses.push_back({input, true, false});
        m_step.overwrites = false;
    }

    void operator()(const SnapshotStep& snapshot) const {
        const PlannedBuffer& buffer = actOn(snapshot.buffer);
        const StepResult& result = snapshot.result;
        checkNewName(result.name);
        const bool onHost = chooseWay(snapshot.via, snapshot.ways.front());
        checkHostAccess(buffer, snapshot.via, false, at("via")); // without a `via`, a staging copy may be used
        if (m_step.spec.depth == 0 && !snapshot.every.empty())
            refuse(at("every"),
                   formatted("{} is in no loop, so it is taken once: remove 'every', or move the step into a loop",
                             m_step.label));
        if (m_step.spec.depth > 0 && snapshot.every.empty())
            refuse(m_step.pointer,
                   formatted("each pass would make another {}: set 'every' to keep one in so many passes, or move this "
                             "step out of the loop",
                             result.name));
        if (m_step.spec.depth > 0) // planSnapshotsInLoop() does the rest, once all passes are known
            m_step.every =
                m_plan.scope.size(snapshot.every, at("every"), "the passes from one snapshot to the next", 1);
        else
            m_step.expect =
                planExpectation(m_plan, result.expect, result.tolerance, buffer, result.name, m_step.pointer);
        m_step.accesses = {{m_step.buffer, onHost, false}};
        m_step.blocksHost = onHost || m_step.via == Via::Map;
    }

    void operator()(const CopyStep& copy) const {
        actOn(copy.buffer);
        m_step.destination = m_plan.requireBuffer(copy.to, at("to"));
        checkCopy(m_plan, m_step);
        m_step.accesses = {{m_step.buffer, false, false}, {m_step.destination, false, true}};
    }

    void operator()(const CloneStep& clone) const {
        actOn(clone.buffer);
        checkNewName(clone.result.name);
        addCloneOrAlias(m_plan, m_step, clone.result, false);
        m_step.accesses = {{m_step.buffer, false, false}, {m_step.destination, false, true}};
    }

    void operator()(const AliasStep& alias) const {
        actOn(alias.buffer);
        checkNewName(alias.result.name);
        addCloneOrAlias(m_plan, m_step, alias.result, true);
        m_step.usesQueue = false;
    }

    void operator()(const UploadStep& upload) const {
        const PlannedBuffer& buffer = actOn(upload.buffer);
        chooseWay(upload.via, uploadWays.front());
        checkHostAccess(buffer, m_step.via, true, at("via"));
        m_step.accesses = {{m_step.buffer, true, false}, {m_step.buffer, false, true}};
    }

    void operator()(const DownloadStep& download) const {
        const PlannedBuffer& buffer = actOn(download.buffer);
        chooseWay(download.via, downloadWays.front());
        checkHostAccess(buffer, m_step.via, false, at("via"));
        m_step.accesses = {{m_step.buffer, false, false}, {m_step.buffer, true, true}};
        m_step.blocksHost = m_step.via == Via::Map;
    }

    void operator()(const RepeatStep&) const {} // loops are unrolled before their steps are planned

private:
    std::string at(std::string_view key) const { return pointerTo(m_step.pointer, key); }

    const PlannedBuffer& actOn(const std::string& name) const {
        m_step.buffer = m_plan.requireBuffer(name, at(m_step.spec.key()));
        return m_plan.buffers[m_step.buffer];
    }

    /// Returns whether the step works on the host's array alone.
    bool chooseWay(Via written, Via usual) const {
        m_step.via = written == Via::Default ? usual : written;
        const bool onHost = m_step.via == Via::Host;
        m_step.usesQueue = !onHost;
        m_step.blocksHost = onHost;
        return onHost;
    }

    void checkNewName(const std::string& name) const {
        checkName(name, at("as"));
        const auto hasName = [&](const PlannedStep& earlier) {
            return earlier.authored != m_step.authored && earlier.spec.resultName() == name;
        };
        if (m_plan.findBuffer(name) || m_plan.scope.values.contains(name) || std::ranges::any_of(m_plan.steps, hasName))
            refuse(at("as"), formatted("{} already names a buffer, a snapshot or a param: choose another", name));
    }

    Plan& m_plan;
    PlannedStep& m_step;
};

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
    const StepSpec spec = specOfPass(experiment.steps[index], unrolled);
    PlannedStep step{.spec = spec,
                     .pointer = pointerOfStep(experiment.steps, index),
                     .label = formatted("step {} ({} {})", index, spec.key(), spec.subject()),
                     .authored = index,
                     .names = unrolled.names,
                     .counters = unrolled.counters,
                     .times = unrolled.times,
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
    std::visit(ActionPlanner(plan, step), spec.action);
    return step;
}

/// An expression is written for one snapshot: `i` counts within it, and the counter is that of its pass. This gives
/// the expression for all of them in a row.
Expr overAllSnapshots(const Plan& plan, const PlannedStep& step, const Expr& text) {
    const std::uint64_t scalars = plan.buffers[step.buffer].scalars();
    return replaceNames(text, [&](const std::string& word) {
        if (word == "i")
            return formatted("(i % {})", scalars);
        if (!step.counters.contains(word))
            return word;
        if (step.spec.depth > 1)
            refuse(step.pointer + "/expect",
                   formatted("in nested loops, the expectation of {} cannot use the counter {}: expect a file, or pin "
                             "the values",
                             step.spec.resultName(), word));
        return formatted("((i / {} + 1) * {} - 1)", scalars, step.every);
    });
}

void planSnapshotsInLoop(Plan& plan, const Experiment& experiment, std::size_t authored) {
    const StepResult& result = *experiment.steps[authored].result();
    const std::string pointer = pointerOfStep(experiment.steps, authored);
    const std::uint64_t passes = passesOf(plan, authored);
    const auto first = std::ranges::find(plan.steps, authored, &PlannedStep::authored);
    if (passes == 0 || passes < first->every)
        refuse(pointer + "/every", formatted("{} would never be taken, since its step runs {}: lower 'every', or make "
                                             "more passes",
                                             result.name, counted(passes, "time")));
    first->snapshots = passes / first->every;
    if (const std::uint64_t bytes = plan.buffers[first->buffer].sizeBytes();
        Int128{bytes} * first->snapshots > limits::snapshotBytes)
        refuse(Code::TooLarge, pointer + "/every",
               formatted("{} of {} each are more than the limit of {}: raise 'every'",
                         counted(first->snapshots, "snapshot"), bytesText(bytes), bytesText(limits::snapshotBytes)));
    Values& expect = first->spec.result()->expect;
    if (expect.kind == Values::Kind::Expression)
        expect.expression = overAllSnapshots(plan, *first, expect.expression);
    first->expect =
        planExpectation(plan, expect, result.tolerance, plan.resultOfSnapshot(*first), result.name, pointer);
    for (PlannedStep& step : plan.steps)
        if (step.authored == authored)
            step.snapshots = first->snapshots;
}

std::vector<std::string> idleLoopsOf(const Plan& plan, const std::vector<StepSpec>& steps) {
    std::vector<std::string> pointers;
    for (std::size_t i = 0; i < steps.size();) {
        const std::size_t end = endOfStep(steps, i);
        const bool isIdle = end > i + 1 && std::ranges::none_of(plan.steps, [&](const PlannedStep& step) {
                                return step.authored > i && step.authored < end;
                            });
        if (isIdle)
            pointers.push_back(pointerOfStep(steps, i));
        i = isIdle ? end : i + 1;
    }
    return pointers;
}

} // namespace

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

void planSteps(Plan& plan, const Experiment& experiment) {
    for (const UnrolledStep& step : unrollLoops(experiment, plan))
        plan.steps.push_back(planStep(plan, experiment, step));
    for (std::size_t i = 0; i < experiment.steps.size(); ++i)
        if (experiment.steps[i].depth > 0 && experiment.steps[i].as<SnapshotStep>())
            planSnapshotsInLoop(plan, experiment, i);
    plan.idleLoops = idleLoopsOf(plan, experiment.steps);
}

} // namespace clwb
