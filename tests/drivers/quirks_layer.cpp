// An OpenCL layer that makes PoCL behave as other drivers do. OPENCL_LAYERS loads it, and CLWB_QUIRK names the quirk.
#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

namespace {

cl_icd_dispatch real;
cl_icd_dispatch own;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

cl_int answer(const void* bytes, std::size_t count, std::size_t size, void* value, std::size_t* sizeReturned) {
    if (value && size < count)
        return CL_INVALID_VALUE;
    if (value)
        std::memcpy(value, bytes, count);
    if (sizeReturned)
        *sizeReturned = count;
    return CL_SUCCESS;
}

template <class T>
std::string bytesOf(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

cl_platform_id realPlatform() {
    cl_platform_id platform = nullptr;
    real.clGetPlatformIDs(1, &platform, nullptr);
    return platform;
}

cl_device_id realDevice(std::size_t index) {
    std::array<cl_device_id, 2> devices{};
    real.clGetDeviceIDs(realPlatform(), CL_DEVICE_TYPE_ALL, 2, devices.data(), nullptr);
    return devices.at(index);
}

/// The first device gives these bytes as its answer to the query.
void answerForFirstDevice(cl_device_info query, const std::string& bytes) {
    static std::map<cl_device_info, std::string> answers;
    answers[query] = bytes;
    own.clGetDeviceInfo = [](cl_device_id device, cl_device_info name, std::size_t size, void* value,
                             std::size_t* sizeReturned) {
        const auto found = answers.find(name);
        if (found == answers.end() || device != realDevice(0))
            return real.clGetDeviceInfo(device, name, size, value, sizeReturned);
        return answer(found->second.data(), found->second.size(), size, value, sizeReturned);
    };
}

/// Every build fails with the code in CLWB_QUIRK_CODE and the log in CLWB_QUIRK_LOG.
void failBuilds() {
    own.clBuildProgram = [](auto...) -> cl_int { return std::stoi(variable("CLWB_QUIRK_CODE")); };
    own.clGetProgramBuildInfo = [](cl_program, cl_device_id, cl_program_build_info, std::size_t size, void* value,
                                   std::size_t* sizeReturned) {
        const std::string log = variable("CLWB_QUIRK_LOG");
        return answer(log.c_str(), log.size() + 1, size, value, sizeReturned);
    };
}

/// PoCL has no non-uniform groups, so the smaller last group of a launch in one dimension is launched by itself.
void runNonUniformGroups() {
    own.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                                    cl_uint waits, const cl_event* list, cl_event* event) {
        const std::size_t rest = dimensions == 1 && local && !offset ? *global % *local : 0;
        if (rest == 0)
            return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, list, event);
        const std::size_t whole = *global - rest;
        if (whole > 0)
            real.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &whole, local, waits, list, nullptr);
        return real.clEnqueueNDRangeKernel(queue, kernel, 1, &whole, &rest, &rest, waits, list, event);
    };
}

/// A USE_HOST_PTR buffer gets memory of its own, as on a discrete GPU. A map copies that memory over the host's array,
/// and an unmap copies the array back. A map that invalidates leaves the array undefined, as the specification allows.
void cacheHostArrays() {
    static std::map<cl_mem, char*> arrays;
    static std::map<void*, std::size_t> mappedSizes;
    own.clCreateBuffer = [](cl_context context, cl_mem_flags flags, std::size_t size, void* host, cl_int* code) {
        const bool borrows = (flags & CL_MEM_USE_HOST_PTR) != 0;
        cl_mem buffer = real.clCreateBuffer(
            context, borrows ? flags ^ (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) : flags, size, host, code);
        arrays[buffer] = borrows ? static_cast<char*>(host) : nullptr;
        return buffer;
    };
    own.clCreateSubBuffer = [](cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                               cl_int* code) {
        cl_mem buffer = real.clCreateSubBuffer(parent, flags, type, region, code);
        arrays[buffer] =
            arrays[parent] ? arrays[parent] + static_cast<const cl_buffer_region*>(region)->origin : nullptr;
        return buffer;
    };
    own.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                std::size_t offset, std::size_t size, cl_uint waits, const cl_event* list,
                                cl_event* event, cl_int* code) -> void* {
        if (!arrays[buffer])
            return real.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, waits, list, event, code);
        char* mapped = arrays[buffer] + offset;
        *code = real.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, mapped, waits, list, event);
        if (flags == CL_MAP_WRITE_INVALIDATE_REGION)
            std::memset(mapped, 0x55, size);
        mappedSizes[mapped] = size;
        return mapped;
    };
    own.clEnqueueUnmapMemObject = [](cl_command_queue queue, cl_mem buffer, void* mapped, cl_uint waits,
                                     const cl_event* list, cl_event* event) {
        if (!arrays[buffer])
            return real.clEnqueueUnmapMemObject(queue, buffer, mapped, waits, list, event);
        const auto offset = static_cast<std::size_t>(static_cast<char*>(mapped) - arrays[buffer]);
        return real.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, mappedSizes[mapped], mapped, waits, list,
                                         event);
    };
}

