// Hosts as a person would write them, as baselines:
//   add KERNEL COUNT     fills two arrays, adds them with float_add, and checks the sums
//   spin KERNEL ROUNDS   prints the median nanoseconds of spin, by its events
//   float4 - COUNT       prints those of a float4 vector add
//   loop KERNEL PASSES   launches many_passes again and again, without events, and checks the result
//   empty - LAUNCHES     prints the nanoseconds that one of so many launches of an empty kernel takes
//   wait KERNEL ROUNDS   prints those of a launch of spin and the wait for it
#include "tests/bench/plain.h"

#include <algorithm>
#include <chrono>
#include <iostream>

namespace {

struct Host {
    cl::Device device = chooseDevice();
    cl::Context context{device};
    cl::CommandQueue queue{context, device, CL_QUEUE_PROFILING_ENABLE};

    cl::Kernel build(const std::string& source, const char* name) const {
        const cl::Program program(context, source);
        program.build(device);
        return {program, name};
    }

    cl_ulong launch(const cl::Kernel& kernel, std::size_t items, const cl::NDRange& local) const {
        cl::Event event;
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, local, nullptr, &event);
        event.wait();
        return event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
               event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    }

    void printMedian(const cl::Kernel& kernel, std::size_t items, const cl::NDRange& local) const {
        std::vector<cl_ulong> times(51);
        std::ranges::generate(times, [&] { return launch(kernel, items, local); });
        std::ranges::sort(times);
        std::cout << times[times.size() / 2] << '\n';
    }
};

int add(const Host& host, cl::Kernel kernel, std::size_t count, bool isTimed) {
    std::vector<float> a(count), b(count), c(count);
    unsigned state = 1;
    for (std::vector<float>* array : {&a, &b})
        std::ranges::generate(
            *array, [&] { return static_cast<float>((state = state * 1664525 + 1013904223) >> 8) * 0x1p-24F; });
    const std::size_t bytes = count * sizeof(float);
    const cl::Buffer first(host.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, a.data());
    const cl::Buffer second(host.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, b.data());
    const cl::Buffer sums(host.context, CL_MEM_WRITE_ONLY, bytes);
    kernel.setArg(0, first);
    kernel.setArg(1, second);
    kernel.setArg(2, sums);
    if (isTimed)
        host.printMedian(kernel, count / 4, cl::NullRange);
    else
        host.launch(kernel, count, cl::NullRange);
    host.queue.enqueueReadBuffer(sums, CL_TRUE, 0, bytes, c.data());
    for (std::size_t i = 0; i < count; ++i)
        if (c[i] != a[i] + b[i])
            return 1;
    return 0;
}

int loop(const Host& host, cl::Kernel kernel, int passes) {
    const cl::CommandQueue queue(host.context, host.device); // without profiling
    std::vector<int> values(64);
    const std::size_t bytes = values.size() * sizeof(int);
    cl::Buffer from(host.context, CL_MEM_COPY_HOST_PTR, bytes, values.data());
    cl::Buffer to(host.context, CL_MEM_COPY_HOST_PTR, bytes, values.data());
    for (int t = 0; t < passes; ++t) {
        kernel.setArg(0, from);
        kernel.setArg(1, to);
        kernel.setArg(2, t);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, values.size());
        std::swap(from, to);
        if (t % 1024 == 1023) // or else the driver holds a million commands
            queue.finish();
    }
    queue.enqueueReadBuffer(from, CL_TRUE, 0, bytes, values.data());
    return std::ranges::count(values, passes / 2) == std::ssize(values) ? 0 : 1;
}

/// Prints the median of many batches, which leaves out the build and the first launches.
void printLaunchCost(const Host& host, const cl::Kernel& kernel, std::size_t items, std::size_t launchesInBatch) {
    const cl::CommandQueue queue(host.context, host.device); // without profiling
    std::vector<std::chrono::nanoseconds> times(launchesInBatch > 1 ? 51 : 2001);
    std::ranges::generate(times, [&] {
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t i = 0; i < launchesInBatch; ++i)
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, items);
        queue.finish();
        return std::chrono::steady_clock::now() - start;
    });
    std::ranges::sort(times);
    std::cout << times[times.size() / 2].count() / static_cast<std::int64_t>(launchesInBatch) << '\n';
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 4)
        return 2;
    const std::string mode = argv[1];
    const std::size_t number = std::stoull(argv[3]);
    const Host host;
    if (mode == "add")
        return add(host, host.build(textOf(argv[2]), "float_add"), number, false);
    if (mode == "loop")
        return loop(host, host.build(textOf(argv[2]), "many_passes"), static_cast<int>(number));
    if (mode == "float4")
        return add(host,
                   host.build("kernel void add(global const float4 *a, global const float4 *b, global float4 *c) {"
                              " size_t i = get_global_id(0); c[i] = a[i] + b[i]; }",
                              "add"),
                   number, true);
    if (mode == "empty") {
        printLaunchCost(host, host.build("kernel void nothing() {}", "nothing"), 1, number);
        return 0;
    }
    constexpr std::size_t items = 4096;
    cl::Kernel kernel = host.build(textOf(argv[2]), "spin");
    const cl::Buffer out(host.context, CL_MEM_WRITE_ONLY, items * sizeof(cl_uint));
    kernel.setArg(0, out);
    kernel.setArg(1, static_cast<cl_uint>(number));
    if (mode == "wait")
        printLaunchCost(host, kernel, items, 1);
    else
        host.printMedian(kernel, items, 64);
}
