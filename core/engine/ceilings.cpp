#include "core/engine/ceilings.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/engine/command_recorder.h"
#include "core/host/host_array.h"
#include "core/platform/files.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

namespace clwb {
namespace {

// Drivers differ in which width and which order of reading is fastest, so each is tried. No result is ever negative;
// the test for that keeps the compiler from dropping the work.
constexpr const char* kernelSource = R"(
#define I get_global_id(0)
kernel void empty(global float4 *data) {}
kernel void fill(global float4 *data) { data[I] = (float4)(I & 1023) + (float4)(1, 2, 3, 4); }
kernel void copy(global float4 *data) { data[get_global_size(0) + I] = data[I]; }

#define READ(NAME, T, FIRST, STEP) kernel void NAME(global T *data) { \
    global const T *at = data + FIRST; \
    T sum = at[0] + at[STEP] + at[2 * STEP] + at[3 * STEP] + at[4 * STEP] + at[5 * STEP] + at[6 * STEP] + at[7 * STEP]; \
    if (any(sum < 0)) data[0] = sum; }
#define IN_GROUP (I - get_local_id(0)) * 8 + get_local_id(0)
READ(read_group4, float4, IN_GROUP, get_local_size(0))
READ(read_across4, float4, I, get_global_size(0))
READ(read_group16, float16, IN_GROUP, get_local_size(0))
READ(read_across16, float16, I, get_global_size(0))

#define STEP8 a = mad(a, x, y); b = mad(b, x, y); c = mad(c, x, y); d = mad(d, x, y); \
              e = mad(e, x, y); f = mad(f, x, y); g = mad(g, x, y); h = mad(h, x, y);
#define STEP64 STEP8 STEP8 STEP8 STEP8 STEP8 STEP8 STEP8 STEP8
#define MAD(NAME, T, LANES) kernel void NAME(global T *data, float x, float y, int rounds) { \
    T a = LANES + (float)get_local_id(0), b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5, g = a + 6, h = a + 7; \
    for (int k = 0; k < rounds; ++k) { STEP64 STEP64 STEP64 STEP64 } \
    T sum = a + b + c + d + e + f + g + h; \
    if (any(sum < 0)) data[0] = sum; }
MAD(mad2, float2, (float2)(0, 8))
MAD(mad8, float8, (float8)(0, 8, 16, 24, 32, 40, 48, 56))
MAD(mad16, float16, (float16)(0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120))
)";
constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20;

Program buildKernels(Builder& builder, const ProgressSink& progress) {
    const Build& build = builder.build(ProgramText({.files = {{"ceilings.cl", kernelSource}}}, {}), progress);
    if (!build.program.isBuilt())
        throw Failure(Status::DriverError, {.code = Code::OpenClError,
                                            .message = "the driver does not build the kernels that measure it",
                                            .detail = build.result.log});
    return build.program;
}

cl::Kernel kernelOver(const Program& program, const char* name, const Memory& memory) {
    cl::Kernel kernel = program.kernel(name);
    check(kernel.setArg(0, memory.handle), "clSetKernelArg");
    return kernel;
}

/// A buffer much larger than the device's caches. It has a minimum size because NVIDIA reports only its first-level
/// cache. It is written once, since pages that were never written may all map to the same physical page.
Memory filledBuffer(const Context& context, const Queue& queue, const Program& program, std::uint64_t leastBytes) {
    const Device& device = queue.device();
    const std::uint64_t wanted =
        std::max<std::uint64_t>(leastBytes, 2 * device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE));
    const std::uint64_t room = std::min<std::uint64_t>({device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                                        device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4,
                                                        availableMemoryBytes().value_or(UINT64_MAX) / 4});
    const std::uint64_t bytes = std::max(std::min(wanted, room) / mebibyte, std::uint64_t{1}) * mebibyte;
    Memory memory = Memory::buffer(context, "the measuring buffer", {}, bytes, nullptr);
    queue.launch(kernelOver(program, "fill", memory), "fill", {{bytes / 16}}).wait("fill");
    return memory;
}

WorkSize inGroups(std::uint64_t items, const cl::Kernel& kernel, const Device& device) {
    return {{items}, {std::bit_floor(std::min<std::uint64_t>(256, limitsOf(kernel, device).workGroupSize))}};
}

struct LaunchTimes {
    std::int64_t eventNs = 0;
    std::int64_t wallNs = 0;
};

LaunchTimes timeLaunch(const Queue& queue, const cl::Kernel& kernel, const WorkSize& size) {
    const std::int64_t start = nowNs();
    const Event event = queue.launch(kernel, "a measuring kernel", size);
    event.wait("a measuring kernel");
    const std::int64_t wall = nowNs() - start;
    const auto times = queue.isTimed() ? event.times() : std::nullopt;
    return {std::max<std::int64_t>(1, times ? times->endNs - times->startNs : wall), wall};
}

/// A ceiling is the best case, and a busy machine only ever adds time.
double leastNs(const Queue& queue, const cl::Kernel& kernel, const WorkSize& size) {
    constexpr std::int64_t budgetNs = 120'000'000;
    std::int64_t least = timeLaunch(queue, kernel, size).eventNs;
    const std::int64_t start = nowNs();
    for (int passes = 0; passes < 2 || (passes < 30 && nowNs() - start < budgetNs); ++passes)
        least = std::min(least, timeLaunch(queue, kernel, size).eventNs);
    return static_cast<double>(least);
}

