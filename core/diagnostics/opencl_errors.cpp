#include "core/diagnostics/opencl_errors.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb {
namespace {

struct KnownError {
    int code;
    const char* name;
    const char* cause;
};

constexpr KnownError knownErrors[] = {
    {-1, "CL_DEVICE_NOT_FOUND", "the platform has no device of this type"},
    {-2, "CL_DEVICE_NOT_AVAILABLE", "the device is busy or switched off; another program may hold it exclusively"},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "this driver has no compiler; choose another device"},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     "the device's memory is full; make the buffers smaller, or close other programs"},
    {-5, "CL_OUT_OF_RESOURCES",
     "on a GPU this is usually an access outside a buffer, or a work-group that needs too many registers"},
    {-6, "CL_OUT_OF_HOST_MEMORY", "the driver could not get host memory; make the buffers smaller"},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE", "the queue has no profiling, or the command has not ended"},
    {-8, "CL_MEM_COPY_OVERLAP", "the source and the destination overlap"},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "the two images have different formats"},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED",
     "the device lacks this channel order and type; RGBA with FLOAT or UNORM_INT8 always works"},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "the source does not compile; see the build log"},
    {-12, "CL_MAP_FAILURE", "the driver could not map the region; try a read or a write"},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET", "the sub-buffer does not start at a multiple of the device's alignment"},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "an earlier command failed on the device, often by an access outside a buffer"},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", "the source does not compile; see the build log"},
    {-16, "CL_LINKER_NOT_AVAILABLE", "this driver has no linker"},
    {-17, "CL_LINK_PROGRAM_FAILURE", "a function is declared but never defined"},
    {-18, "CL_DEVICE_PARTITION_FAILED", "the device cannot be split in this way"},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE", "the driver kept no names of the kernel's parameters"},
    {-30, "CL_INVALID_VALUE", "a flag, size or query is out of range, or unknown to this driver"},
    {-31, "CL_INVALID_DEVICE_TYPE", "the driver does not know this device type"},
    {-32, "CL_INVALID_PLATFORM", "the platform is gone; rescan the devices"},
    {-33, "CL_INVALID_DEVICE", "the device is not in this context; one context covers one platform"},
    {-34, "CL_INVALID_CONTEXT", "the objects belong to different contexts"},
    {-35, "CL_INVALID_QUEUE_PROPERTIES", "the device lacks this kind of queue; switch out-of-order execution off"},
    {-36, "CL_INVALID_COMMAND_QUEUE",
     "the queue is unusable, on a GPU often after a kernel accessed memory outside a buffer"},
    {-37, "CL_INVALID_HOST_PTR", "a host pointer goes with USE_HOST_PTR or COPY_HOST_PTR, and only with those"},
    {-38, "CL_INVALID_MEM_OBJECT", "the argument is not a usable buffer or image"},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", "this channel order and type do not go together"},
    {-40, "CL_INVALID_IMAGE_SIZE", "the image is larger than the device allows"},
    {-41, "CL_INVALID_SAMPLER", "the argument is not a sampler"},
    {-42, "CL_INVALID_BINARY", "the compiled program does not suit this device"},
    {-43, "CL_INVALID_BUILD_OPTIONS", "the driver does not know one of the build options; remove it"},
    {-44, "CL_INVALID_PROGRAM", "the program object is unusable"},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE", "the program was not built for this queue's device"},
    {-46, "CL_INVALID_KERNEL_NAME", "the program has no kernel of this name"},
    {-47, "CL_INVALID_KERNEL_DEFINITION", "the kernel's signature differs between the context's devices"},
    {-48, "CL_INVALID_KERNEL", "the kernel object is unusable"},
    {-49, "CL_INVALID_ARG_INDEX", "the kernel has fewer parameters"},
    {-50, "CL_INVALID_ARG_VALUE", "the value does not suit the parameter's kind"},
    {-51, "CL_INVALID_ARG_SIZE", "the value's size differs from the parameter's"},
    {-52, "CL_INVALID_KERNEL_ARGS", "a parameter was given no argument"},
    {-53, "CL_INVALID_WORK_DIMENSION", "a launch has one to three dimensions"},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "the local size must divide the global size and stay within the kernel's limit"},
    {-55, "CL_INVALID_WORK_ITEM_SIZE", "a local size is above the device's limit for its dimension"},
    {-56, "CL_INVALID_GLOBAL_OFFSET", "the offset plus the global size is more than the device can index"},
    {-57, "CL_INVALID_EVENT_WAIT_LIST", "an event to wait on is unusable"},
    {-58, "CL_INVALID_EVENT", "the event is unusable"},
    {-59, "CL_INVALID_OPERATION", "the buffer's host-access flags forbid this, or the device lacks the feature"},
    {-60, "CL_INVALID_GL_OBJECT", "the OpenGL object is unusable"},
    {-61, "CL_INVALID_BUFFER_SIZE", "the size is zero, or more than the device allocates at once"},
    {-62, "CL_INVALID_MIP_LEVEL", "the image has no such mipmap level"},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE", "a global size is zero, or more than the device can index"},
    {-64, "CL_INVALID_PROPERTY", "the driver does not know one of the properties"},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR", "the image's size or pitch is not allowed"},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "the driver does not know one of the build options; remove it"},
    {-67, "CL_INVALID_LINKER_OPTIONS", "the driver does not know one of the link options"},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT", "the device has too few compute units to be split so"},
    {-69, "CL_INVALID_PIPE_SIZE", "the pipe's size is not allowed"},
    {-70, "CL_INVALID_DEVICE_QUEUE", "the argument is not a device queue"},
    {-71, "CL_INVALID_SPEC_ID", "the program has no such specialization constant"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", "an argument is larger than the kernel allows"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "no OpenCL driver is installed, or none could be loaded"},
};

const KnownError* findError(int code) {
    const auto* found = std::ranges::find(knownErrors, code, &KnownError::code);
    return found == std::end(knownErrors) ? nullptr : found;
}

} // namespace

std::string openClErrorName(int code) {
    const KnownError* known = findError(code);
    return known ? known->name : formatted("error {}", code);
}

std::string explainOpenClError(std::string_view call, std::string_view subject, int code) {
    const KnownError* known = findError(code);
    constexpr int outOfResources = -5;
    const char* cause = known ? known->cause : "after a launch, that is usually an access outside a buffer";
    if (call == "clBuildProgram" && (!known || code == outOfResources))
        cause = "the driver's compiler gave up, often because a kernel needs more registers, local memory or private "
                "memory than the device has";
    return formatted("{}{}{} failed with {} ({}): {}", call, subject.empty() ? "" : " for ", subject,
                     known ? known->name : "a code of the vendor's own", code, cause);
}

} // namespace clwb
