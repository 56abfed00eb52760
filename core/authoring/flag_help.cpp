#include "core/authoring/flag_help.h"

#include "core/base/format.h"

namespace clwb {
namespace {

std::string flagsInCall(const PlannedBuffer& buffer) {
    std::vector<std::string> names = buffer.ownFlags.names();
    if (buffer.ownsMemory() && buffer.ownFlags.kernel == KernelAccess::Default)
        names.insert(names.begin(), nameOf(KernelAccess::ReadWrite));
    if (buffer.svm == Svm::Fine)
        names.emplace_back("SVM_FINE_GRAIN_BUFFER");
    return names.empty() ? "0" : "CL_MEM_" + joined(names, " | CL_MEM_");
}

std::string typeInCall(const PlannedBuffer& buffer) {
    return buffer.type.isRecord ? buffer.record : "cl_" + buffer.type.name();
}

std::string svmTransfer(const PlannedBuffer& buffer, bool toDevice) {
    const std::string& name = buffer.name;
    const std::string ends = toDevice ? formatted("{0}, {0}_host", name) : formatted("{0}_host, {0}", name);
    if ((toDevice ? buffer.upload : buffer.download) != Via::Map)
        return formatted("clEnqueueSVMMemcpy(queue, …, {}, …);\n", ends);
    const std::string copy = formatted("memcpy({}, …);\n", ends);
    if (buffer.svm == Svm::Fine)
        return (toDevice ? "" : "clFinish(queue);\n") + copy;
    return formatted("clEnqueueSVMMap(queue, …, {0}, …);\n{1}clEnqueueSVMUnmap(queue, {0}, …);\n", name, copy);
}

std::string svmCalls(const Plan& plan, const PlannedBuffer& buffer) {
    std::string calls = formatted("{} *{} = ", typeInCall(buffer), buffer.name);
    if (buffer.ownsMemory())
        calls += formatted("clSVMAlloc(context,\n    {},\n    {} * sizeof({}), 0);\n{}", flagsInCall(buffer),
                           buffer.count, typeInCall(buffer), svmTransfer(buffer, true));
    else
        calls += svmOrigin(plan, buffer, 0) + ";\n";
    calls += formatted("clSetKernelArgSVMPointer(kernel, …, {});\n", buffer.name);
    if (buffer.download != Via::Default || (buffer.ownsMemory() && buffer.flags.kernel != KernelAccess::ReadOnly))
        calls += svmTransfer(buffer, false);
    return std::string(trimmed(calls));
}

std::string imageDescription(const ImageShape& image) {
    constexpr std::array types{"1D", "1D_ARRAY", "2D", "2D_ARRAY", "3D"};
    std::vector<std::string> sizes; // in the order of cl_image_desc
    for (const std::uint64_t size : {image.width, image.height, image.depth, image.layers})
        sizes.push_back(std::to_string(size));
    while (sizes.back() == "0")
        sizes.pop_back();
    return formatted("{{CL_MEM_OBJECT_IMAGE{},{}{}}}", types[static_cast<std::size_t>(image.kind())],
                     image.slices() > 1 ? "\n    " : " ", joined(sizes));
}

} // namespace

const char* meaningOf(KernelAccess access, bool isSubBuffer) {
    constexpr std::array meanings{"With no flag, kernels may read and write it.", "Kernels may read and write it.",
                                  "Kernels only read it; a write is undefined.",
                                  "Kernels only write it; a read is undefined."};
    return isSubBuffer && access == KernelAccess::Default ? "The same as its parent's."
                                                          : meanings[static_cast<std::size_t>(access)];
}

const char* meaningOf(HostPointer pointer) {
    constexpr std::array meanings{
        "The driver allocates; data needs a write or a map.", "Borrows your array; the device may cache it.",
        "Memory the host can reach, made to be mapped.", "Copies your array once, when it is made.",
        "Host-reachable memory, filled from your array."};
    return meanings[static_cast<std::size_t>(pointer)];
}

const char* meaningOf(HostAccess access, bool isSubBuffer) {
    constexpr std::array meanings{
        "The host may read, write and map it.", "The host may only read; a staging copy fills it.",
        "The host may only write; a staging copy reads it.", "No host access; staging copies fill and read it."};
    return isSubBuffer && access == HostAccess::Default ? "The same as its parent's."
                                                        : meanings[static_cast<std::size_t>(access)];
}

const char* meaningOf(Svm svm) {
    constexpr std::array meanings{"A buffer object, which the host knows by a handle.",
                                  "One pointer for all; the host maps it before use.",
                                  "One pointer for all; the host needs no map."};
    return meanings[static_cast<std::size_t>(svm)];
}

const char* meaningOf(ImageKind kind) {
    constexpr std::array meanings{"One row of pixels, read at x.", "Rows that no filter blends, read at (x, layer).",
                                  "A picture, read at (x, y).", "Pictures that no filter blends, at (x, y, layer).",
                                  "A volume, read and filtered at (x, y, z)."};
    return meanings[static_cast<std::size_t>(kind)];
}

std::string svmOrigin(const Plan& plan, const PlannedBuffer& buffer, std::uint64_t sizeBytes) {
    if (buffer.ownsMemory())
        return formatted("clSVMAlloc(context, {}, {}, 0)", flagsInCall(buffer), sizeBytes);
    return formatted("{} + {}", plan.buffers[buffer.root].name, buffer.firstElement);
}

std::string creationCall(const Plan& plan, const PlannedBuffer& buffer) {
    if (buffer.svm != Svm::None)
        return svmCalls(plan, buffer);
    const std::string flags = flagsInCall(buffer);
    const std::string host = buffer.flags.takesHostPointer() ? buffer.name + "_host" : "NULL";
    if (!buffer.ownsMemory())
        return formatted("cl_buffer_region region = {{{}, {}}};\nclCreateSubBuffer({}, {},\n    "
                         "CL_BUFFER_CREATE_TYPE_REGION, &region, &err);",
                         buffer.offsetBytes(), buffer.sizeBytes(), plan.buffers[buffer.root].name, flags);
    return match(
        buffer.storage,
        [&](const LinearStorage&) {
            return formatted("clCreateBuffer(context,\n    {},\n    {} * sizeof({}), {}, &err);", flags, buffer.count,
                             typeInCall(buffer), host);
        },
        [&](const ImageShape& image) {
            return formatted("cl_image_format format = {{CL_{}, CL_{}}};\ncl_image_desc desc = {};\n"
                             "clCreateImage(context,\n    {},\n    &format, &desc, {}, &err);",
                             nameOf(image.format.order), nameOf(image.format.channelType), imageDescription(image),
                             flags, host);
        });
}

} // namespace clwb
