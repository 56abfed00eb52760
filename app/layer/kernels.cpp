#include "app/layer/kernels.h"

#include <cstring>

namespace clwb::capturing {
namespace {

void meetKernel(cl_kernel handle, const std::shared_ptr<KnownKernel>& original = nullptr) {
    known<KnownKernel>().erase(handle);
    guarded([&] {
        auto kernel = std::make_shared<KnownKernel>();
        kernel->name = textInfoOf(driver.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
        kernel->nameNote = noteOfName(kernel->name);
        kernel->program = infoOf<cl_program>(driver.clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
        kernel->settings.arguments.resize(infoOf<cl_uint>(driver.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
        if (original) {
            const std::lock_guard lock(original->mutex);
            kernel->settings = original->settings;
        }
        known<KnownKernel>().set(handle, std::move(kernel));
    });
}

cl_kernel createKernel(cl_program program, const char* name, cl_int* error) {
    const cl_kernel kernel = driver.clCreateKernel(program, name, error);
    if (kernel)
        meetKernel(kernel);
    return kernel;
}

cl_kernel cloneKernel(cl_kernel original, cl_int* error) {
    const cl_kernel kernel = driver.clCloneKernel(original, error);
    if (kernel)
        meetKernel(kernel, known<KnownKernel>().find(original));
    return kernel;
}

cl_int createKernels(cl_program program, cl_uint capacity, cl_kernel* kernels, cl_uint* countOut) {
    cl_uint count = 0;
    const cl_int error = driver.clCreateKernelsInProgram(program, capacity, kernels, countOut ? countOut : &count);
    for (cl_uint i = 0; error == CL_SUCCESS && kernels && i < (countOut ? *countOut : count); ++i)
        meetKernel(kernels[i]);
    return error;
}

/// Applies `change` to the kernel's settings if the driver has taken the call, and returns the driver's answer.
template <class Change>
cl_int changeSettings(cl_int error, cl_kernel handle, const Change& change) {
    if (const auto kernel = error == CL_SUCCESS ? known<KnownKernel>().find(handle) : nullptr) {
        const std::lock_guard lock(kernel->mutex);
        if (!guarded([&] { change(kernel->settings); }))
            kernel->settings.isIncomplete = true;
    }
    return error;
}

cl_int setArgument(cl_kernel handle, cl_uint index, std::size_t size, const void* value) {
    return changeSettings(driver.clSetKernelArg(handle, index, size, value), handle, [&](KernelSettings& settings) {
        GivenArgument& argument = settings.arguments.at(index);
        argument.kind = value ? GivenArgument::Kind::Bytes : GivenArgument::Kind::Null;
        argument.size = size;
        argument.bytes.assign(value ? static_cast<const char*>(value) : "", value ? size : 0);
        void* named = nullptr;
        if (value && size == sizeof(named))
            std::memcpy(&named, value, size);
        argument.object = named ? known<HeldObject>().find(named) : nullptr;
    });
}

cl_int setSvmArgument(cl_kernel handle, cl_uint index, const void* pointer) {
    using enum GivenArgument::Kind;
    return changeSettings(driver.clSetKernelArgSVMPointer(handle, index, pointer), handle,
                          [&](KernelSettings& settings) {
                              settings.arguments.at(index) = {pointer ? SvmPointer : Null, sizeof(pointer)};
                          });
}

cl_int setExecutionInfo(cl_kernel handle, cl_kernel_exec_info name, std::size_t size, const void* value) {
    return changeSettings(driver.clSetKernelExecInfo(handle, name, size, value), handle, [&](KernelSettings& settings) {
        settings.reachesSvm |=
            name == CL_KERNEL_EXEC_INFO_SVM_PTRS ||
            (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && *static_cast<const cl_bool*>(value));
    });
}

} // namespace

void hookKernels(cl_icd_dispatch& calls) {
    calls.clCreateKernel = createKernel;
    calls.clCloneKernel = cloneKernel;
    calls.clCreateKernelsInProgram = createKernels;
    calls.clSetKernelArg = setArgument;
    calls.clSetKernelArgSVMPointer = setSvmArgument;
    calls.clSetKernelExecInfo = setExecutionInfo;
}

} // namespace clwb::capturing