double bandwidthOf(const Queue& queue, const Program& program, const Memory& memory) {
    double best = 0;
    for (const auto& [name, bytesPerItem] : {std::pair("read_group4", 128U),
                                             {"read_across4", 128U},
                                             {"read_group16", 512U},
                                             {"read_across16", 512U},
                                             {"copy", 32U}}) {
        const cl::Kernel kernel = kernelOver(program, name, memory);
        best = std::max(best,
                        static_cast<double>(memory.sizeBytes) /
                            leastNs(queue, kernel, inGroups(memory.sizeBytes / bytesPerItem, kernel, queue.device())));
    }
    return best;
}

double arithmeticOf(const Queue& queue, const Program& program, const Memory& memory) {
    constexpr double flopsPerRoundAndLane = 2 * 256, longEnoughNs = 10e6;
    constexpr int mostRounds = 4096; // rusticl ends longer loops early
    const bool isGpu = queue.device().summary.kind == DeviceKind::Gpu;
    const std::uint64_t items =
        std::uint64_t{isGpu ? 32768U : 1024U} * queue.device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
    double best = 0;
    for (const auto& [name, lanes] : {std::pair("mad2", 2), {"mad8", 8}, {"mad16", 16}}) {
        cl::Kernel kernel = kernelOver(program, name, memory);
        const WorkSize size = inGroups(items, kernel, queue.device());
        check(kernel.setArg(1, 0.5F), "clSetKernelArg");
        check(kernel.setArg(2, 1.0F), "clSetKernelArg");
        for (int rounds = 1;; rounds *= 4) {
            check(kernel.setArg(3, rounds), "clSetKernelArg");
            if (rounds < mostRounds && static_cast<double>(timeLaunch(queue, kernel, size).eventNs) < longEnoughNs)
                continue;
            best = std::max(best, flopsPerRoundAndLane * rounds * lanes * static_cast<double>(items) /
                                      leastNs(queue, kernel, size));
            break;
        }
    }
    return best;
}

void addLaunchTimes(Ceilings& ceilings, const Queue& queue, const cl::Kernel& empty) {
    std::vector<LaunchTimes> times(101);
    for (LaunchTimes& launch : times)
        launch = timeLaunch(queue, empty, {{1}});
    std::ranges::sort(times, {}, &LaunchTimes::eventNs);
    ceilings.emptyKernelNs = times[times.size() / 2].eventNs;
    std::ranges::sort(times, {}, &LaunchTimes::wallNs);
    ceilings.launchNs = times[times.size() / 2].wallNs;
}

std::filesystem::path fileFor(const Device& device) {
    return cacheFolder("ceilings") /
           formatted("{:016x}",
                     hashText(formatted("{} {} {}", device.summary.label(), device.info<std::string>(CL_DRIVER_VERSION),
                                        device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS))));
}

} // namespace

Ceilings measureCeilings(Builder& builder, const ProgressSink& progress) {
    const Device& device = builder.devices().front();
    if (device.summary.platform == "Oclgrind")
        refuse(Code::NoDevice, {},
               "Oclgrind is a simulator, and has no ceilings worth measuring: choose another device");
    const Program program = buildKernels(builder, progress);
    const Queue queue(builder.context(), device, false, true);
    progress({"measuring the memory bandwidth", 0.1});
    const Memory memory = filledBuffer(builder.context(), queue, program,
                                       (device.summary.kind == DeviceKind::Gpu ? 2048 : 256) * mebibyte);
    Ceilings ceilings{bandwidthOf(queue, program, memory)};
    progress({"measuring the arithmetic", 0.55});
    ceilings.flopsPerNs = arithmeticOf(queue, program, memory);
    progress({"measuring the launch overhead", 0.95});
    addLaunchTimes(ceilings, queue, kernelOver(program, "empty", memory));
    try {
        writeFileAtomically(fileFor(device), formatted("{} {} {} {}\n", ceilings.bytesPerNs, ceilings.flopsPerNs,
                                                       ceilings.emptyKernelNs, ceilings.launchNs));
    } catch (const std::runtime_error&) {
        // Without a cache, they have to be measured again next time.
    }
    return ceilings;
}

std::optional<Ceilings> keptCeilings(const Device& device) {
    try {
        const std::filesystem::path file = fileFor(device);
        const std::string line = std::filesystem::exists(file) ? readFile(file) : "";
        if (!line.ends_with('\n')) // a file that was cut short may end within a number
            return std::nullopt;
        std::istringstream text(line);
        Ceilings kept;
        text >> kept.bytesPerNs >> kept.flopsPerNs >> kept.emptyKernelNs >> kept.launchNs;
        return text && kept.bytesPerNs > 0 && kept.flopsPerNs > 0 ? std::optional(kept) : std::nullopt;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

CacheEvictor::CacheEvictor(Builder& builder, const ProgressSink& progress) {
    const Program program = buildKernels(builder, progress);
    for (const Device& device : builder.devices()) {
        const Queue queue(builder.context(), device, false, false);
        const Memory memory = filledBuffer(builder.context(), queue, program, 256 * mebibyte);
        m_sweeps.push_back({queue, memory, kernelOver(program, "read_across4", memory)});
    }
}

void CacheEvictor::evict() const {
    for (const Sweep& sweep : m_sweeps)
        sweep.queue.launch(sweep.kernel, "the cache's eviction", {{sweep.memory.sizeBytes / 128}})
            .wait("the cache's eviction");
}

} // namespace clwb
