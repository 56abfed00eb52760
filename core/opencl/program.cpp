#include "core/opencl/program.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb {
namespace {

template <class T>
T argumentInfo(const cl::Kernel& kernel, cl_uint index, cl_kernel_arg_info name) {
    T value{};
    check(kernel.getArgInfo(index, name, &value), "clGetKernelArgInfo");
    return value;
}

KernelParameter parameterOf(const cl::Kernel& kernel, cl_uint index) {
    std::string type = argumentInfo<std::string>(kernel, index, CL_KERNEL_ARG_TYPE_NAME).c_str();
    const bool isPointer = type.ends_with('*');
    if (isPointer)
        type = std::string(trimmed(std::string_view(type).substr(0, type.size() - 1)));
    KernelParameter parameter{.name = argumentInfo<std::string>(kernel, index, CL_KERNEL_ARG_NAME).c_str(),
                              .typeName = type};
    // PoCL renames its built-in functions with macros, which also catch a parameter named `step` or `length`.
    if (constexpr std::string_view prefix = "_cl_"; parameter.name.starts_with(prefix))
        parameter.name.erase(0, prefix.size());
    const auto space = argumentInfo<cl_uint>(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto access = argumentInfo<cl_uint>(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    const auto qualifiers = argumentInfo<cl_ulong>(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    // Behind a typedef, an image is known by being global memory that is neither a pointer nor a pipe.
    const bool mayBeImage = type.starts_with("image") ||
                            (space == CL_KERNEL_ARG_ADDRESS_GLOBAL && (qualifiers & CL_KERNEL_ARG_TYPE_PIPE) == 0);
    if (!isPointer && mayBeImage && access != CL_KERNEL_ARG_ACCESS_NONE) {
        parameter.kind = ParameterKind::Image;
        parameter.writable = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    } else if (type == "sampler_t") {
        parameter.kind = ParameterKind::Sampler;
    } else if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) {
        parameter.kind = ParameterKind::Global;
        parameter.writable = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
    } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        parameter.kind = space == CL_KERNEL_ARG_ADDRESS_LOCAL ? ParameterKind::Local : ParameterKind::Constant;
    }
    if (type == lowered(type)) // `Float` is somebody's typedef
        parameter.type = ElementType::parse(type);
    return parameter;
}

/// Every device of OpenCL 2.x has them, and 3.0 made them optional.
bool hasNonUniformGroups(const Device& device) {
    const Abilities abilities = abilitiesOf(device);
    if (!abilities.hasVersion("3.0"))
        return abilities.hasVersion("2.0");
    cl_bool has = CL_FALSE;
    return device.handle.getInfo(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, &has) == CL_SUCCESS && has != CL_FALSE;
}

} // namespace

Program::Program(const Context& context, const std::vector<Device>& devices, const std::string& source,
                 const std::string& options)
    : m_options(options) {
    m_handle = cl::Program(context.handle(), source, false, &m_code);
    check(m_code, "clCreateProgramWithSource");
    std::vector<cl_device_id> ids;
    for (const Device& device : devices)
        ids.push_back(device.handle());
    m_code = clBuildProgram(m_handle(), static_cast<cl_uint>(ids.size()), ids.data(),
                            ("-cl-kernel-arg-info " + options).c_str(), nullptr, nullptr);
    for (const Device& device : devices) {
        std::string log;
        m_handle.getBuildInfo(device.handle, CL_PROGRAM_BUILD_LOG, &log);
        const std::string_view text = trimmed(log.c_str());
        if (m_log.find(text) == std::string::npos)
            m_log.append(text).append("\n");
    }
    // NVIDIA answers -9999 when ptxas objects, and Intel's GPUs CL_OUT_OF_RESOURCES. Both give the cause in the log.
    if (unusualCode() && m_log.empty())
        check(m_code, "clBuildProgram");
}

std::optional<cl_int> Program::unusualCode() const {
    // NVIDIA answers an unresolved function with CL_INVALID_BINARY.
    if (isBuilt() || rejectedOptions() || m_code == CL_BUILD_PROGRAM_FAILURE || m_code == CL_INVALID_BINARY)
        return std::nullopt;
    return m_code;
}

std::string Program::missingForNonUniformGroups(const Device& device) const {
    if (!hasNonUniformGroups(device))
        return formatted("a device with non-uniform work-groups, which {} lacks", device.summary.name);
    const std::vector<std::string> words = splitWords(m_options);
    bool targetsVersion1 = true; // the default on every device
    for (const std::string& word : words)
        if (word.starts_with("-cl-std="))
            targetsVersion1 = lowered(word).starts_with("-cl-std=cl1.");
    std::vector<std::string> changes;
    if (targetsVersion1)
        changes.push_back(formatted("with -cl-std=CL{}", abilitiesOf(device).hasVersion("3.0") ? "3.0" : "2.0"));
    if (std::ranges::count(words, "-cl-uniform-work-group-size") > 0)
        changes.emplace_back("without -cl-uniform-work-group-size");
    return changes.empty() ? "" : "build options " + joined(changes, " and ");
}

std::vector<KernelSignature> Program::signatures(const Device& device) const {
    std::string names = infoOf<std::string>(m_handle, CL_PROGRAM_KERNEL_NAMES);
    std::ranges::replace(names, ';', ' ');
    std::vector<KernelSignature> signatures;
    for (const std::string& name : splitWords(names)) {
        const cl::Kernel handle = kernel(name);
        KernelSignature& signature = signatures.emplace_back(KernelSignature{name});
        if (const auto required = limitsOf(handle, device).requiredSize; required[0] != 0)
            signature.requiredLocalSize.assign(required.begin(), required.end());
        for (cl_uint i = 0, count = infoOf<cl_uint>(handle, CL_KERNEL_NUM_ARGS); i < count; ++i)
            signature.parameters.push_back(parameterOf(handle, i));
    }
    return signatures;
}

cl::Kernel Program::kernel(const std::string& name) const {
    cl_int code = CL_SUCCESS;
    cl::Kernel kernel(m_handle, name.c_str(), &code);
    check(code, "clCreateKernel", name);
    return kernel;
}

KernelLimits limitsOf(const cl::Kernel& kernel, const Device& device) {
    KernelLimits limits;
    const auto ask = [&](cl_kernel_work_group_info name, auto& value) {
        check(clGetKernelWorkGroupInfo(kernel(), device.handle(), name, sizeof value, &value, nullptr),
              "clGetKernelWorkGroupInfo");
    };
    ask(CL_KERNEL_WORK_GROUP_SIZE, limits.workGroupSize);
    // For every kernel, rusticl 22.3 answers 32 and NVIDIA 580 answers 256, and both run larger groups.
    if ((device.summary.platform == "rusticl" && limits.workGroupSize == 32) ||
        (device.summary.platform == "NVIDIA CUDA" && limits.workGroupSize == 256))
        limits.workGroupSize = device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits.requiredSize);
    ask(CL_KERNEL_LOCAL_MEM_SIZE, limits.localBytes);
    return limits;
}

bool isReadWriteImage(const cl::Kernel& kernel, cl_uint index) {
    return argumentInfo<cl_uint>(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) == CL_KERNEL_ARG_ACCESS_READ_WRITE;
}

} // namespace clwb
