// Scenes about what a kernel is given.
#include "tests/capture/host.h"

#include <CL/cl_icd.h>

#include <array>
#include <cfloat>
#include <cmath>

namespace {

void scalars(const Host& host, const std::string&) {
    const cl_kernel kernel = host.kernel(R"(
        typedef ulong wide;
        kernel void k(global ulong* i, wide handle, long lowest, ulong highest, float zero, float largest, float tiny,
                      float nothing, double huge, char3 small) {
            ulong all[] = {handle, lowest, highest, as_uint(zero), as_uint(largest), as_uint(tiny), isnan(nothing),
                           as_ulong(huge), small.x, small.z};
            i[I] = all[I % 10];
        })");
    const cl_mem out = host.ints(0, 2 * Host::items);
    host.launch(kernel, out, host.ints(), CL_LONG_MIN, CL_ULONG_MAX, -0.0F, FLT_MAX, FLT_TRUE_MIN, NAN,
                1.2345678901234567e20, cl_char3{{-1, 2, -3}});
}

void structs(const Host& host, const std::string&) {
    struct Body {
        cl_char kind;
        cl_float mass;
        cl_int2 cell;
    };
    static const Body change{-7, 0.1F, {{5, 6}}}; // static, so that its padding is zero
    std::vector<Body> bodies(Host::items, {1, 2.5F, {{3, 4}}});
    const cl_mem buffer =
        clCreateBuffer(host.context, CL_MEM_USE_HOST_PTR, bodies.size() * sizeof(Body), bodies.data(), Checked());
    host.launch(host.kernel(R"(
        typedef struct { char kind; float mass; int2 cell; } Body;
        kernel void k(global Body* bodies, Body change, constant Body* padded) {
            bodies[I].mass *= change.mass;
            bodies[I].cell += change.cell + change.kind + padded->kind;
        })"),
                buffer, change, host.ints(9, 5));
    check(clFinish(host.queue));
}

void regions(const Host& host, const std::string&) {
    cl_uint bits = 0;
    check(clGetDeviceInfo(host.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof(bits), &bits, nullptr));
    const std::size_t step = std::max<std::size_t>(bits / 8, Host::items * sizeof(int));
    const cl_mem parent = host.ints(0, 8 * step / sizeof(int));
    const auto region = [&](std::size_t first, std::size_t steps) {
        const cl_buffer_region bytes{first * step, steps * step};
        return clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &bytes, Checked());
    };
    const cl_mem out = region(6, 1);
    host.launch(host.kernel("kernel void k(global const int* a, global const int* b, global int* out) { out[I] = 1000 "
                            "* a[I] + b[I]; }"),
                region(1, 2), region(2, 2), out);
    host.printSum(out);
}

void oneBufferTwice(const Host& host, const std::string&) {
    const cl_mem both = host.ints();
    host.launch(
        host.kernel(
            "kernel void k(global int* a, global const uint* b, global int* none) { a[I] = 5; a[I] += b[I] + !none; }"),
        both, both, cl_mem{});
    host.printSum(both);
}

void hiddenFromHost(const Host& host, const std::string&) {
    host.launch(host.kernel(increment), host.ints(7, Host::items, CL_MEM_HOST_NO_ACCESS));
}

void localMemoryAndOffset(const Host& host, const std::string&) {
    const cl_kernel kernel = host.kernel(R"(
        kernel void k(global int* grid, local int* row) {
            row[get_local_id(0)] = grid[get_global_id(1) * 8 + I];
            barrier(CLK_LOCAL_MEM_FENCE);
            grid[get_global_id(1) * 8 + I] = row[3 - get_local_id(0)];
        })");
    Host::setArgument(kernel, 0, host.ints());
    Host::setArgument(kernel, 1, LocalBytes{16});
    const std::array<std::size_t, 2> offset{4, 2}, global{4, 6}, local{4, 1};
    check(
        clEnqueueNDRangeKernel(host.queue, kernel, 2, offset.data(), global.data(), local.data(), 0, nullptr, nullptr));
}

