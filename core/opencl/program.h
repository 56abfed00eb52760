#pragma once

#include "core/opencl/context.h"
#include "core/report/report.h"

namespace clwb {

struct KernelLimits {
    std::uint64_t workGroupSize = 0;
    std::array<std::size_t, 3> requiredSize{}; ///< zeros without reqd_work_group_size
    std::uint64_t localBytes = 0;              ///< of the kernel's own local arrays
};

class Program {
public:
    /// A source that does not compile is not an exception: see isBuilt() and log(). A build that fails with an unusual
    /// code and leaves no log throws OpenClError.
    Program(const Context& context, const std::vector<Device>& devices, const std::string& source,
            const std::string& options);

    const cl::Program& handle() const { return m_handle; }
    bool isBuilt() const { return m_code == CL_SUCCESS; }
    bool rejectedOptions() const { return m_code == CL_INVALID_BUILD_OPTIONS; }
    /// The driver's code, if the build failed with one that does not stand for a bad source or bad options.
    std::optional<cl_int> unusualCode() const;
    /// The devices' build logs, without duplicates.
    const std::string& log() const { return m_log; }

    /// The kernels' signatures, with typedefs left unresolved.
    std::vector<KernelSignature> signatures(const Device& device) const;
    /// A new kernel object, with no argument set.
    cl::Kernel kernel(const std::string& name) const;
    /// What a launch on this device would need before its last work-group may be smaller than the others. Empty if
    /// such a launch is legal already. It completes the sentence "A smaller last group needs …".
    std::string missingForNonUniformGroups(const Device& device) const;

private:
    cl::Program m_handle;
    cl_int m_code = CL_SUCCESS;
    std::string m_options;
    std::string m_log;
};

/// Call it before any argument is set, since local arguments count towards the local memory.
KernelLimits limitsOf(const cl::Kernel& kernel, const Device& device);

/// Whether the kernel's image parameter at this index is declared `read_write`.
bool isReadWriteImage(const cl::Kernel& kernel, cl_uint index);

} // namespace clwb
