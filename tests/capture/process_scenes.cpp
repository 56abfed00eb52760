// Scenes about queues, events, threads, and how a process ends.
#include "tests/capture/host.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <future>
#include <thread>

namespace {

void launches(const Host& host, const std::string& count) {
    const cl_kernel kernel = host.kernel(increment);
    const cl_mem buffer = host.ints();
    for (int i = 0; i < std::stoi(count); ++i)
        host.launch(kernel, buffer);
    host.printSum(buffer);
}

void threads(const Host& host, const std::string&) {
    std::vector<std::jthread> all;
    for (int i = 0; i < 4; ++i)
        all.emplace_back([own = host]() mutable {
            own.queue = clCreateCommandQueue(own.context, own.device, 0, Checked());
            launches(own, "3000");
        });
}

/// The launch's input is written by a command that waits for an event, which is set only after the launch's call.
void userEvent(const Host& host, const std::string&) {
    Host unordered = host;
    unordered.queue =
        clCreateCommandQueue(host.context, host.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, Checked());
    const cl_kernel kernel = host.kernel(increment);
    const cl_mem buffer = host.ints();
    const cl_event gate = clCreateUserEvent(host.context, Checked());
    const int first = 100, second = 0;
    const std::size_t bytes = Host::items * sizeof(int);
    cl_event filled = nullptr, launched = nullptr;
    Host::setArgument(kernel, 0, buffer);
    check(clEnqueueFillBuffer(unordered.queue, buffer, &first, sizeof(int), 0, bytes, 1, &gate, &filled));
    check(clEnqueueNDRangeKernel(unordered.queue, kernel, 1, nullptr, &Host::items, nullptr, 1, &filled, &launched));
    check(clEnqueueFillBuffer(host.queue, buffer, &second, sizeof(int), 0, bytes, 1, &launched, nullptr));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    host.printSum(buffer);
    check(clFinish(unordered.queue));
}

/// Prints all that would give away the layer's profiling, or the commands that it adds around a launch.
void queries(const Host& host, const std::string&) {
    const cl_kernel kernel = host.kernel(increment);
    Host::setArgument(kernel, 0, host.ints());
    const std::vector<cl_queue_properties> profiled{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0},
        plain{CL_QUEUE_PROPERTIES, 0, 0};
    std::vector<cl_command_queue> queues{host.queue};
    for (const cl_queue_properties* properties :
         {profiled.data(), plain.data(), static_cast<const cl_queue_properties*>(nullptr)})
        queues.push_back(clCreateCommandQueueWithProperties(host.context, host.device, properties, Checked()));
    for (const cl_command_queue queue : queues) {
        cl_command_queue_properties bits = 0;
        std::size_t listBytes = 0;
        cl_event event = nullptr;
        cl_command_type type = 0;
        cl_ulong time = 0;
        check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof(bits), &bits, nullptr));
        check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, nullptr, &listBytes));
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &Host::items, nullptr, 0, nullptr, &event));
        check(clWaitForEvents(1, &event));
        check(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof(type), &type, nullptr));
        std::printf("%lu %zu %x %d\n", bits, listBytes, type,
                    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(time), &time, nullptr));
        check(clReleaseEvent(event));
    }
}

/// Prints the kind of command that a callback is told of, after the application has released its event.
void callback(const Host& host, const std::string&) {
    const cl_kernel kernel = host.kernel(increment);
    const cl_event gate = clCreateUserEvent(host.context, Checked());
    cl_event event = nullptr;
    std::promise<cl_command_type> told;
    Host::setArgument(kernel, 0, host.ints());
    check(clEnqueueNDRangeKernel(host.queue, kernel, 1, nullptr, &Host::items, nullptr, 1, &gate, &event));
    const auto tell = [](cl_event ended, cl_int, void* promise) {
        cl_command_type type = 0;
        check(clGetEventInfo(ended, CL_EVENT_COMMAND_TYPE, sizeof(type), &type, nullptr));
        static_cast<std::promise<cl_command_type>*>(promise)->set_value(type);
    };
    check(clSetEventCallback(event, CL_COMPLETE, tell, &told));
    check(clReleaseEvent(event));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    std::printf("%x\n", told.get_future().get());
}

/// Releases each queue while its launch is pending.
void shortLivedQueues(const Host& host, const std::string&) {
    const cl_kernel kernel = host.kernel(increment);
    Host::setArgument(kernel, 0, host.ints());
    for (int i = 0; i < 20; ++i) {
        const cl_command_queue queue = clCreateCommandQueue(host.context, host.device, 0, Checked());
        const cl_event gate = clCreateUserEvent(host.context, Checked());
        cl_event event = nullptr;
        cl_int status = CL_QUEUED;
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &Host::items, nullptr, 1, &gate, &event));
        check(clReleaseCommandQueue(queue));
        check(clSetUserEventStatus(gate, CL_COMPLETE));
        while (status > CL_COMPLETE) // past the layer, which would otherwise learn of the end here
            check((*reinterpret_cast<cl_icd_dispatch**>(event))
                      ->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr));
    }
}

/// Launches once through the linked loader, and once through the copy of it at this path.
void secondLoader(const Host& host, const std::string& path) {
    void* loader = dlopen(path.c_str(), RTLD_NOW | RTLD_DEEPBIND);
    cl_platform_id platform = nullptr;
    check(reinterpret_cast<decltype(&clGetPlatformIDs)>(dlsym(loader, "clGetPlatformIDs"))(1, &platform, nullptr));
    const cl_kernel kernel = host.kernel(increment);
    host.launch(kernel, host.ints());
    check(reinterpret_cast<decltype(&clEnqueueTask)>(dlsym(loader, "clEnqueueTask"))(host.queue, kernel, 0, nullptr,
                                                                                     nullptr));
}

/// Launch 1 writes to a wild address. With a word, it is the second launch of its kernel.
void crash(const Host& host, const std::string& again) {
    const cl_kernel wild = host.kernel("kernel void k(global int* a, long far) { a[I + far] = 1; }");
    if (again.empty())
        host.launch(host.kernel(increment), host.ints());
    else
        host.launch(wild, host.ints(), cl_long{0});
    host.launch(wild, host.ints(5), cl_long{1} << 44);
}

/// Prints a line once its endless kernel runs.
void hang(const Host& host, const std::string&) {
    const cl_mem flag = host.ints(1, Host::items, CL_MEM_ALLOC_HOST_PTR);
    const auto* seen = static_cast<volatile int*>(
        clEnqueueMapBuffer(host.queue, flag, CL_TRUE, CL_MAP_READ, 0, 2 * sizeof(int), 0, nullptr, nullptr, Checked()));
    host.launch(host.kernel("kernel void k(global volatile int* a) { a[1] = 0; while (a[0]) {} }"), flag);
    check(clFlush(host.queue));
    while (seen[1] != 0) // PoCL's mapped memory is the buffer itself
        std::this_thread::yield();
    std::puts("the kernel runs");
    std::fflush(stdout);
}

} // namespace

Scenes processScenes() {
    return {{"launches", launches},
            {"threads", threads},
            {"user-event", userEvent},
            {"queries", queries},
            {"second-loader", secondLoader},
            {"callback", callback},
            {"short-lived-queues", shortLivedQueues},
            {"crash", crash},
            {"hang", hang}};
}
