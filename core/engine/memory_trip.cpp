#include "core/engine/memory_trip.h"

#include "core/authoring/memory_strategy.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/engine/command_recorder.h"
#include "core/host/chunks.h"
#include "core/host/host_array.h"

#include <atomic>
#include <cstring>

namespace clwb {
namespace {

constexpr const char* touchingKernel = "kernel void increment(global uint *data) { data[get_global_id(0)] += 1; }";

template <class Work>
std::int64_t timed(Work work) {
    const std::int64_t start = nowNs();
    work();
    return nowNs() - start;
}

class Trips {
public:
    Trips(const Context& context, const Device& device, cl::Kernel kernel, const MemoryRequest& request)
        : m_context(context), m_queue(context, device, false, false), m_kernel(std::move(kernel)),
          m_strategy(request.strategy), m_bytes(request.bytes) {
        const ElementType type{ScalarKind::UInt};
        for (HostArray& array : m_arrays)
            array = m_strategy == Strategy::Pinned
                        ? HostArray(type, m_bytes / 4, 0, allocatePinned(context, device, m_bytes))
                        : HostArray(type, m_bytes / 4, 1);
        m_input = m_arrays[0].values().data + (m_strategy == Strategy::UseUnaligned ? 4 : 0);
        m_output = m_arrays[1].values().data;
    }

    /// Each trip has data of its own, so that what an earlier one left cannot pass for its result.
    MemoryPoint trip(std::uint32_t number) {
        MemoryPoint point{.strategy = m_strategy, .bytes = m_bytes};
        point.memcpyNs = timed([&] { std::memcpy(m_output, m_input, m_bytes); });
        forEachValue(m_input, [number](std::uint32_t& value, std::uint32_t pattern) {
            value = pattern + 1000 * number;
            return true;
        });
        Region region;
        Mapping borrowed;
        point.inNs = timed([&] { region = getIn(point); });
        region.memory.setAsArgument(m_kernel, 0);
        point.kernelNs = launch();
        point.outNs = timed([&] { getOut(region, borrowed, point); });
        point.tripNs = point.inNs + point.kernelNs + point.outNs;
        point.driverNs += point.inNs + point.outNs;
        point.firstKernelNs = point.kernelNs;
        if (!forEachValue(
                borrowed.data ? borrowed.data : m_output,
                [number](std::uint32_t value, std::uint32_t pattern) { return value == pattern + 1000 * number + 1; }))
            point.problem = "the data came back wrong";
        if (borrowed.data)
            m_queue.unmap(borrowed).wait(region.memory.name);
        launch(); // after a map, the data may have to go back first
        point.residentKernelNs = launch();
        if (m_strategy == Strategy::WriteRead || m_strategy == Strategy::Pinned) {
            point.writeNs = timed([&] { m_queue.write(region, m_input).wait(region.memory.name); });
            point.readNs = timed([&] { m_queue.read(region, m_output).wait(region.memory.name); });
        }
        return point;
    }

private:
    /// Whether `visit(value, a pattern of its index)` holds for every value.
    template <class Visit>
    bool forEachValue(std::byte* data, Visit visit) const {
        std::atomic<bool> holds = true;
        forEachChunk(m_bytes / 4,
                     [&](std::uint64_t first, std::uint64_t count) {
                         bool all = true;
                         for (std::uint64_t i = first; i < first + count; ++i)
                             all &= visit(reinterpret_cast<std::uint32_t*>(data)[i],
                                          static_cast<std::uint32_t>(i) * 2654435761U);
                         if (!all)
                             holds = false;
                     },
                     {});
        return holds;
    }

    std::int64_t launch() const {
        return timed([&] { m_queue.launch(m_kernel, "increment", {{m_bytes / 4}}).wait("increment"); });
    }

    void throughMap(const Region& region, MapMode mode, MemoryPoint& point) const {
        Mapping mapping{region};
        const bool needsMap = region.memory.svm != Svm::Fine;
        if (needsMap)
            m_queue.map(mapping, mode).wait(region.memory.name);
        else
            mapping.data = region.svmPointer();
        point.driverNs -= timed([&] { mode == MapMode::Read ? mapping.copyTo(m_output) : mapping.copyFrom(m_input); });
        if (needsMap)
            m_queue.unmap(mapping).wait(region.memory.name);
    }

