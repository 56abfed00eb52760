#include "core/engine/compiled_code.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/diagnostics/build_log.h"
#include "core/engine/command_recorder.h"

#include <algorithm>

namespace clwb {
namespace {

std::string textOfBinary(const Program& program, const Device& device) {
    const auto devices = infoOf<std::vector<cl::Device>>(program.handle(), CL_PROGRAM_DEVICES);
    const auto binaries = program.handle().getInfo<CL_PROGRAM_BINARIES>();
    const auto index = static_cast<std::size_t>(
        std::ranges::find(devices, device.handle(), [](const cl::Device& each) { return each(); }) - devices.begin());
    std::string text = index < binaries.size() ? std::string(binaries[index].begin(), binaries[index].end()) : "";
    text.erase(text.find_last_not_of('\0') + 1);
    const bool isText = std::ranges::none_of(text, [](unsigned char c) { return c < '\t'; });
    return isText ? text.substr(0, limits::fileBytes) : "";
}

/// NVIDIA's log gives the use of registers only with -cl-nv-verbose, and never for code found in the driver's cache. A
/// kernel that holds the current time makes the source new.
std::string verboseLog(Builder& builder, Sources sources, const Named<std::string>& macros,
                       const ProgressSink& progress) {
    if (builder.devices().front().info<std::string>(CL_DEVICE_EXTENSIONS).find("cl_nv_compiler_options") ==
        std::string::npos)
        return {};
    sources.options += " -cl-nv-verbose";
    sources.files.push_back(
        {"", formatted("kernel void clwb_uncached(global long *clwb_out) {{ *clwb_out = {}; }}", nowNs())});
    return builder.build(ProgramText(sources, macros), progress).result.log;
}

std::string resourcesOf(const Program& program, const std::string& log, const std::string& name, const Device& device) {
    const cl::Kernel kernel = program.kernel(name);
    const KernelLimits limits = limitsOf(kernel, device);
    std::vector<std::string> parts = registerUseIn(log, name);
    parts.push_back(bytesText(limits.localBytes) + " of local memory");
    if (cl_ulong bytes = 0; kernel.getWorkGroupInfo(device.handle, CL_KERNEL_PRIVATE_MEM_SIZE, &bytes) == CL_SUCCESS)
        parts.push_back(bytesText(bytes) + " of private memory");
    if (cl_ulong bytes = 0;
        device.info<std::string>(CL_DEVICE_EXTENSIONS).find("cl_intel_required_subgroup_size") != std::string::npos &&
        kernel.getWorkGroupInfo(device.handle, CL_KERNEL_SPILL_MEM_SIZE_INTEL, &bytes) == CL_SUCCESS)
        parts.push_back(bytesText(bytes) + " spilled");
    parts.push_back("groups of up to " + grouped(limits.workGroupSize));
    if (std::size_t multiple = 0;
        kernel.getWorkGroupInfo(device.handle, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, &multiple) == CL_SUCCESS)
        parts.push_back(formatted("best in multiples of {}", multiple));
    return name + ": " + joined(parts);
}

} // namespace

CompiledCode compiledCodeOf(Builder& builder, const Sources& sources, const Named<std::string>& macros,
                            const ProgressSink& progress) {
    const Device& device = builder.devices().front();
    const std::string log = verboseLog(builder, sources, macros, progress);
    const Build& build = builder.build(ProgramText(sources, macros), progress);
    CompiledCode code;
    if (build.program.isBuilt())
        code.text = textOfBinary(build.program, device);
    for (const KernelSignature& kernel : build.result.kernels)
        code.resources.push_back(resourcesOf(build.program, log, kernel.name, device));
    return code;
}

} // namespace clwb
