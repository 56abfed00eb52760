// The functions that an exported C++ program calls. helpers.py has the same names, with the same meaning.
//
// Export copies the #define and #include <> lines below, and only those sections that a program uses. A section starts
// with a "helper:" line that names what it defines, and may use only the sections above it. The definitions need no
// `inline`, since a program is one source file.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 200
#define CL_HPP_MINIMUM_OPENCL_VERSION 110 // with 120, some releases of CLHPP do not compile for 2.0
#include <CL/opencl.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <memory>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

// Export writes these constants with the engine's values. The values here only let this file compile by itself.
constexpr size_t GUARD_ROOM = 1;
constexpr uint64_t INTEGER_POISON = 1, HALF_POISON = 2, FLOAT_POISON = 3, DOUBLE_POISON = 4;

// helper: exit_code_of
// Calls `program` with the command line's argument, and prints any error that it throws.
int exit_code_of(int program(const char*), int argc, char** argv) {
    try {
        return program(argc > 1 ? argv[1] : nullptr);
    } catch (const cl::BuildError& error) {
        for (const auto& log : error.getBuildLog())
            std::cerr << log.second << '\n';
    } catch (const cl::Error& error) {
        std::cerr << error.what() << " failed with error " << error.err() << '\n';
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    return 2;
}

// helper: Events
using Events = std::vector<cl::Event>;

// helper: Array
// Page-aligned host memory, as USE_HOST_PTR prefers, with room for a guard. Copies of an Array share the memory.
template <class T> struct Array : std::span<T> {
    Array() = default;
    Array(std::span<T> values, std::shared_ptr<void> memory) : std::span<T>(values), owner(memory) {}
    explicit Array(size_t count) {
        const size_t bytes = count * sizeof(T) + GUARD_ROOM;
        void* memory = std::memset(operator new(bytes, std::align_val_t{4096}), 0, bytes);
        *this = {{static_cast<T*>(memory), count},
                 {memory, [](void* p) { operator delete(p, std::align_val_t{4096}); }}};
    }
    T& operator[](size_t index) const {
        if (index >= this->size())
            throw std::out_of_range("the index " + std::to_string(int64_t(index)) + " is outside its array");
        return this->data()[index];
    }
    std::shared_ptr<void> owner;
};

// helper: c_div
// Integer division that reports a zero divisor. PoCL's signal handler would skip the division, and go on.
auto c_div(auto a, auto b) {
    if (b == 0)
        throw std::domain_error("an expression divides by zero");
    return a / b;
}

// helper: c_mod
auto c_mod(auto a, auto b) { return a - c_div(a, b) * b; }

// helper: round_up
int64_t round_up(int64_t n, int64_t m) { return c_div(n + m - 1, m) * m; }

// helper: ceil_div
int64_t ceil_div(int64_t n, int64_t m) { return c_div(n + m - 1, m); }

// helper: size_of
template <class T> int64_t size_of(int64_t lanes = 1) { return lanes * sizeof(T); }

// helper: align
// The step, in elements, between the places where a sub-buffer may start.
template <class T> int64_t align(const cl::Context& context, int64_t lanes = 1) {
    int64_t bytes = 1;
    for (const cl::Device& device : context.getInfo<CL_CONTEXT_DEVICES>())
        bytes = std::max<int64_t>(bytes, device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8);
    return bytes / std::gcd(bytes, size_of<T>(lanes));
}

// helper: find_device
// Finds `argument` in "platform / device". Without an argument, finds `usual`, or else takes the first device.
cl::Device find_device(const char* argument, const std::string& usual) {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> all;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            const std::string label = platform.getInfo<CL_PLATFORM_NAME>() + " / " + device.getInfo<CL_DEVICE_NAME>();
            if (label.find(argument ? argument : usual) != label.npos)
                return device;
            all.push_back(device);
        }
    }
    if (argument || all.empty())
        throw std::runtime_error("there is no such OpenCL device");
    return all.front();
}

// helper: other_device
// Another device of the platform with `name` in its name, skipping `skip` matches. Without one, gives `first`.
cl::Device other_device(const cl::Device& first, const std::string& name = "", int skip = 0) {
    std::vector<cl::Device> devices;
    cl::Platform(first.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices)
        if (device() != first() && device.getInfo<CL_DEVICE_NAME>().find(name) != name.npos && skip-- == 0)
            return device;
    return first;
}