    bool isCopiedByHost() const { return m_strategy == Strategy::MappedAlloc || usesSvm(m_strategy); }

    Region getIn(MemoryPoint& point) const {
        BufferSpec spec;
        applyStrategy(spec, m_strategy);
        const std::string name = "the test buffer";
        Region region =
            Region::all(spec.svm == Svm::None ? Memory::buffer(m_context, name, spec.flags, m_bytes, m_input)
                                              : Memory::ofSvm(m_context, name, spec.flags.kernel, spec.svm, m_bytes));
        if (isCopiedByHost())
            throughMap(region, MapMode::Overwrite, point);
        else if (!spec.flags.takesHostPointer())
            m_queue.write(region, m_input).wait(region.memory.name);
        return region;
    }

    void getOut(const Region& region, Mapping& borrowed, MemoryPoint& point) const {
        if (isCopiedByHost())
            return throughMap(region, MapMode::Read, point);
        borrowed.region = region;
        (region.memory.flags.pointer == HostPointer::Use ? m_queue.map(borrowed, MapMode::Read)
                                                         : m_queue.read(region, m_output))
            .wait(region.memory.name);
    }

    const Context& m_context;
    std::array<HostArray, 2> m_arrays;
    Queue m_queue;
    cl::Kernel m_kernel;
    Strategy m_strategy;
    std::uint64_t m_bytes;
    std::byte* m_input = nullptr;
    std::byte* m_output = nullptr;
};

} // namespace

MemoryReply measureTrips(Builder& builder, const MemoryRequest& request, const ProgressSink& progress) {
    constexpr std::int64_t budgetNs = 150'000'000;
    constexpr std::size_t fewestTrips = 3, mostTrips = 25;
    const Device& device = builder.devices().front();
    MemoryReply reply{{.status = Status::Passed, .devices = {device.summary}}};
    MemoryPoint& point = reply.point.emplace(MemoryPoint{.strategy = request.strategy, .bytes = request.bytes});
    if (const Svm grain = svmOf(request.strategy); grain != Svm::None)
        point.problem = whyNoSvm(device, grain);
    point.isUnsupported = !point.problem.empty();
    if (point.isUnsupported)
        return reply;
    if (request.bytes > device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) ||
        request.bytes * 5 > availableMemoryBytes().value_or(UINT64_MAX)) {
        point.problem = "too large for the device or the host's free memory";
        return reply;
    }
    const Build& build = builder.build(ProgramText({.files = {{"increment.cl", touchingKernel}}}, {}), progress);
    progress({formatted("measuring {} at {}", titleOf(request.strategy), bytesText(request.bytes))});
    Trips trips(builder.context(), device, build.program.kernel("increment"), request);
    std::vector<MemoryPoint> samples{trips.trip(0)}; // a warm-up, whose time is dropped
    for (const std::int64_t start = nowNs();
         samples.size() <= fewestTrips || (samples.size() <= mostTrips && nowNs() - start < budgetNs);)
        samples.push_back(trips.trip(static_cast<std::uint32_t>(samples.size())));
    const bool isWrong =
        std::ranges::any_of(samples, [](const MemoryPoint& sample) { return !sample.problem.empty(); });
    samples.erase(samples.begin());
    std::ranges::sort(samples, {}, &MemoryPoint::tripNs);
    point = samples[samples.size() / 2];
    point.samples = samples.size();
    for (const auto time :
         {&MemoryPoint::driverNs, &MemoryPoint::firstKernelNs, &MemoryPoint::residentKernelNs, &MemoryPoint::memcpyNs})
        point.*time = std::ranges::min(samples, {}, time).*time;
    point.writeNs = std::ranges::min(samples, {}, &MemoryPoint::writeNs).writeNs;
    point.readNs = std::ranges::min(samples, {}, &MemoryPoint::readNs).readNs;
    if (isWrong) {
        point.problem = "the data came back wrong";
        reply.status = Status::Mismatch;
    }
    return reply;
}

} // namespace clwb
