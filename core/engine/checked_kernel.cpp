#include "core/engine/checked_kernel.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/plan/simulation.h"

#include <algorithm>
#include <map>

namespace clwb {
namespace {

namespace layout = device_layout;

constexpr std::size_t hiddenParameters = 4;

[[noreturn]] void refuseToSanitize(std::string message, std::string pointer, std::string log = {}) {
    throw Failure(Status::Invalid, {.code = Code::NoSanitizer,
                                    .message = std::move(message),
                                    .pointer = std::move(pointer),
                                    .detail = std::move(log)});
}

/// What the user can do with a kernel for this purpose: "sanitize it".
const char* useOf(const InstrumentedKernel& kernel) {
    return kernel.purpose == Purpose::Sanitize ? "sanitize it" : "try it";
}

const char* otherWaysFor(const InstrumentedKernel& kernel) {
    return kernel.purpose == Purpose::Sanitize ? "another device, or --sanitize=oclgrind" : "another device";
}

/// A group that waits for another would never end if that one did not run.
bool mayWaitForOtherGroups(const InstrumentedKernel& kernel) {
    return std::ranges::any_of(kernel.sites,
                               [](const Site& site) { return site.reads && (site.isAtomic || site.isVolatile); });
}

/// The text is preprocessed already, so a define could only change the checks. Warnings would be about the checks too.
std::string optionsForChecks(const std::string& options, CheckedKernel::Mode mode) {
    std::vector<std::string> words = splitWords(options);
    std::erase_if(words, [](const std::string& word) {
        return word.starts_with("-D") || word.starts_with("-U") || word == "-Werror";
    });
    if (mode == CheckedKernel::Mode::ChecksAndTrace)
        words.emplace_back("-DCLWB_TRACE");
    return joined(words, " ");
}

Program buildWithChecks(Builder& builder, const InstrumentedKernel& kernel, const std::string& options,
                        CheckedKernel::Mode mode, const ProgressSink& progress) {
    const char* with = mode == CheckedKernel::Mode::Checks ? "with checks" : "with a trace";
    const Sources sources{.files = {{kernel.name, kernel.source}}, .options = optionsForChecks(options, mode)};
    const Build& build = builder.build(
        ProgramText(sources, {}), [&](const Progress&) { progress({formatted("building {} {}", kernel.name, with)}); },
        Builder::Signatures::Skip);
    if (!build.program.isBuilt())
        refuseToSanitize(formatted("{} builds, but the driver rejects it {}, which is no fault of the kernel: try {}",
                                   kernel.name, with, otherWaysFor(kernel)),
                         {}, build.program.log());
    return build.program;
}

Memory zeroedBuffer(const Context& context, std::string name, std::uint64_t sizeBytes) {
    std::vector<std::byte> zeros(sizeBytes);
    return Memory::buffer(context, std::move(name), {.pointer = HostPointer::Copy}, sizeBytes, zeros.data());
}

layout::ParameterSetup setupOf(const SanitizedLaunch& launch, const BoundArgument& argument, bool isForTrace) {
    if (argument.parameter.kind == ParameterKind::Sampler)
        return {argument.sampler.addressing == Addressing::None ? 0U : 1U};
    const std::uint64_t bytes = launch.checkedBytesOf(argument);
    if (!argument.buffer)
        return {bytes, bytes, argument.parameter.kind == ParameterKind::Local};
    const KernelAccess access = launch.setup.plan.buffers[*argument.buffer].flags.kernel;
    // A kernel may cast `const` away. A trace must not write there, since only what may change is restored after it.
    const bool isWritable = access != KernelAccess::ReadOnly && argument.parameter.kind != ParameterKind::Constant &&
                            (argument.writes || !isForTrace);
    return {access == KernelAccess::WriteOnly ? 0 : bytes, isWritable ? bytes : 0, launch.mayChange(argument)};
}

std::vector<std::uint64_t> setupWords(const SanitizedLaunch& launch, const TraceRequest* trace,
                                      const std::vector<std::uint64_t>& recorderSetup) {
    const TraceExtent extent = trace ? trace->extent : TraceExtent{};
    const layout::SetupHeader header{extent.eventsPerItem, trace ? trace->itemsPerGroup : 0, extent.groups.size(),
                                     !trace || mayWaitForOtherGroups(launch.kernel)};
    std::vector<std::uint64_t> words{header.eventsPerItem, header.itemsPerGroup, header.tracedGroups,
                                     header.otherGroupsRun};
    for (const BoundArgument& argument : launch.arguments()) {
        const layout::ParameterSetup parameter = setupOf(launch, argument, trace != nullptr);
        words.insert(words.end(), {parameter.readableBytes, parameter.writableBytes, parameter.isTraced});
    }
    words.insert(words.end(), extent.groups.begin(), extent.groups.end());
    words.insert(words.end(), recorderSetup.begin(), recorderSetup.end());
    return words;
}

} // namespace

bool mayWriteUntraced(const InstrumentedKernel& kernel) {
    return std::ranges::any_of(kernel.sites,
                               [](const Site& site) { return site.kind == SiteKind::Unchecked && site.writes; });
}

const InstrumentedKernel& instrumentedKernelOf(const PlannedStep& step, const std::vector<InstrumentedKernel>& kernels,
                                               Purpose purpose) {
    const auto found = std::ranges::find(kernels, step.spec.subject(), &InstrumentedKernel::name);
    if (found == kernels.end() || found->purpose != purpose)
        refuse(Code::NoSanitizer, step.pointer,
               formatted("{} came without its checks: install clwb and clworkbench together", step.spec.subject()));
    return *found;
}

bool CheckedLaunch::has(layout::FindingClass findingClass) const {
    return std::ranges::any_of(findings,
                               [&](const SiteFinding& finding) { return finding.lowest.findingClass == findingClass; });
}

bool CheckedLaunch::spoilsTrace() const {
    return has(layout::FindingClass::Memory) || has(layout::FindingClass::Split);
}

CheckedKernel::CheckedKernel(Builder& builder, const InstrumentedKernel& kernel, const std::string& options, Mode mode,
                             const ProgressSink& progress)
    : m_program(buildWithChecks(builder, kernel, options, mode, progress)), m_kernel(m_program.kernel(kernel.name)),
      m_withoutArguments(m_program.kernel(kernel.name)),
      m_tallies(zeroedBuffer(builder.context(), "the tallies of the checks",
                             (1 + kernel.sites.size() * layout::findingClasses) * sizeof(layout::Tally))),
      m_log(zeroedBuffer(builder.context(), "the log of the checks",
                         layout::logCapacity * sizeof(layout::Finding) + kernel.scratchBytes)) {}

bool CheckedKernel::chooseLocalSize(Setup& setup, std::size_t step, const InstrumentedKernel& kernel) const {
    WorkSize& size = setup.launches[step].size;
    if (!size.local.empty())
        return false;
    const SanitizedLaunch launch{setup, step, kernel};
    size.local = realisticLocalSize(size.global);
    const std::uint64_t largest = limitsOf(m_withoutArguments, launch.device()).workGroupSize;
    while (launch.grid().itemsPerGroup > std::max<std::uint64_t>(1, largest)) {
        const auto widest = static_cast<std::size_t>(std::ranges::max_element(size.local) - size.local.begin());
        do
            --size.local[widest];
        while (size.global[widest] % size.local[widest] != 0);
    }
    return true;
}

void CheckedKernel::checkRoom(const SanitizedLaunch& launch) const {
    const Device& device = launch.device();
    const std::string& name = launch.kernel.name;
    if (infoOf<cl_uint>(m_kernel, CL_KERNEL_NUM_ARGS) != launch.arguments().size() + hiddenParameters)
        refuseToSanitize(
            formatted("Clang and the driver see different parameters for {}, so it cannot be checked: try {}", name,
                      otherWaysFor(launch.kernel)),
            launch.step().pointer);
    const KernelLimits limits = limitsOf(m_withoutArguments, device);
    if (launch.grid().itemsPerGroup > limits.workGroupSize)
        refuseToSanitize(formatted("with its checks, a group of {} can have only {} on {}: {} with a smaller "
                                   "local size, or on another device",
                                   name, counted(limits.workGroupSize, "work-item"), device.summary.name,
                                   useOf(launch.kernel)),
                         launch.step().pointer + "/local", m_program.log());
    std::uint64_t localBytes = limits.localBytes;
    for (const BoundArgument& argument : launch.arguments())
        localBytes += argument.localBytes;
    if (const auto limit = device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE); localBytes > limit)
        refuseToSanitize(formatted("with its checks, {} needs {} bytes of local memory, and {} has {}: {} with "
                                   "smaller local arrays, or on another device",
                                   name, grouped(localBytes), device.summary.name, grouped(limit),
                                   useOf(launch.kernel)),
                         launch.step().pointer + "/args", m_program.log());
}

