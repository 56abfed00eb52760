#include "core/engine/kept_buffers.h"

#include "core/base/format.h"
#include "core/engine/input_cache.h"
#include "core/engine/transfers.h"
#include "core/opencl/api.h"

#include <algorithm>

namespace clwb {
namespace {

/// Whether the steps may change the root, or a run reads it back.
bool holdsResults(const Setup& setup, std::size_t root) {
    for (std::size_t i = 0; i < setup.plan.buffers.size(); ++i)
        if (setup.checks.memory[i].isReadBack && setup.plan.buffers[setup.plan.holderOf(i)].root == root)
            return true;
    return setup.checks.memory[root].isExposed || setup.schedule.writes(setup.plan, root, false);
}

std::string toleranceKey(const Tolerance& tolerance) {
    return formatted(" {} {} {}", tolerance.abs.value_or(-1), tolerance.rel.value_or(-1),
                     tolerance.ulp.value_or(UINT64_MAX));
}

} // namespace

bool KeptBuffers::suits(const Setup& setup) {
    // Below this size, the transfers take no longer than building the kernel that would spare them.
    constexpr std::uint64_t leastBytes = std::uint64_t{32} << 20;
    const Plan& plan = setup.plan;
    if (setup.devices.size() != 1 || setup.isSimulated || !std::ranges::all_of(plan.steps, &PlannedStep::launch))
        return false;
    std::uint64_t bytes = 0, withCopies = 0;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (buffer.image() || buffer.svm != Svm::None || misalignment(plan, buffer) ||
            setup.needsHostArray(buffer.root))
            return false;
        bytes += buffer.ownsMemory() ? setup.bytesWithGuard(i) : 0;
        withCopies += buffer.ownsMemory() ? setup.bytesWithGuard(i) * (holdsResults(setup, i) ? 2 : 1) : 0;
    }
    // The debugger, a profile or a sweep must still find room for buffers of its own.
    return bytes >= leastBytes && withCopies <= setup.devices.front().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 3;
}

std::string KeptBuffers::keyOf(const Setup& setup, const std::vector<DataFile>& files, const ReferenceText& reference) {
    const Plan& plan = setup.plan;
    std::string key = formatted("{}", static_cast<const void*>(setup.context.handle()()));
    for (const QueueReport& queue : setup.queues)
        key += formatted(" {} {}", queue.outOfOrder, queue.profiling);
    std::vector<std::string> fillKeys;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        const MemoryCheck& memory = setup.checks.memory[i];
        key += formatted("\n{} {} {} {} {} {} {} {} {} {} {} {} {}", buffer.name, buffer.type.name(), buffer.root,
                         buffer.firstElement, buffer.count, joined(buffer.flags.names()), nameOf(buffer.upload),
                         nameOf(buffer.download), plan.holderOf(i), memory.isReadBack, memory.isExposed,
                         setup.schedule.writes(plan, i, false), buffer.ownsMemory() && setup.isPureOutput(i));
        for (const std::uint64_t length : buffer.shape)
            key += formatted(" {} ×", length);
        key += fillKeys.emplace_back(fillKey(setup, i, files));
    }
    for (const Check& check : setup.checks.checks)
        key += formatted("\n{} {} {} {} {} {} {} {} {} {}", check.name, check.buffer, check.holder,
                         check.startsAsPoison, check.rounding ? static_cast<int>(check.rounding->probe) : -1,
                         static_cast<int>(check.source), static_cast<int>(check.gaps), check.undefined,
                         check.expected.reading.isCaptured, check.rounding ? check.rounding->floor : -1) +
               toleranceKey(check.tolerance) + valuesKey(plan, check.expected, plan.buffers[check.buffer], files);
    return setup.reference ? key + setup.reference->key(plan, setup.schedule, fillKeys, reference) : key;
}

