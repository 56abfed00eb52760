// The baseline of a run after an edit. For each line "edit NUMBER" of its input, a plain host builds a vector add that
// the driver has not seen, launches it once, and prints the milliseconds. It keeps its context, as the runner does.
#include "tests/bench/plain.h"

#include <chrono>
#include <iostream>

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    constexpr std::size_t count = 2048;
    const std::string source = textOf(argv[1]);
    const cl::Device device = chooseDevice();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cl::Buffer input(context, CL_MEM_READ_ONLY, count * sizeof(cl_int));
    const cl::Buffer output(context, CL_MEM_WRITE_ONLY, count * sizeof(cl_int));
    for (std::string line; std::getline(std::cin, line);) {
        const auto start = std::chrono::steady_clock::now();
        const cl::Program program(context, source + "constant int edit = " + line.substr(5) + ";\n");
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
