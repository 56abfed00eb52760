// An OpenCL driver with one platform and one device, which misbehaves in the way that FAULT names.
#include <CL/cl_icd.h>

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <string_view>

namespace {

using namespace std::literals;

constexpr std::string_view fault = FAULT;

cl_icd_dispatch calls;
cl_icd_dispatch* platform = &calls;
cl_icd_dispatch* device = &calls;

cl_int answer(std::string_view bytes, std::size_t size, void* value, std::size_t* sizeReturned) {
    if (value && size < bytes.size())
        return CL_INVALID_VALUE;
    if (value)
        std::memcpy(value, bytes.data(), bytes.size());
    if (sizeReturned)
        *sizeReturned = bytes.size();
    return CL_SUCCESS;
}

cl_int platformInfo(cl_platform_id, cl_platform_info name, std::size_t size, void* value, std::size_t* sizeReturned) {
    return answer(name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd\0"sv
                  : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 fake\0"sv
                                                 : "Fake\0"sv,
                  size, value, sizeReturned);
}

cl_int deviceIds(cl_platform_id, cl_device_type type, cl_uint, cl_device_id* devices, cl_uint* count) {
    while (fault == "hang")
        ::pause();
    if (type != CL_DEVICE_TYPE_ALL)
        return CL_DEVICE_NOT_FOUND;
    if (devices)
        devices[0] = reinterpret_cast<cl_device_id>(&device);
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int deviceInfo(cl_device_id, cl_device_info name, std::size_t size, void* value, std::size_t* sizeReturned) {
    if (fault == "crash_on_query" && name == CL_DEVICE_MAX_CLOCK_FREQUENCY)
        std::raise(SIGKILL);
    switch (name) {
    case CL_DEVICE_NAME:
        return answer("<b>caf\xe9 \"\\\x01|\xff  \0junk"sv, size, value, sizeReturned);
    case CL_DEVICE_VENDOR:
        return answer("no terminator"sv, size, value, sizeReturned);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer("\7"sv, size, value, sizeReturned);
    case CL_DEVICE_PLATFORM: {
        const void* own = &platform;
        return answer({reinterpret_cast<const char*>(&own), sizeof own}, size, value, sizeReturned);
    }
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int keep(cl_device_id) {
    return CL_SUCCESS;
}

cl_int platformIds(cl_uint, cl_platform_id* platforms, cl_uint* count) {
    if (fault == "crash_on_load")
        std::raise(SIGSEGV);
    calls.clGetPlatformInfo = platformInfo;
    calls.clGetDeviceIDs = deviceIds;
    calls.clGetDeviceInfo = deviceInfo;
    calls.clRetainDevice = calls.clReleaseDevice = keep;
    if (platforms)
        platforms[0] = reinterpret_cast<cl_platform_id>(&platform);
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

} // namespace

#ifdef EXPORTS_ENTRY_POINT
extern "C" cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    return platformIds(room, platforms, count);
}
#endif

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
    if (fault == "symbol_only" && name == "clIcdGetPlatformIDsKHR"sv)
        return nullptr;
    return name == "clIcdGetPlatformIDsKHR"sv ? reinterpret_cast<void*>(platformIds)
           : name == "clGetPlatformInfo"sv    ? reinterpret_cast<void*>(platformInfo)
                                              : nullptr;
}
