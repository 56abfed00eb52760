#include "core/engine/recorded_run.h"

#include "core/base/format.h"
#include "core/engine/plain_comparison.h"

#include <algorithm>
#include <utility>

namespace clwb {

namespace {

/// How many work-items the device runs as one, where it tells. A CPU's preferred multiple says nothing of its memory.
std::optional<std::uint32_t> lanesOfDevice(const Device& device, const cl::Kernel& kernel) {
    const std::string extensions = device.info<std::string>(CL_DEVICE_EXTENSIONS);
    if (extensions.find("cl_nv_device_attribute_query") != std::string::npos)
        return device.info<cl_uint>(CL_DEVICE_WARP_SIZE_NV);
    if (device.summary.kind != DeviceKind::Gpu)
        return std::nullopt;
    const auto multiple = kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device.handle);
    return multiple > 1 ? std::optional(static_cast<std::uint32_t>(multiple)) : std::nullopt;
}

} // namespace

RecordedRun::RecordedRun(const std::vector<InstrumentedKernel>& kernels, const std::string& options, Builder& builder,
                         Setup& setup, Execution& execution, const ProgressSink& progress)
    : m_kernels(kernels), m_options(options), m_builder(builder), m_setup(setup), m_execution(execution),
      m_progress(progress) {
    execution.prepare(progress);
    execution.replaceLaunches([this](std::size_t step) { return launch(step); });
}

RecordedRun::~RecordedRun() {
    m_execution.replaceLaunches({});
}

const InstrumentedKernel& RecordedRun::sourceOf(std::size_t step) const {
    return instrumentedKernelOf(m_setup.plan.steps[step], m_kernels, Purpose::Record);
}

CheckedKernel& RecordedRun::checkedKernelOf(std::size_t step, CheckedKernel::Mode mode) {
    const InstrumentedKernel& source = sourceOf(step);
    CheckedKernel& kernel =
        m_builds.try_emplace({source.name, mode}, m_builder, source, m_options, mode, m_progress).first->second;
    WorkSize& size = m_setup.launches[step].size;
    if (!size.local.empty())
        return kernel;
    m_withChosenLocalSize.insert(step);
    // Smaller groups than a CPU driver's leave each item more of the recording, but only if the kernel cannot tell.
    if (source.usesGroups) {
        const SanitizedLaunch launch{m_setup, step, source};
        size.local = kernel.askForLocalSize(launch, m_execution, recorderSetupOf(launch, {}, nullptr));
    } else {
        kernel.chooseLocalSize(m_setup, step, source);
    }
    return kernel;
}

Event RecordedRun::launchPlainKernel(std::size_t step) {
    const PlannedStep& planned = m_setup.plan.steps[step];
    WorkSize size = m_setup.launches[step].size;
    if (m_withChosenLocalSize.contains(step))
        size.local.clear();
    Event event =
        m_execution.queues()[planned.spec.queue].launch(m_setup.launches[step].kernel, planned.spec.subject(), size);
    event.wait(planned.spec.subject());
    return event;
}

Event RecordedRun::launch(std::size_t step) {
    m_execution.finishQueues();
    const Watch* watch = m_watch && m_watch->covers(m_setup.launches[step].visit) ? m_watch : nullptr;
    if (!watch && m_mayRunPlainKernels && m_itemsWithFaults == 0)
        return launchPlainKernel(step);
    CheckedKernel& kernel = checkedKernelOf(step, CheckedKernel::Mode::Checks);
    m_progress({watch ? "looking for the work-item that wrote it" : stepsStage(m_setup.plan)});
    const SanitizedLaunch launch{m_setup, step, sourceOf(step)};
    const CheckedLaunch done = kernel.launch(launch, m_execution, recorderSetupOf(launch, {}, watch));
    m_itemsWithFaults += done.watched.itemsWithFaults;
    if (done.watched.items > 0)
        m_lastWriter = {m_setup.launches[step].visit, done.watched, launch.idsOf(done.watched.lastItem)};
    return done.event;
}

void RecordedRun::runUpTo(std::uint64_t position) {
    if (std::exchange(m_hasRun, true))
        m_execution.restore();
    m_itemsWithFaults = 0;
    m_execution.runFirstSteps(position, m_progress);
}