/// Some drivers tell only at the launch that a kernel has too many registers for its groups.
Event CheckedKernel::enqueue(const SanitizedLaunch& launch, const Queue& queue) const {
    try {
        return queue.launch(m_kernel, launch.kernel.name, launch.size());
    } catch (const OpenClError& error) {
        if (error.code != CL_OUT_OF_RESOURCES && error.code != CL_INVALID_WORK_GROUP_SIZE)
            throw;
        refuseToSanitize(formatted("with its checks, {} has no room on {} in groups of {}: {} with a smaller "
                                   "local size, or on another device",
                                   launch.kernel.name, launch.device().summary.name,
                                   counted(launch.grid().itemsPerGroup, "work-item"), useOf(launch.kernel)),
                         launch.step().pointer + "/local", error.diagnostic.message + "\n" + m_program.log());
    }
}

CheckedLaunch CheckedKernel::launch(const SanitizedLaunch& launch, Execution& execution,
                                    const std::vector<std::uint64_t>& recorderSetup) {
    return run(launch, execution, setupWords(launch, nullptr, recorderSetup), nullptr);
}

CheckedLaunch CheckedKernel::launchInto(const SanitizedLaunch& launch, Execution& execution, const TraceRequest& trace,
                                        const std::vector<std::uint64_t>& recorderSetup) {
    const ArrayView host = trace.memory.values();
    const Memory memory =
        Memory::buffer(launch.setup.context, "the trace", {.pointer = HostPointer::Use}, host.sizeBytes(), host.data);
    CheckedLaunch result = run(launch, execution, setupWords(launch, &trace, recorderSetup), &memory);
    execution.queues()[launch.step().spec.queue].read(Region::all(memory), host.data).wait(memory.name);
    return result;
}

