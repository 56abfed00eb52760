#include "core/authoring/flag_help.h"

#include "core/base/format.h"

namespace clwb {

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

std::string creationCall(const Plan& plan, const PlannedBuffer& buffer) {
    std::vector<std::string> names = buffer.ownFlags.names();
    if (buffer.ownsMemory() && buffer.ownFlags.kernel == KernelAccess::Default)
        names.insert(names.begin(), nameOf(KernelAccess::ReadWrite));
    const std::string flags = names.empty() ? "0" : "CL_MEM_" + joined(names, " | CL_MEM_");
    const std::string host = buffer.flags.takesHostPointer() ? buffer.name + "_host" : "NULL";
    if (!buffer.ownsMemory())
        return formatted("cl_buffer_region region = {{{}, {}}};\nclCreateSubBuffer({}, {},\n    "
                         "CL_BUFFER_CREATE_TYPE_REGION, &region, &err);",
                         buffer.offsetBytes(), buffer.sizeBytes(), plan.buffers[buffer.root].name, flags);
    return match(
        buffer.storage,
        [&](const LinearStorage&) {
            return formatted("clCreateBuffer(context,\n    {},\n    {} * sizeof({}), {}, &err);", flags, buffer.count,
                             buffer.type.isRecord ? buffer.record : "cl_" + buffer.type.name(), host);
        },
        [&](const ImageShape& image) {
            return formatted(
                "cl_image_format format = {{CL_{}, CL_{}}};\ncl_image_desc desc = {{CL_MEM_OBJECT_IMAGE2D, {}, {}}};\n"
                "clCreateImage(context,\n    {},\n    &format, &desc, {}, &err);",
                nameOf(image.format.order), nameOf(image.format.channelType), image.width, image.height, flags, host);
        });
}

} // namespace clwb