LastWrite RecordedRun::findLastWrite(const Watch& watch, RecordRequest& request) {
    const auto& launches = watch.launches();
    LastWrite last{.isFilled = watch.isFilled()};
    // A kernel may write where no watch sees it, or write otherwise with checks. Only the plain kernels can tell.
    std::optional<std::vector<std::byte>> plainBytes;
    if (m_mayRunPlainKernels && watch.end() > 0) {
        runUpTo(watch.end());
        plainBytes = watch.read(m_execution);
        m_execution.restoreAll();
        m_hasRun = false;
    }
    if (plainBytes || !launches.empty()) {
        m_watch = &watch;
        runUpTo(watch.end());
        m_watch = nullptr;
        last.itemsWithFaults = m_itemsWithFaults;
        last.choseLocalSize =
            std::ranges::any_of(m_withChosenLocalSize, [this](std::size_t step) { return sourceOf(step).usesGroups; });
    }
    const std::optional<StepVisit> writer = m_lastWriter ? m_lastWriter->visit : watch.lastOtherWriter();
    if (plainBytes) {
        // Where no write was seen, the bytes must be as they began.
        if (!writer)
            m_execution.restoreAll();
        last.plainRunDiffers = watch.differ(*plainBytes, watch.read(m_execution));
    }
    last.mayHaveMissedWrites = std::ranges::any_of(launches, [&](const auto& each) {
        return (!writer || each.second >= writer->position) && mayWriteUntraced(sourceOf(each.first));
    });
    if (!writer)
        return last;
    last.at = StepPass{m_setup.plan.steps[writer->step].authored, writer->pass};
    last.label = m_setup.plan.steps[writer->step].label;
    if (m_lastWriter) {
        last.items = m_lastWriter->writes.items;
        last.mayNotHaveWritten = std::ranges::any_of(sourceOf(writer->step).sites, [](const Site& site) {
            return site.writes && site.space == AddressSpace::Global &&
                   (site.isCompareAndSwap || (site.hasRoughExtent && !site.isCollective));
        });
        request.step = last.at->step;
        request.pass = last.at->pass;
        request.item = m_lastWriter->item;
    }
    return last;
}

void RecordedRun::record(RecordRequest request, RecordReply& reply) {
    m_mayRunPlainKernels = request.mayRunPlainKernels;
    std::optional<Watch> watch;
    if (request.watched)
        watch.emplace(m_setup, *request.watched);
    if (watch && !request.item) {
        reply.lastWrite = findLastWrite(*watch, request);
        if (!request.item)
            return;
    }

    const StepVisit visit = visitOfLaunch(m_setup.plan, request.step, request.pass);
    const std::size_t step = visit.step;
    CheckedKernel& kernel = checkedKernelOf(step, CheckedKernel::Mode::ChecksAndTrace);
    runUpTo(visit.position);
    const SanitizedLaunch launch{m_setup, step, sourceOf(step)};
    m_progress({"recording the kernel " + launch.kernel.name});
    LaunchRecorder recorder(launch, kernel, m_execution);
    Recording recording = recorder.record(request, watch ? &*watch : nullptr);
    recording.launch.choseLocalSize = m_withChosenLocalSize.contains(step);
    recording.launch.followsFault = m_itemsWithFaults > 0;

    // A plain kernel that passed its run may still go out of bounds, which is not to be repeated.
    const bool hasFault =
        std::ranges::any_of(recording.items, [](const RecordedItem& item) { return item.header.hasFault(); });
    if (m_mayRunPlainKernels && !hasFault) {
        m_progress({"comparing with the plain kernel " + launch.kernel.name});
        const RecordedWrites writes(launch, recording, m_execution);
        recorder.restoreBuffers();
        launchPlainKernel(step);
        recording.comparison = writes.compare();
    }
    reply.recording = std::move(recording);
}

Profile RecordedRun::profile(const ProfileRequest& request) {
    m_mayRunPlainKernels = request.mayRunPlainKernels;
    const StepVisit visit = visitOfLaunch(m_setup.plan, request.step, request.pass);
    const std::size_t step = visit.step;
    CheckedKernel& kernel = checkedKernelOf(step, CheckedKernel::Mode::ChecksAndTrace);
    runUpTo(visit.position);
    const SanitizedLaunch launch{m_setup, step, sourceOf(step)};
    m_progress({"counting the lines of " + launch.kernel.name});
    LaunchRecorder recorder(launch, kernel, m_execution);
    CountedLaunch counted = recorder.count();
    counted.launch.choseLocalSize = m_withChosenLocalSize.contains(step);
    counted.launch.followsFault = m_itemsWithFaults > 0;

    const cl::Kernel& plain = m_setup.launches[step].kernel;
    const auto lanes = request.takesLanesFromDevice ? lanesOfDevice(launch.device(), plain) : std::nullopt;
    HardwareModel model = request.model;
    model.lanes = lanes.value_or(model.lanes);
    Profile profile = profileOf(launch.kernel, counted, model);
    profile.lanesAreFromDevice = lanes.has_value();
    profile.isOnCpu = launch.device().summary.kind == DeviceKind::Cpu;
    profile.localBytes = limitsOf(plain, launch.device()).localBytes; // its local arguments are set, so they count
    return profile;
}

} // namespace clwb
