#include "core/opencl/platform.h"

#include "core/report/queries.h"

#include <cstring>

namespace clwb {
namespace {

/// A device that fails one query can still be listed and tried.
template <class T, class Object>
T infoOr(const Object& object, cl_uint name, T fallback) {
    try {
        return infoOf<T>(object, name);
    } catch (const OpenClError&) {
        return fallback;
    }
}

DeviceSummary summarize(const cl::Device& device, const std::string& platform) {
    const auto type = infoOr<cl_device_type>(device, CL_DEVICE_TYPE, 0);
    // Oclgrind claims every type at once; a simulator must not be preferred as a GPU.
    const bool isEverything = (type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) != 0;
    return {.name = infoOr<std::string>(device, CL_DEVICE_NAME, "unnamed device"),
            .platform = platform,
            .kind = isEverything                               ? DeviceKind::Other
                    : (type & CL_DEVICE_TYPE_GPU) != 0         ? DeviceKind::Gpu
                    : (type & CL_DEVICE_TYPE_CPU) != 0         ? DeviceKind::Cpu
                    : (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceKind::Accelerator
                                                               : DeviceKind::Other,
            .alignmentBytes = std::max<cl_uint>(1, infoOr<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 0) / 8),
            .outOfOrder =
                (infoOr<cl_ulong>(device, CL_DEVICE_QUEUE_PROPERTIES, 0) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
            .images = infoOr<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT, CL_FALSE) != CL_FALSE};
}

InfoValue decode(const std::string& bytes, Query::Type type) {
    if (type == Query::Type::Text)
        return std::string(trimmed(bytes.c_str()));
    std::vector<std::uint64_t> numbers(std::max<std::size_t>(1, (bytes.size() + 7) / 8));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    if (type == Query::Type::Sizes)
        return numbers;
    return type == Query::Type::Bool ? InfoValue(numbers[0] != 0) : InfoValue(numbers[0]);
}

template <class Handle, class Getter>
std::vector<InfoEntry> ask(Handle handle, Getter get, std::span<const Query> queries) {
    std::vector<InfoEntry> info;
    for (const Query& query : queries) {
        std::size_t size = 0;
        if (get(handle, query.id, 0, nullptr, &size) != CL_SUCCESS)
            continue;
        std::string bytes(size, '\0');
        if (get(handle, query.id, size, bytes.data(), nullptr) == CL_SUCCESS)
            info.push_back({query.key, decode(bytes, query.type)});
    }
    return info;
}

} // namespace

std::vector<Platform> findPlatforms() {
    std::vector<cl::Platform> handles;
    if (const cl_int code = cl::Platform::get(&handles); code != CL_PLATFORM_NOT_FOUND_KHR)
        check(code, "clGetPlatformIDs");
    std::vector<Platform> platforms;
    for (const cl::Platform& handle : handles) {
        Platform& platform =
            platforms.emplace_back(Platform{handle, infoOr<std::string>(handle, CL_PLATFORM_NAME, "unnamed platform")});
        std::vector<cl::Device> devices;
        handle.getDevices(CL_DEVICE_TYPE_ALL, &devices); // a platform that cannot tell has none to offer
        for (const cl::Device& device : devices)
            platform.devices.push_back({device, handle(), summarize(device, platform.name)});
    }
    return platforms;
}

DeviceListing describePlatforms(const std::vector<Platform>& platforms) {
    DeviceListing listing;
    for (const Platform& platform : platforms) {
        ListedPlatform& listed = listing.platforms.emplace_back(
            ListedPlatform{platform.name, ask(platform.handle(), clGetPlatformInfo, platformQueries())});
        for (const Device& device : platform.devices)
            listed.devices.push_back({device.summary, ask(device.handle(), clGetDeviceInfo, deviceQueries())});
    }
    return listing;
}

} // namespace clwb