// helper: context_of
cl::Context context_of(const std::vector<cl::Device>& devices) {
    std::vector<cl::Device> distinct;
    for (const cl::Device& device : devices)
        if (std::ranges::none_of(distinct, [&](const cl::Device& known) { return known() == device(); }))
            distinct.push_back(device);
    return cl::Context(distinct);
}

// helper: context_of_type
cl::Context context_of_type(const cl::Device& device, cl_device_type type) {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, cl_context_properties(platform()), 0};
    return cl::Context(type, properties);
}

// helper: out_of_order
// The property for an out-of-order queue, or 0 if the device has no such queues.
cl_command_queue_properties out_of_order(const cl::Device& device) {
    return device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

// helper: read_file
std::string read_file(const std::string& name) {
    std::ifstream file(name, std::ios::binary);
    if (!file)
        throw std::runtime_error("cannot read " + name + ": run the program from the folder that holds it");
    return {std::istreambuf_iterator<char>(file), {}};
}

// helper: build_program
cl::Program build_program(const cl::Context& context, const std::vector<std::string>& files,
                          const std::string& options = "", std::string source = "") {
    for (const std::string& file : files)
        source += read_file(file) + "\n";
    cl::Program program(context, source);
    program.build(options.c_str());
    return program;
}

// helper: values_of
template <class T> Array<T> values_of(size_t count, auto value_at) {
    Array<T> values(count);
    for (size_t i = 0; i < count; ++i)
        values[i] = static_cast<T>(value_at(i));
    return values;
}

// helper: filled
template <class T> Array<T> filled(size_t count, auto value) {
    return values_of<T>(count, [&](size_t) { return value; });
}

// helper: listed
template <class T> Array<T> listed(std::initializer_list<T> list) {
    return values_of<T>(list.size(), [&](size_t i) { return list.begin()[i]; });
}

// helper: load_npy
// The values of a NumPy file in C order and this machine's byte order.
template <class T> Array<T> load_npy(size_t count, const std::string& name) {
    const std::string bytes = read_file(name);
    const size_t start = bytes.find('\n', bytes.find('}', 12)) + 1;
    Array<T> values(count);
    if (start == 0 || bytes.size() - start != values.size_bytes())
        throw std::runtime_error(name + " does not hold " + std::to_string(count) + " values");
    std::memcpy(values.data(), bytes.data() + start, values.size_bytes());
    return values;
}

// helper: bits_of
uint64_t bits_of(auto value) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    return bits;
}

