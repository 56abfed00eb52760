#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <source_location>
#include <string>
#include <vector>

inline void check(cl_int error, std::source_location place = std::source_location::current()) {
    if (error == CL_SUCCESS)
        return;
    std::fprintf(stderr, "%s:%u: error %d\n", place.file_name(), place.line(), error);
    std::_Exit(EXIT_FAILURE);
}

/// Stands for a call's last argument, and checks the code that the call leaves there.
class Checked {
public:
    explicit Checked(std::source_location place = std::source_location::current()) : m_place(place) {}
    ~Checked() { check(m_error, m_place); }
    operator cl_int*() { return &m_error; }

private:
    std::source_location m_place;
    cl_int m_error = CL_SUCCESS;
};

struct LocalBytes {
    std::size_t size;
};

/// The first device, with a context and a queue. Nothing is released, since each scene is a process of its own.
struct Host {
    static constexpr std::size_t items = 64;

    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;

    Host() {
        cl_platform_id platform = nullptr;
        check(clGetPlatformIDs(1, &platform, nullptr));
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, Checked());
        queue = clCreateCommandQueue(context, device, 0, Checked());
    }

    cl_program unbuilt(const std::string& source) const {
        const char* text = source.c_str();
        return clCreateProgramWithSource(context, 1, &text, nullptr, Checked());
    }

    cl_program program(const std::string& source, const std::string& options = "") const {
        const cl_program made = unbuilt(source);
        check(clBuildProgram(made, 0, nullptr, options.c_str(), nullptr, nullptr));
        return made;
    }

    /// `k` of a source in which I is the global id.
    cl_kernel kernel(const std::string& source, const std::string& options = "") const {
        return clCreateKernel(program("#define I get_global_id(0)\n" + source, options), "k", Checked());
    }

    /// It holds `first`, `first` + 1 and so on.
    cl_mem ints(int first = 0, std::size_t count = items, cl_mem_flags flags = 0) const {
        std::vector<int> values(count);
        std::iota(values.begin(), values.end(), first);
        return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(int), values.data(), Checked());
    }

    static void setArgument(cl_kernel kernel, cl_uint index, LocalBytes local) {
        check(clSetKernelArg(kernel, index, local.size, nullptr));
    }
    template <class Value>
    static void setArgument(cl_kernel kernel, cl_uint index, const Value& value) {
        check(clSetKernelArg(kernel, index, sizeof(Value), &value));
    }

    void launch(cl_kernel kernel, const auto&... arguments) const {
        [[maybe_unused]] cl_uint index = 0;
        (setArgument(kernel, index++, arguments), ...);
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    }

    void printSum(cl_mem buffer) const {
        std::vector<int> values(items);
        check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, items * sizeof(int), values.data(), 0, nullptr, nullptr));
        std::printf("%ld\n", std::accumulate(values.begin(), values.end(), 0L));
    }
};

inline constexpr const char* increment = "kernel void k(global int* a) { ++a[I]; }";

/// What the application can do, by the names that its command line takes. A scene gets the word after its name.
using Scenes = std::map<std::string, void (*)(const Host&, const std::string&)>;
Scenes argumentScenes();
Scenes processScenes();
Scenes programScenes();