std::vector<std::uint64_t> CheckedKernel::askForLocalSize(const SanitizedLaunch& launch, Execution& execution,
                                                          const std::vector<std::uint64_t>& recorderSetup) {
    std::vector<std::uint64_t> setup = setupWords(launch, nullptr, recorderSetup);
    setup[offsetof(layout::SetupHeader, otherGroupsRun) / sizeof(std::uint64_t)] = 0;
    run(launch, execution, std::move(setup), nullptr);
    std::vector<std::uint64_t> size(launch.size().global.size());
    execution.queues()[launch.step().spec.queue]
        .read({m_log, 0, size.size() * sizeof(std::uint64_t)}, size.data())
        .wait(m_log.name);
    return size;
}

CheckedLaunch CheckedKernel::run(const SanitizedLaunch& launch, Execution& execution, std::vector<std::uint64_t> setup,
                                 const Memory* trace) {
    checkRoom(launch);
    const Queue& queue = execution.queues()[launch.step().spec.queue];
    const Memory setupMemory =
        Memory::buffer(launch.setup.context, "the setup of the checks", {.pointer = HostPointer::Copy},
                       setup.size() * sizeof(std::uint64_t), setup.data());
    execution.setArguments(m_kernel, launch.index);
    auto index = static_cast<cl_uint>(launch.arguments().size());
    for (const Memory* hidden : std::array<const Memory*, hiddenParameters>{&setupMemory, &m_tallies, &m_log, trace})
        check(m_kernel.setArg(index++, sizeof(cl_mem), hidden ? &hidden->handle() : nullptr), "clSetKernelArg",
              "a buffer of the checks");

    const std::int64_t startNs = nowNs();
    CheckedLaunch result{enqueue(launch, queue)};
    result.event.wait(launch.kernel.name);
    const std::int64_t wallNs = nowNs() - startNs;
    const std::optional<EventTimes> times = queue.isTimed() ? result.event.times() : std::nullopt;
    result.durationNs = times ? times->endNs - times->startNs : wallNs;
    if (launch.kernel.purpose == Purpose::Sanitize)
        result.findings = readFindings(queue);
    else if (!trace)
        result.watched = readWriters(queue);
    return result;
}

