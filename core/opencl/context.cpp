#include "core/opencl/context.h"

#include <algorithm>

namespace clwb {
namespace {

std::array<cl_context_properties, 3> propertiesFor(cl_platform_id platform) {
    return {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
}

} // namespace

Context::Context(cl::Context handle)
    : m_handle(std::move(handle)), m_devices(infoOf<std::vector<cl::Device>>(m_handle, CL_CONTEXT_DEVICES)) {}

Context Context::ofDevices(const std::vector<Device>& devices) {
    std::ranges::for_each(devices, requireUsable);
    std::vector<cl::Device> handles;
    for (const Device& device : devices)
        handles.push_back(device.handle);
    cl_int code = CL_SUCCESS;
    cl::Context handle(handles, propertiesFor(devices.front().platform).data(), nullptr, nullptr, &code);
    check(code, "clCreateContext", devices.front().summary.name);
    return Context(std::move(handle));
}

Context Context::ofType(cl_platform_id platform, cl_device_type type) {
    cl_int code = CL_SUCCESS;
    cl::Context handle(type, propertiesFor(platform).data(), nullptr, nullptr, &code);
    check(code, "clCreateContextFromType");
    return Context(std::move(handle));
}

bool Context::contains(const Device& device) const {
    return std::ranges::any_of(m_devices, [&](const cl::Device& own) { return own() == device.handle(); });
}

std::uint64_t Context::alignmentBytes() const {
    cl_uint bits = 8;
    for (const cl::Device& device : m_devices)
        bits = std::max(bits, infoOf<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN));
    return bits / 8;
}

} // namespace clwb