// helper: from_bits
template <class T> T from_bits(uint64_t bits) {
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

// helper: random_bits
// Output number `index` of SplitMix64.
uint64_t random_bits(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// helper: random_integers
// From low to high, both included.
template <class T> Array<T> random_integers(size_t count, T low, T high, uint64_t seed) {
    const __uint128_t span = __uint128_t(uint64_t(high) - uint64_t(low)) + 1;
    seed = random_bits(seed, 0);
    return values_of<T>(count, [&](size_t i) { return uint64_t(low) + uint64_t(random_bits(seed, i) * span >> 64); });
}

// helper: random_reals
// From low to just below high, even after rounding to T.
template <class T> Array<T> random_reals(size_t count, double low, double high, uint64_t seed) {
    const auto above = [](T x) { return double(from_bits<T>(x == 0 ? 1 : bits_of(x) + (x > 0 ? 1 : -1))); };
    const double least = double(T(low)) < low ? above(T(low)) : double(T(low));
    const double most = double(T(high)) < high ? double(T(high)) : -above(-T(high));
    seed = random_bits(seed, 0);
    return values_of<T>(count, [&](size_t i) {
        return std::clamp(low + double(random_bits(seed, i) >> 11) * 0x1p-53 * (high - low), least, most);
    });
}

// helper: poison_bits
// Poison is the value that an output starts with, so that an unwritten element shows. For floats it is a NaN.
template <class T> constexpr uint64_t poison_bits = std::is_integral_v<T> ? INTEGER_POISON >> (64 - 8 * sizeof(T))
                                                    : sizeof(T) == 2      ? HALF_POISON
                                                    : sizeof(T) == 4      ? FLOAT_POISON
                                                                          : DOUBLE_POISON;

// helper: poisoned
template <class T> Array<T> poisoned(size_t count) { return filled<T>(count, from_bits<T>(poison_bits<T>)); }

// helper: inverted
template <class T> Array<T> inverted(const Array<T>& values) {
    return values_of<T>(values.size(), [&](size_t i) { return from_bits<T>(~bits_of(values[i])); });
}

// helper: same_bits
template <class T> bool same_bits(const Array<T>& a, const Array<T>& b) {
    return std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
}

// helper: empty_like
template <class T> Array<T> empty_like(const Array<T>& values) { return Array<T>(values.size()); }

// helper: assign
template <class T> Array<T> assign(const Array<T>& to, const Array<T>& from) {
    std::memcpy(to.data(), from.data(), from.size_bytes());
    return to;
}

// helper: copy_of
template <class T> Array<T> copy_of(const Array<T>& values) { return assign(empty_like(values), values); }

// helper: pinned_copy
// A copy in memory that the driver allocated, which a device can reach while it computes.
template <class T> Array<T> pinned_copy(cl::CommandQueue queue, const Array<T>& values) {
    const size_t bytes = values.size_bytes() + GUARD_ROOM;
    const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes);
    void* memory = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    const auto unmap = [=](void* p) {
        queue.enqueueUnmapMemObject(buffer, p);
        queue.finish();
    };
    return assign(Array<T>({static_cast<T*>(memory), values.size()}, {memory, unmap}), values);
}

// helper: part_of
template <class T> Array<T> part_of(const Array<T>& whole, size_t first, size_t count) {
    if (first + count > whole.size())
        throw std::out_of_range("a region ends beyond its parent");
    return {whole.subspan(first, count), whole.owner};
}

// helper: padded
// A 3-vector is stored with a fourth lane.
template <class T> Array<T> padded(const Array<T>& flat) {
    return values_of<T>(flat.size() / 3 * 4, [&](size_t i) { return i % 4 == 3 ? T() : flat[i - i / 4]; });
}

// helper: unpadded
template <class T> Array<T> unpadded(const Array<T>& stored) {
    return values_of<T>(stored.size() / 4 * 3, [&](size_t i) { return stored[i + i / 3]; });
}

// helper: set_field
// A field has `lanes` values at byte `offset` of each struct of `size` bytes.
template <class T>
void set_field(const Array<cl_uchar>& structs, size_t size, size_t offset, size_t lanes, const Array<T>& values) {
    for (size_t i = 0; i < values.size() / lanes; ++i)
        std::memcpy(&structs[i * size + offset], &values[i * lanes], lanes * sizeof(T));
}

// helper: get_field
template <class T> Array<T> get_field(const Array<cl_uchar>& structs, size_t size, size_t offset, size_t lanes) {
    Array<T> values(structs.size() / size * lanes);
    for (size_t i = 0; i < values.size() / lanes; ++i)
        std::memcpy(&values[i * lanes], &structs[i * size + offset], lanes * sizeof(T));
    return values;
}

// helper: sub_buffer
cl::Buffer sub_buffer(cl::Buffer parent, cl_mem_flags flags, size_t origin, size_t bytes) {
    const cl_buffer_region region{origin, bytes};
    return parent.createSubBuffer(flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

// helper: after
// A wait list, without the steps that have not run yet.
Events after(Events events) {
    std::erase_if(events, [](const cl::Event& event) { return !event(); });
    return events;
}

// helper: wait_for
void wait_for(const Events& events) {
    for (const cl::Event& event : events)
        event.wait();
}

// helper: launch
cl::Event launch(cl::CommandQueue queue, const cl::Kernel& kernel, cl::NDRange global, cl::NDRange local = {},
                 cl::NDRange offset = {}, const Events& waits = {}) {
    cl::Event done;
    queue.enqueueNDRangeKernel(kernel, offset, global, local, &waits, &done);
    return done;
}

// helper: write_buffer
cl::Event write_buffer(cl::CommandQueue queue, const cl::Buffer& to, const auto& from, const Events& waits = {}) {
    cl::Event done;
    queue.enqueueWriteBuffer(to, CL_FALSE, 0, from.size_bytes(), from.data(), &waits, &done);
    return done;
}

// helper: read_buffer
cl::Event read_buffer(cl::CommandQueue queue, const cl::Buffer& from, const auto& to, const Events& waits = {}) {
    cl::Event done;
    queue.enqueueReadBuffer(from, CL_FALSE, 0, to.size_bytes(), to.data(), &waits, &done);
    return done;
}

// helper: copy_buffer
cl::Event copy_buffer(cl::CommandQueue queue, const cl::Buffer& from, const cl::Buffer& to, size_t bytes,
                      const Events& waits = {}) {
    cl::Event done;
    queue.enqueueCopyBuffer(from, to, 0, 0, bytes, &waits, &done);
    return done;
}

// helper: sides_of
// An image's sizes, with the layers of an array as its last side.
std::array<size_t, 3> sides_of(const cl::Image& image) {
    std::array<size_t, 3> sides{1, 1, 1};
    const std::array all{image.getImageInfo<CL_IMAGE_WIDTH>(), image.getImageInfo<CL_IMAGE_HEIGHT>(),
                         image.getImageInfo<CL_IMAGE_DEPTH>(), image.getImageInfo<CL_IMAGE_ARRAY_SIZE>()};
    const cl_mem_object_type type = image.getInfo<CL_MEM_TYPE>();
    sides[0] = all[0];
    if (type != CL_MEM_OBJECT_IMAGE1D)
        sides[1] = all[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 3 : 1];
    if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        sides[2] = all[type == CL_MEM_OBJECT_IMAGE3D ? 2 : 3];
    return sides;
}

// helper: write_image
cl::Event write_image(cl::CommandQueue queue, const cl::Image& to, const auto& from, const Events& waits = {}) {
    cl::Event done;
    queue.enqueueWriteImage(to, CL_FALSE, {}, sides_of(to), 0, 0, from.data(), &waits, &done);
    return done;
}

// helper: read_image
cl::Event read_image(cl::CommandQueue queue, const cl::Image& from, const auto& to, const Events& waits = {}) {
    cl::Event done;
    queue.enqueueReadImage(from, CL_FALSE, {}, sides_of(from), 0, 0, to.data(), &waits, &done);
    return done;
}

// helper: while_mapped
// Calls `work` with the buffer's first `count` values mapped. Returns the event of the unmap.
template <class T> cl::Event while_mapped(cl::CommandQueue queue, const cl::Buffer& buffer, cl_map_flags flags,
                                          size_t count, auto work, const Events& waits = {}) {
    void* memory = queue.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, count * sizeof(T), &waits);
    work(Array<T>({static_cast<T*>(memory), count}, nullptr));
    cl::Event done;
    queue.enqueueUnmapMemObject(buffer, memory, nullptr, &done);
    return done;
}

// helper: write_mapped
template <class T>
cl::Event write_mapped(cl::CommandQueue queue, const cl::Buffer& to, const Array<T>& from, const Events& waits = {}) {
    return while_mapped<T>(
        queue, to, CL_MAP_WRITE_INVALIDATE_REGION, from.size(), [&](auto mapped) { assign(mapped, from); }, waits);
}

// helper: read_mapped
template <class T>
cl::Event read_mapped(cl::CommandQueue queue, const cl::Buffer& from, const Array<T>& to, const Events& waits = {}) {
    const cl::Event done = while_mapped<T>(
        queue, from, CL_MAP_READ, to.size(), [&](auto mapped) { assign(to, mapped); }, waits);
    done.wait();
    return done;
}

// helper: write_mapped_in_place
// For USE_HOST_PTR. Mapping may put the device's old contents into the host's array, so the array is saved first.
template <class T> cl::Event write_mapped_in_place(cl::CommandQueue queue, const cl::Buffer& to, const Array<T>& from,
                                                   const Events& waits = {}) {
    wait_for(waits);
    queue.finish();
    return write_mapped(queue, to, copy_of(from));
}

// helper: write_staged
// Copies through a second buffer, which works even if the buffer's flags deny the host access.
cl::Event write_staged(cl::CommandQueue queue, const cl::Buffer& to, const auto& from, size_t offset = 0) {
    const cl::Buffer staging(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_COPY_HOST_PTR, from.size_bytes(), from.data());
    cl::Event done;
    queue.enqueueCopyBuffer(staging, to, 0, offset, from.size_bytes(), nullptr, &done);
    done.wait();
    return done;
}

// helper: read_staged
// Copies through a second buffer, which works even if the buffer's flags deny the host access.
cl::Event read_staged(cl::CommandQueue queue, const cl::Buffer& from, const auto& to, const Events& waits = {}) {
    const cl::Buffer staging(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, to.size_bytes());
    const cl::Event done = read_buffer(queue, staging, to, {copy_buffer(queue, from, staging, to.size_bytes(), waits)});
    done.wait();
    return done;
}

// helper: allocate_svm
// Shared virtual memory, which is freed with the last copy of the result.
std::shared_ptr<cl_uchar> allocate_svm(cl::CommandQueue queue, cl_svm_mem_flags flags, size_t bytes) {
    const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
    const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
    cl_device_svm_capabilities offered = 0; // the query fails before OpenCL 2.0
    clGetDeviceInfo(device(), CL_DEVICE_SVM_CAPABILITIES, sizeof offered, &offered, nullptr);
    void* memory = offered ? clSVMAlloc(context(), flags, bytes, 0) : nullptr;
    if (!memory)
        throw std::runtime_error("the device has no shared virtual memory of this grain and size");
    const auto release = [=](cl_uchar* pointer) {
        clFinish(queue());
        clSVMFree(context(), pointer);
    };
    return {static_cast<cl_uchar*>(memory), release};
}

// helper: part_of_svm
cl_uchar* part_of_svm(cl_uchar* whole, size_t origin) { return whole + origin; }

// helper: copy_svm
// Either side may also be ordinary host memory.
cl::Event copy_svm(cl::CommandQueue queue, const void* from, void* to, size_t bytes, const Events& waits = {}) {
    std::vector<cl_event> list;
    for (const cl::Event& event : waits)
        list.push_back(event());
    cl::Event done;
    if (const cl_int code = clEnqueueSVMMemcpy(queue(), CL_FALSE, to, from, bytes, cl_uint(list.size()),
                                               list.empty() ? nullptr : list.data(), &done()))
        throw cl::Error(code, "clEnqueueSVMMemcpy");
    return done;
}

// helper: write_svm
cl::Event write_svm(cl::CommandQueue queue, cl_uchar* to, const auto& from, const Events& waits = {}) {
    return copy_svm(queue, from.data(), to, from.size_bytes(), waits);
}

// helper: read_svm
cl::Event read_svm(cl::CommandQueue queue, cl_uchar* from, const auto& to, const Events& waits = {}) {
    return copy_svm(queue, from, to.data(), to.size_bytes(), waits);
}

// helper: while_svm_mapped
// Calls `work` with the first `count` values of coarse-grained SVM mapped. The event ends after the unmap.
template <class T> cl::Event while_svm_mapped(cl::CommandQueue queue, cl_uchar* svm, cl_map_flags flags, size_t count,
                                              auto work, const Events& waits = {}) {
    queue.enqueueMapSVM(svm, CL_TRUE, flags, count * sizeof(T), &waits);
    work(Array<T>({reinterpret_cast<T*>(svm), count}, nullptr));
    queue.enqueueUnmapSVM(svm); // PoCL 6 crashes if this call is asked for an event
    cl::Event done;
    queue.enqueueMarkerWithWaitList(nullptr, &done);
    return done;
}

// helper: with_fine_svm
// Fine-grained SVM needs no map: the host only waits for the earlier commands.
template <class T> cl::Event with_fine_svm(cl::CommandQueue queue, cl_uchar* svm, cl_map_flags, size_t count, auto work,
                                           const Events& waits = {}) {
    cl::Event ready;
    queue.enqueueMarkerWithWaitList(&waits, &ready);
    ready.wait();
    work(Array<T>({reinterpret_cast<T*>(svm), count}, nullptr));
    return ready;
}

// helper: write_svm_mapped
template <class T>
cl::Event write_svm_mapped(cl::CommandQueue queue, cl_uchar* to, const Array<T>& from, const Events& waits = {}) {
    return while_svm_mapped<T>(
        queue, to, CL_MAP_WRITE_INVALIDATE_REGION, from.size(), [&](auto shared) { assign(shared, from); }, waits);
}

// helper: read_svm_mapped
template <class T>
cl::Event read_svm_mapped(cl::CommandQueue queue, cl_uchar* from, const Array<T>& to, const Events& waits = {}) {
    return while_svm_mapped<T>(
        queue, from, CL_MAP_READ, to.size(), [&](auto shared) { assign(to, shared); }, waits);
}

// helper: write_svm_directly
template <class T>
cl::Event write_svm_directly(cl::CommandQueue queue, cl_uchar* to, const Array<T>& from, const Events& waits = {}) {
    return with_fine_svm<T>(
        queue, to, CL_MAP_WRITE_INVALIDATE_REGION, from.size(), [&](auto shared) { assign(shared, from); }, waits);
}

// helper: read_svm_directly
template <class T>
cl::Event read_svm_directly(cl::CommandQueue queue, cl_uchar* from, const Array<T>& to, const Events& waits = {}) {
    return with_fine_svm<T>(
        queue, from, CL_MAP_READ, to.size(), [&](auto shared) { assign(to, shared); }, waits);
}