void images(const Host& host, const std::string&) {
    const auto image = [&](cl_mem_flags flags, cl_image_format format, cl_image_desc description) {
        std::vector<cl_uchar> bytes(1 << 16);
        std::iota(bytes.begin(), bytes.end(), cl_uchar{0});
        return clCreateImage(host.context, flags | CL_MEM_COPY_HOST_PTR, &format, &description, bytes.data(),
                             Checked());
    };
    host.launch(
        host.kernel(R"(
        kernel void k(read_only image2d_t photo, sampler_t sampler, read_only image3d_t volume, write_only image2d_t out) {
            write_imagef(out, (int2)(I % 8, I / 8), read_imagef(photo, sampler, (float2)(I / 20.f, I / 50.f)) +
                                                    read_imagef(volume, (int4)(I % 4, I / 4 % 3, I % 2, 0)));
        })"),
        image(CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, {CL_RGBA, CL_UNORM_INT8}, {CL_MEM_OBJECT_IMAGE2D, 5, 7}),
        clCreateSampler(host.context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, Checked()),
        image(CL_MEM_READ_ONLY, {CL_RGBA, CL_UNORM_INT16}, {CL_MEM_OBJECT_IMAGE3D, 4, 3, 2}),
        image(CL_MEM_WRITE_ONLY, {CL_RGBA, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE2D, 8, 8}));
}

void sharedVirtualMemory(const Host& host, const std::string&) {
    const cl_kernel kernel = host.kernel(increment);
    check(
        clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(host.context, CL_MEM_READ_WRITE, Host::items * sizeof(int), 0)));
    host.launch(kernel);
}

/// An extension's function goes straight to the driver, as this call does.
void argumentPastTheLayer(const Host& host, const std::string&) {
    const cl_kernel kernel = host.kernel(increment);
    const cl_mem buffer = host.ints();
    check((*reinterpret_cast<cl_icd_dispatch**>(kernel))->clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    host.launch(kernel);
}

void reusedHandles(const Host& host, const std::string&) {
    for (int round = 1; round <= 3; ++round) {
        const cl_program program = host.program("kernel void k(global int* a) { a[get_global_id(0)] *= FACTOR; }",
                                                "-DFACTOR=" + std::to_string(round + 1));
        const cl_kernel kernel = clCreateKernel(program, "k", Checked());
        const cl_mem buffer = host.ints(round, Host::items * round);
        host.launch(kernel, buffer);
        host.printSum(buffer);
        check(clReleaseMemObject(buffer));
        check(clReleaseKernel(kernel));
        check(clReleaseProgram(program));
    }
}

/// Its output holds a buffer's address, which no replay has.
void unrepeatable(const Host& host, const std::string&) {
    host.launch(host.kernel("kernel void k(global int* steady, global int* address) { ++steady[I]; address[I] = "
                            "(ulong)address >> 4; }"),
                host.ints(), host.ints());
    host.launch(
        host.kernel("kernel void k(global int* input, global int* address) { address[I] = (ulong)address >> 4; }"),
        host.ints(), host.ints());
}

/// Each of the two kernels gets a MiB times the word, with the same contents.
void largeInput(const Host& host, const std::string& mebibytes) {
    const cl_mem out = host.ints();
    for (const std::string sign : {"+", "-"})
        host.launch(
            host.kernel("kernel void k(global const int* in, global int* out) { out[I] " + sign + "= in[I] + 1; }"),
            host.ints(0, std::stoul(mebibytes) << 18, CL_MEM_READ_ONLY), out);
    host.launch(host.kernel(increment), out);
    host.printSum(out);
}

void errorFlag(const Host& host, const std::string&) {
    host.launch(host.kernel("kernel void k(global int* a, global int* error) { if (++a[I] < 0) *error = 1; }"),
                host.ints(), host.ints());
}

void readPastTheEnd(const Host& host, const std::string&) {
    host.launch(host.kernel("kernel void k(global const int* in, global int* out) {\n out[I] = in[I + 1] * 0 + 1; }",
                            "-cl-opt-disable"),
                host.ints(), host.ints());
}

} // namespace

Scenes argumentScenes() {
    return {{"scalars", scalars},
            {"structs", structs},
            {"regions", regions},
            {"one-buffer-twice", oneBufferTwice},
            {"hidden-from-host", hiddenFromHost},
            {"local-and-offset", localMemoryAndOffset},
            {"images", images},
            {"error-flag", errorFlag},
            {"svm", sharedVirtualMemory},
            {"past-the-layer", argumentPastTheLayer},
            {"reused-handles", reusedHandles},
            {"unrepeatable", unrepeatable},
            {"large-input", largeInput},
            {"read-past-the-end", readPastTheEnd}};
}