KeptBuffers::KeptBuffers(const Setup& setup, const HostData& data, const Execution& execution, Builder& builder,
                         const ProgressSink& progress)
    : m_setup(setup), m_data(data), m_execution(execution), m_fingerprints(builder, progress) {
    progress({"keeping the buffers on the device"});
    for (std::size_t root = 0; root < setup.plan.buffers.size(); ++root) {
        const Memory& memory = execution.memories()[root];
        if (!setup.plan.buffers[root].ownsMemory())
            continue;
        if (!holdsResults(setup, root)) {
            m_constantRoots[root] = m_fingerprints.of(memory);
            continue;
        }
        const Memory& copy = m_initialCopies[root] =
            Memory::buffer(setup.context, "the copy of " + memory.name, {}, memory.sizeBytes, nullptr);
        execution.queues()[0].copy(Region::all(memory), Region::all(copy)).wait(copy.name);
    }
}

std::uint64_t KeptBuffers::deviceBytes() const {
    std::uint64_t bytes = 0;
    for (const auto& entry : m_initialCopies)
        bytes += 2 * entry.second.sizeBytes;
    for (const auto& entry : m_constantRoots)
        bytes += m_execution.memories()[entry.first].sizeBytes;
    return bytes;
}

bool KeptBuffers::restore(std::size_t root) const {
    const auto copy = m_initialCopies.find(root);
    if (copy != m_initialCopies.end())
        m_execution.queues()[0]
            .copy(Region::all(copy->second), Region::all(m_execution.memories()[root]))
            .wait(copy->second.name);
    return copy != m_initialCopies.end();
}

/// A root that no step should write is checked all the same: a kernel can cast const away, and a trial changes inputs.
std::vector<std::string> KeptBuffers::restoreAll() {
    std::vector<std::string> names;
    for (std::size_t root = 0; root < m_setup.plan.buffers.size(); ++root) {
        const Memory& memory = m_execution.memories()[root];
        if (!m_setup.plan.buffers[root].ownsMemory())
            continue;
        if (restore(root) || m_fingerprints.of(memory) == m_constantRoots.at(root))
            names.push_back(memory.name);
        else
            putUntimed(m_setup.context, m_execution.queues()[0], Region::all(memory),
                       m_data.initialArray(root).withGuard().data);
    }
    return names;
}

std::vector<std::uint64_t> KeptBuffers::fingerprintResults() {
    std::vector<std::uint64_t> fingerprints;
    for (const auto& entry : m_initialCopies)
        fingerprints.push_back(m_fingerprints.of(m_execution.memories()[entry.first]));
    return fingerprints;
}

const Judgement* KeptBuffers::recognizeResults() {
    // Other results are downloaded into the arrays that the earlier judgement refers to.
    if (const std::vector<std::uint64_t> now = fingerprintResults(); std::exchange(m_seen, now) != now)
        m_passed.reset();
    return m_passed ? &*m_passed : nullptr;
}

void KeptBuffers::rememberResults(const Judgement& judgement) {
    m_passed = judgement;
}

bool KeptBuffers::resultsIgnorePoison(Execution& execution, const ProgressSink& progress) {
    const Plan& plan = m_setup.plan;
    const std::vector<std::size_t>& parts = m_setup.checks.unfilledReads;
    // A fill command would also write the other fields of a struct, and the fourth lane of a vector of three.
    if (parts.empty() || !std::ranges::all_of(parts, [&](std::size_t part) { return m_data.initial(part).isPacked(); }))
        return false;
    for (const TrialPoison trial : {TrialPoison::High, TrialPoison::Low, TrialPoison::Zero}) {
        for (const auto& entry : m_initialCopies)
            if (std::ranges::count(parts, entry.first) == 0) // the fill below replaces all its values
                restore(entry.first);
        for (const std::size_t part : parts) {
            std::uint64_t bits = 0;
            storeScalar(plan.buffers[part].type.scalar, m_setup.checks.trialStart(plan, part, trial),
                        reinterpret_cast<std::byte*>(&bits));
            m_execution.queues()[0]
                .fill(m_execution.valuesOf(part), &bits, sizeOf(plan.buffers[part].type.scalar))
                .wait(plan.buffers[part].name);
        }
        progress({stepsStage(plan) + " again, with other values in the buffers that have no fill"});
        execution.runAgain(progress);
        if (fingerprintResults() != m_seen)
            return false;
    }
    return true;
}

std::vector<std::string> KeptBuffers::namesOfResults() const {
    std::vector<std::string> names;
    for (const auto& entry : m_initialCopies)
        names.push_back(m_setup.plan.buffers[entry.first].name);
    return names;
}

} // namespace clwb
