#include "core/engine/stack_overflow.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/diagnostics/private_memory.h"
#include "core/platform/system_memory.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace clwb {
namespace {

std::uint64_t privateBytesByDriver(const cl::Kernel& kernel, const Device& device) {
    constexpr cl_ulong placeholderBytes = 1024; // PoCL 3.1 answers this for every kernel
    cl_ulong bytes = 0;
    kernel.getWorkGroupInfo(device.handle, CL_KERNEL_PRIVATE_MEM_SIZE, &bytes);
    return bytes == placeholderBytes ? 0 : bytes;
}

/// Without a local size, the most that the driver may choose.
std::uint64_t itemsInGroup(const Launch& launch, const Device& device) {
    const auto& sizes = launch.size.local.empty() ? launch.size.global : launch.size.local;
    const std::uint64_t most = limitsOf(launch.kernel, device).workGroupSize;
    return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, [&](std::uint64_t items, std::uint64_t size) {
        return std::min(items * std::min(size, most), most);
    });
}

} // namespace

std::string stackOverflowIn(const Setup& setup, const Sources& sources) {
    const auto cpu = std::ranges::find(setup.devices, DeviceKind::Cpu, [](const Device& d) { return d.summary.kind; });
    if (cpu == setup.devices.end() || setup.isSimulated)
        return {};
    const std::uint64_t stackBytes = threadStackBytes();
    const std::uint64_t usableBytes = stackBytes - stackBytes / 32; // the driver's own calls need some
    std::map<std::string, std::uint64_t> bytesByKernel;
    for (std::size_t i = 0; i < setup.plan.steps.size(); ++i) {
        if (!setup.plan.steps[i].launch())
            continue;
        const std::string& name = setup.plan.steps[i].launch()->kernel;
        const Launch& launch = setup.launches[i];
        if (!bytesByKernel.contains(name))
            bytesByKernel[name] = std::max(privateBytesByDriver(launch.kernel, *cpu),
                                           estimatePrivateBytes(name, sources, setup.plan.scope.macros));
        const std::uint64_t bytes = bytesByKernel[name], items = itemsInGroup(launch, *cpu);
        if (bytes * items < usableBytes)
            continue;
        const std::string cure =
            bytes < usableBytes / 2 ? formatted("choose a local size of at most {} work-items, make the arrays smaller",
                                                grouped(std::bit_floor(usableBytes / bytes)))
                                    : "make the arrays smaller";
        return formatted("{} has about {} of private memory for each work-item, and {}{} in a group, which overflows "
                         "the {} stack of a CPU driver's thread; {}, or raise 'ulimit -s'",
                         name, bytesText(bytes), launch.size.local.empty() ? "up to " : "", counted(items, "work-item"),
                         bytesText(stackBytes), cure);
    }
    return {};
}

} // namespace clwb
