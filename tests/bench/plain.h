#pragma once

// What the plain hosts share. They use nothing of clworkbench's.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <fstream>
#include <sstream>

/// A GPU, or else a CPU, as "auto" chooses.
inline cl::Device chooseDevice() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl_device_type type : {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU})
        for (const cl::Platform& platform : platforms)
            if (cl_device_id id = nullptr; clGetDeviceIDs(platform(), type, 1, &id, nullptr) == CL_SUCCESS)
                return cl::Device(id);
    throw std::runtime_error("no OpenCL device");
}

inline std::string textOf(const std::string& path) {
    std::stringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}