/// It leaves the counts zeroed for the next launch.
WatchedWrites CheckedKernel::readWriters(const Queue& queue) const {
    std::array<std::uint32_t, 2> counts{};
    const std::array<std::uint32_t, 2> zeros{};
    queue.read({m_tallies, 0, sizeof counts}, counts.data()).wait(m_tallies.name);
    if (counts != zeros)
        queue.write({m_tallies, 0, sizeof zeros}, zeros.data()).wait(m_tallies.name);
    const auto [writers, faulty] = counts;
    if (writers == 0)
        return {.itemsWithFaults = faulty};
    std::vector<recording_layout::Writer> ring(std::min<std::size_t>(writers, layout::logCapacity));
    queue.read({m_log, 0, ring.size() * sizeof(recording_layout::Writer)}, ring.data()).wait(m_log.name);
    std::ranges::rotate(ring, ring.begin() + static_cast<std::ptrdiff_t>(writers % ring.size()));
    std::ranges::reverse(ring);
    // Barriers order the writes of one group, and say nothing of another's.
    std::erase_if(ring,
                  [last = ring.front().group](const recording_layout::Writer& writer) { return writer.group != last; });
    return {writers, std::ranges::max(ring, {}, &recording_layout::Writer::barriers).item, faulty};
}

/// It leaves the tallies zeroed for the next launch.
std::vector<SiteFinding> CheckedKernel::readFindings(const Queue& queue) const {
    std::vector<layout::Tally> tallies(m_tallies.sizeBytes / sizeof(layout::Tally));
    queue.read(Region::all(m_tallies), tallies.data()).wait(m_tallies.name);
    if (std::ranges::none_of(tallies, &layout::Tally::items))
        return {};
    // The count of the log stands where a first tally would.
    std::vector<layout::Finding> log(std::min<std::size_t>(tallies.front().items, layout::logCapacity));
    if (!log.empty())
        queue.read({m_log, 0, log.size() * sizeof(layout::Finding)}, log.data()).wait(m_log.name);
    std::map<std::size_t, layout::Finding> lowest; // by the index of its tally
    for (const layout::Finding& finding : log) {
        const std::size_t index =
            finding.site * layout::findingClasses + static_cast<std::size_t>(finding.findingClass);
        if (const auto [kept, isNew] = lowest.try_emplace(index, finding); finding.item < kept->second.item)
            kept->second = finding;
    }
    std::vector<SiteFinding> findings;
    for (std::size_t index = 0; index + 1 < tallies.size(); ++index) {
        const layout::Tally& tally = tallies[index + 1];
        const layout::Finding unlogged{.site = static_cast<std::uint32_t>(index / layout::findingClasses),
                                       .findingClass =
                                           static_cast<layout::FindingClass>(index % layout::findingClasses),
                                       .item = ~tally.invertedLowest};
        if (const bool isLogged = lowest.contains(index); tally.items > 0)
            findings.push_back({isLogged ? lowest.at(index) : unlogged, tally.items, isLogged});
    }
    std::ranges::fill(tallies, layout::Tally{});
    queue.write(Region::all(m_tallies), tallies.data()).wait(m_tallies.name);
    return findings;
}

} // namespace clwb
