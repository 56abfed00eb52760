#include "core/queries/query_table.h"

namespace clwb {
namespace {

// clang-format off
constexpr Query contextTable[] = {
    CLWB_QUERY(CL_CONTEXT_DEVICES, Handle, "", Identity, "Devices",
               "Its buffers can be used on each of these.", {}),
    CLWB_QUERY(CL_CONTEXT_NUM_DEVICES, Count, "1.1", Identity, "Number of devices",
               "A context made by type may hold more than its queues use.", {}),
    CLWB_QUERY(CL_CONTEXT_PROPERTIES, Properties, "", Identity, "Properties",
               "The keys that it was made with.", symbols::contextKeys),
    CLWB_QUERY(CL_CONTEXT_REFERENCE_COUNT, Count, "", Identity, "Reference count",
               "Queues, buffers and programs may each hold one. It is stale as soon as it is read.", {}),
};
// clang-format on

// clang-format off
constexpr Query queueTable[] = {
    CLWB_QUERY(CL_QUEUE_CONTEXT, Handle, "", Identity, "Context",
               "It can use only this context's buffers and events.", {}),
    CLWB_QUERY(CL_QUEUE_DEVICE, Handle, "", Identity, "Device",
               "All its commands run there.", {}),
    CLWB_QUERY(CL_QUEUE_PROPERTIES, Flags, "", Identity, "Properties",
               "Without out-of-order execution, each command waits for the one before.", symbols::queueProperties),
    CLWB_QUERY(CL_QUEUE_REFERENCE_COUNT, Count, "", Identity, "Reference count",
               "Unfinished commands and events may each hold one.", {}),
    CLWB_QUERY(CL_QUEUE_SIZE, Bytes, "2.0", Identity, "Size",
               "Only a device queue has one; for a host queue the right answer is CL_INVALID_COMMAND_QUEUE.", {}),
    CLWB_QUERY(CL_QUEUE_DEVICE_DEFAULT, Handle, "2.1", Identity, "Default device queue",
               "Where kernels would enqueue other kernels.", {}),
    CLWB_QUERY(CL_QUEUE_PROPERTIES_ARRAY, Properties, "3.0", Identity, "Property keys",
               "The keys that it was made with; none after clCreateCommandQueue.", symbols::queueKeys),
};
// clang-format on

// clang-format off
constexpr Query memoryTable[] = {
    CLWB_QUERY(CL_MEM_TYPE, Choice, "", Identity, "Type",
               "A sub-buffer is a buffer too.", symbols::memoryTypes),
    CLWB_QUERY(CL_MEM_FLAGS, Flags, "", Identity, "Flags",
               "A sub-buffer inherits those that it does not name.", symbols::memoryFlags),
    CLWB_QUERY(CL_MEM_SIZE, Bytes, "", Identity, "Size",
               "The guard is a patterned tail that catches writes past the end.", {}),
    CLWB_QUERY(CL_MEM_HOST_PTR, Handle, "", Identity, "Host pointer",
               "The borrowed array, with USE_HOST_PTR; otherwise none.", {}),
    CLWB_QUERY(CL_MEM_MAP_COUNT, Count, "", Identity, "Map count",
               "Maps that have not been unmapped yet.", {}),
    CLWB_QUERY(CL_MEM_ASSOCIATED_MEMOBJECT, Handle, "1.1", Identity, "Parent",
               "The buffer whose memory a sub-buffer uses.", {}),
    CLWB_QUERY(CL_MEM_OFFSET, Bytes, "1.1", Identity, "Offset",
               "Where a sub-buffer starts in its parent.", {}),
    CLWB_QUERY(CL_MEM_CONTEXT, Handle, "", Identity, "Context",
               "A buffer belongs to a context, not to a device.", {}),
    CLWB_QUERY(CL_MEM_REFERENCE_COUNT, Count, "", Identity, "Reference count",
               "Aliases and sub-buffers may each hold one.", {}),
    CLWB_QUERY(CL_MEM_USES_SVM_POINTER, Bool, "2.0", Identity, "Uses shared virtual memory",
               "Whether its host pointer came from clSVMAlloc.", {}),
};
// clang-format on

// clang-format off
constexpr Query programTable[] = {
    CLWB_QUERY(CL_PROGRAM_CONTEXT, Handle, "", Identity, "Context",
               "Its kernels take only this context's buffers.", {}),
    CLWB_QUERY(CL_PROGRAM_DEVICES, Handle, "", Identity, "Devices",
               "It is compiled once for each.", {}),
    CLWB_QUERY(CL_PROGRAM_NUM_KERNELS, Count, "1.2", Identity, "Number of kernels",
               "Functions declared kernel, whether launched or not.", {}),
    CLWB_QUERY(CL_PROGRAM_KERNEL_NAMES, Text, "1.2", Identity, "Kernels",
               "What clCreateKernel can be given.", {}),
    CLWB_QUERY(CL_PROGRAM_REFERENCE_COUNT, Count, "", Identity, "Reference count",
               "Each kernel object may hold one.", {}),
};
// clang-format on

// clang-format off
constexpr Query kernelTable[] = {
    CLWB_QUERY(CL_KERNEL_FUNCTION_NAME, Text, "", Identity, "Name",
               "As the source declares it.", {}),
    CLWB_QUERY(CL_KERNEL_NUM_ARGS, Count, "", Identity, "Number of arguments",
               "All must be set before a launch.", {}),
    CLWB_QUERY(CL_KERNEL_ATTRIBUTES, Text, "1.2", Identity, "Attributes",
               "Such as reqd_work_group_size.", {}),
    CLWB_QUERY(CL_KERNEL_PROGRAM, Handle, "", Identity, "Program",
               "Which cannot be built again while a kernel of it lives.", {}),
    CLWB_QUERY(CL_KERNEL_REFERENCE_COUNT, Count, "", Identity, "Reference count",
               "A kernel holds no reference to its arguments.", {}),
};
// clang-format on

// clang-format off
constexpr Query workGroupTable[] = {
    CLWB_QUERY(CL_KERNEL_WORK_GROUP_SIZE, Count, "", Identity, "Largest work-group",
               "It falls below the device's limit when the kernel needs many registers.", {}),
    CLWB_QUERY(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, Count, "1.1", Identity, "Preferred group multiple",
               "A group of another size leaves some lanes idle.", {}),
    CLWB_QUERY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, Extents, "", Identity, "Required work-group",
               "Zeros, unless the source has reqd_work_group_size.", {}),
    CLWB_QUERY(CL_KERNEL_LOCAL_MEM_SIZE, Bytes, "", Identity, "Local memory",
               "For each group, with its local arguments.", {}),
    CLWB_QUERY(CL_KERNEL_PRIVATE_MEM_SIZE, Bytes, "1.1", Identity, "Private memory",
               "For each work-item. On a GPU, much of it suggests spilled registers.", {}),
};
// clang-format on

} // namespace

std::span<const Query> contextQueries() {
    return contextTable;
}

std::span<const Query> queueQueries() {
    return queueTable;
}

std::span<const Query> memoryQueries() {
    return memoryTable;
}

std::span<const Query> programQueries() {
    return programTable;
}

std::span<const Query> kernelQueries() {
    return kernelTable;
}

std::span<const Query> workGroupQueries() {
    return workGroupTable;
}

} // namespace clwb