/// PoCL's two devices are on two platforms of one name, and no context can hold both.
void splitPlatform() {
    static auto* const twin = reinterpret_cast<cl_platform_id>(&own); // any address that is no real platform
    own.clGetPlatformIDs = [](cl_uint room, cl_platform_id* platforms, cl_uint* count) -> cl_int {
        const std::array both{realPlatform(), twin};
        if (platforms)
            std::copy_n(both.begin(), std::min(room, 2U), platforms);
        if (count)
            *count = 2;
        return CL_SUCCESS;
    };
    own.clGetPlatformInfo = [](cl_platform_id, auto... rest) {
        return real.clGetPlatformInfo(realPlatform(), rest...);
    };
    own.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type, cl_uint, cl_device_id* devices,
                            cl_uint* count) -> cl_int {
        if (devices)
            *devices = realDevice(platform == twin ? 1 : 0);
        if (count)
            *count = 1;
        return CL_SUCCESS;
    };
    own.clCreateContext = [](const cl_context_properties*, cl_uint count, const cl_device_id* devices, auto notify,
                             void* data, cl_int* code) -> cl_context {
        if (count == 1)
            return real.clCreateContext(nullptr, count, devices, notify, data, code);
        *code = CL_INVALID_DEVICE;
        return nullptr;
    };
}

/// The compiler is of the embedded profile, and has no 64-bit integers.
void dropLong() {
    answerForFirstDevice(CL_DEVICE_PROFILE, bytesOf("EMBEDDED_PROFILE"));
    own.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** texts, const std::size_t* sizes,
                                       cl_int* code) {
        std::string source = "#define __EMBEDDED_PROFILE__ 1\n#undef cles_khr_int64\n#undef __opencl_c_int64\n";
        for (const char* type : {"long", "ulong"})
            for (const char* lanes : {"", "2", "3", "4", "8", "16"})
                source.append("#define ").append(type).append(lanes).append(" no_64_bit_integers\n");
        for (cl_uint i = 0; i < count; ++i)
            source.append(texts[i], sizes && sizes[i] > 0 ? sizes[i] : std::strlen(texts[i]));
        const char* text = source.c_str();
        return real.clCreateProgramWithSource(context, 1, &text, nullptr, code);
    };
}

void install(const std::string& quirk) {
    if (quirk == "failing_build") {
        failBuilds();
    } else if (quirk == "non_uniform") {
        answerForFirstDevice(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, bytesOf<cl_bool>(CL_TRUE));
        runNonUniformGroups();
    } else if (quirk == "opencl_2_0") {
        answerForFirstDevice(CL_DEVICE_VERSION, bytesOf("OpenCL 2.0 fake"));
        runNonUniformGroups();
    } else if (quirk == "opencl_1_1") {
        answerForFirstDevice(CL_DEVICE_VERSION, bytesOf("OpenCL 1.1 fake"));
    } else if (quirk == "no_svm") {
        answerForFirstDevice(CL_DEVICE_SVM_CAPABILITIES, bytesOf<cl_device_svm_capabilities>(0));
    } else if (quirk == "coarse_svm_only") {
        answerForFirstDevice(CL_DEVICE_SVM_CAPABILITIES,
                             bytesOf<cl_device_svm_capabilities>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
    } else if (quirk == "unavailable") {
        answerForFirstDevice(CL_DEVICE_AVAILABLE, bytesOf<cl_bool>(CL_FALSE));
    } else if (quirk == "no_compiler") {
        answerForFirstDevice(CL_DEVICE_COMPILER_AVAILABLE, bytesOf<cl_bool>(CL_FALSE));
    } else if (quirk == "cached_host_arrays") {
        cacheHostArrays();
    } else if (quirk == "twin_platforms") {
        splitPlatform();
    } else if (quirk == "no_long") {
        dropLong();
    } else {
        std::abort();
    }
}

} // namespace

cl_int clGetLayerInfo(cl_layer_info name, std::size_t size, void* value, std::size_t* sizeReturned) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return answer(&version, sizeof version, size, value, sizeReturned);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entriesReturned,
                   const cl_icd_dispatch** layer) {
    *entriesReturned = std::min<cl_uint>(entries, sizeof real / sizeof(void*));
    std::memcpy(&real, target, *entriesReturned * sizeof(void*));
    own = real;
    install(variable("CLWB_QUIRK"));
    *layer = &own;
    return CL_SUCCESS;
}
