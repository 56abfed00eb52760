#include "core/engine/watched_memory.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/engine/transfers.h"

#include <algorithm>

namespace clwb {
namespace {

[[noreturn]] void refuseIndex(const WatchedMemory& memory, std::uint64_t scalars) {
    refuse(Code::Usage, {},
           formatted("{} has {}, so there is none with the index {}", memory.name, counted(scalars, "value"),
                     grouped(*memory.scalar)));
}

} // namespace

StepVisit visitOf(const Plan& plan, const StepPass& at) {
    const std::uint64_t passes = passesOf(plan, at.step);
    if (at.pass >= passes)
        refuse(Code::Usage, {},
               passes == 0
                   ? formatted("step {} is a repeat, or does not exist: steps count from 0, and a repeat and each "
                               "step inside it have a number",
                               at.step)
                   : formatted("step {} has no pass {}: its passes go from 0 to {}", at.step, at.pass, passes - 1));
    StepWalk walk(plan);
    while (plan.steps[walk.here().step].authored != at.step || walk.here().pass != at.pass)
        walk.advance();
    return walk.here();
}

StepVisit visitOfLaunch(const Plan& plan, std::optional<std::size_t> step, std::uint64_t pass) {
    const auto first =
        std::ranges::find_if(plan.steps, [](const PlannedStep& each) { return each.launch() != nullptr; });
    if (first == plan.steps.end())
        refuse(Code::Usage, "/steps", "the experiment launches no kernel: add a launch");
    const StepVisit visit = visitOf(plan, {step.value_or(first->authored), pass});
    if (const PlannedStep& found = plan.steps[visit.step]; !found.launch())
        refuse(Code::Usage, found.pointer,
               formatted("{} is no launch; the first launch is {}", found.label, first->label));
    return visit;
}

Watch::Watch(const Setup& setup, WatchedMemory memory) : m_setup(setup) {
    const Plan& plan = setup.plan;
    m_end = chooseBuffer(memory);
    locateBytes(memory);
    // The host's array has what a host edit gave it, or what the device held at a download.
    if (m_isOnHost) {
        std::optional<StepVisit> last;
        for (StepWalk walk(plan); walk.here().position < m_end; walk.advance())
            if (isWrittenBy(walk.here().step, true))
                last = walk.here();
        const bool isDownload = last && plan.steps[last->step].spec.as<DownloadStep>();
        m_end = isDownload ? last->position : 0;
        m_lastOtherWriter = isDownload ? std::nullopt : last;
    }
    for (StepWalk walk(plan); walk.here().position < m_end; walk.advance()) {
        const StepVisit& visit = walk.here();
        if (!isWrittenBy(visit.step, false))
            continue;
        if (plan.steps[visit.step].launch()) {
            m_launches[visit.step] = visit.position;
        } else {
            m_launches.clear();
            m_lastOtherWriter = visit;
        }
    }
}

std::uint64_t Watch::chooseBuffer(WatchedMemory& memory) {
    const Plan& plan = m_setup.plan;
    const std::vector<Check>& checks = m_setup.checks.checks;
    const auto check = memory.before ? checks.end() : std::ranges::find(checks, memory.name, &Check::name);
    if (check != checks.end() && check->snapshotStep) {
        const PlannedStep& step = plan.steps[*check->snapshotStep];
        const std::uint64_t scalars = plan.buffers[step.buffer].scalars(),
                            snapshot = memory.scalar.value_or(0) / scalars;
        if (snapshot >= step.snapshots)
            refuseIndex(memory, scalars * step.snapshots);
        if (memory.scalar)
            *memory.scalar %= scalars;
        const StepVisit visit = visitOf(plan, {step.authored, step.every > 0 ? (snapshot + 1) * step.every - 1 : 0});
        m_buffer = plan.steps[visit.step].buffer;
        m_isOnHost = step.via == Via::Host;
        return visit.position;
    }
    if (check != checks.end()) {
        m_buffer = check->holder;
        return passesOfAllSteps(plan);
    }
    try {
        m_buffer = plan.requireBuffer(memory.name, {});
    } catch (Failure& failure) {
        failure.diagnostic.code = Code::Usage; // the experiment is not at fault
        throw;
    }
    if (memory.before)
        return visitOf(plan, *memory.before).position;
    m_buffer = plan.holderOf(m_buffer);
    return passesOfAllSteps(plan);
}

void Watch::locateBytes(const WatchedMemory& memory) {
    const PlannedBuffer& buffer = m_setup.plan.buffers[m_buffer];
    if (!memory.scalar) {
        m_offsetBytes = buffer.offsetBytes() + memory.offsetBytes;
        m_bytes = std::max<std::uint64_t>(1, memory.bytes);
        return;
    }
    if (const auto fields = m_setup.plan.fieldsOf(m_buffer); buffer.type.isRecord && !fields.empty())
        refuse(Code::Usage, {},
               formatted("{} holds structs: name one of their fields, such as {}", memory.name,
                         m_setup.plan.buffers[fields.front()].name));
    if (*memory.scalar >= buffer.scalars())
        refuseIndex(memory, buffer.scalars());
    const std::uint64_t element = *memory.scalar / buffer.type.lanes, lane = *memory.scalar % buffer.type.lanes;
    m_bytes = sizeOf(buffer.type.scalar);
    m_offsetBytes =
        lane * m_bytes + (buffer.origin == PlannedBuffer::Origin::Field
                              ? element * m_setup.plan.buffers[buffer.root].type.sizeBytes() + buffer.fieldOffsetBytes
                              : (buffer.firstElement + element) * buffer.type.sizeBytes());
}

bool Watch::reaches(const PlannedBuffer& buffer) const {
    const Plan& plan = m_setup.plan;
    if (buffer.root != plan.buffers[m_buffer].root)
        return false;
    if (buffer.origin == PlannedBuffer::Origin::Field)
        return m_offsetBytes % plan.buffers[buffer.root].type.sizeBytes() - buffer.fieldOffsetBytes <
               buffer.type.sizeBytes();
    return buffer.offsetBytes() < m_offsetBytes + m_bytes && m_offsetBytes < buffer.offsetBytes() + buffer.sizeBytes();
}

bool Watch::isWrittenBy(std::size_t step, bool onHost) const {
    return std::ranges::any_of(m_setup.schedule.steps[step].accesses, [&](const Access& access) {
        return access.writes && access.onHost == onHost && reaches(m_setup.plan.buffers[access.buffer]);
    });
}

std::vector<std::byte> Watch::read(const Execution& execution) const {
    const std::size_t root = m_setup.plan.buffers[m_buffer].root;
    Region region = execution.valuesOf(root);
    const std::uint64_t first = std::min(m_offsetBytes, region.sizeBytes),
                        count = std::min(m_bytes, region.sizeBytes - first);
    if (count == 0)
        return {};
    if (!m_setup.plan.buffers[root].image()) // which is read only as a whole
        region = {region.memory, first, count};
    std::vector<std::byte> bytes(region.sizeBytes);
    getUntimed(m_setup.context, execution.queues().front(), region, bytes.data());
    const auto begin = bytes.begin() + static_cast<std::ptrdiff_t>(first - region.offsetBytes);
    return {begin, begin + static_cast<std::ptrdiff_t>(count)};
}

bool Watch::differ(const std::vector<std::byte>& first, const std::vector<std::byte>& second) const {
    const ScalarKind kind = m_setup.plan.buffers[m_buffer].type.scalar;
    if (first == second || first.size() != sizeOf(kind))
        return first != second;
    return !PlainDifference{
        .kind = kind, .recorded = loadScalar(kind, first.data()), .plain = loadScalar(kind, second.data())}
                .isOfRoundingSize();
}

recording_layout::WatchedBytes Watch::seenFrom(const BoundArgument& argument) const {
    if (!argument.buffer || !reaches(m_setup.plan.buffers[*argument.buffer]))
        return {};
    const PlannedBuffer& buffer = m_setup.plan.buffers[*argument.buffer];
    if (buffer.image())
        return {static_cast<std::int64_t>(m_offsetBytes / buffer.type.sizeBytes()), 1};
    return {static_cast<std::int64_t>(m_offsetBytes - buffer.offsetBytes()), m_bytes};
}

} // namespace clwb
