#pragma once

#include "core/opencl/platform.h"

namespace clwb {

class Context {
public:
    /// The devices must be distinct, and of one platform. Throws a Failure if one of them cannot be used.
    static Context ofDevices(const std::vector<Device>& devices);
    static Context ofType(cl_platform_id platform, cl_device_type type);

    const cl::Context& handle() const { return m_handle; }
    bool contains(const Device& device) const;
    /// The strictest sub-buffer alignment among its devices.
    std::uint64_t alignmentBytes() const;

private:
    explicit Context(cl::Context handle);

    cl::Context m_handle;
    std::vector<cl::Device> m_devices;
};

} // namespace clwb
