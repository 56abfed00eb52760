// The baseline of a run after an edit. For each line "edit NUMBER" of its input, a plain host builds a vector add that
// the driver has not seen, launches it once, and prints the milliseconds. It keeps its context, as the runner does.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

/// A GPU, or else a CPU, as "auto" chooses.
cl::Device chooseDevice() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl_device_type type : {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU})
        for (const cl::Platform& platform : platforms)
            if (cl_device_id id = nullptr; clGetDeviceIDs(platform(), type, 1, &id, nullptr) == CL_SUCCESS)
                return cl::Device(id);
    throw std::runtime_error("no OpenCL device");
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    constexpr std::size_t count = 2048;
    std::stringstream source;
    source << std::ifstream(argv[1]).rdbuf();
    const cl::Device device = chooseDevice();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cl::Buffer input(context, CL_MEM_READ_ONLY, count * sizeof(cl_int));
    const cl::Buffer output(context, CL_MEM_WRITE_ONLY, count * sizeof(cl_int));
    for (std::string line; std::getline(std::cin, line);) {
        const auto start = std::chrono::steady_clock::now();
        const cl::Program program(context, source.str() + "constant int edit = " + line.substr(5) + ";\n");
        program.build(device);
        cl::Kernel kernel(program, "vector_add");
        kernel.setArg(0, input);
        kernel.setArg(1, input);
        kernel.setArg(2, output);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(count));
        queue.finish();
        std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()
                  << std::endl;
    }
}
