#include "core/report/queries.h"

#include "core/base/wording.h"

#include <CL/cl.h>

namespace clwb {
namespace {

#define QUERY(name, type, label)                                                                                       \
    Query {                                                                                                            \
        name, #name, Query::Type::type, label                                                                          \
    }

constexpr std::array platformTable{
    QUERY(CL_PLATFORM_NAME, Text, "Name"),
    QUERY(CL_PLATFORM_VENDOR, Text, "Vendor"),
    QUERY(CL_PLATFORM_VERSION, Text, "OpenCL version"),
    QUERY(CL_PLATFORM_PROFILE, Text, "Profile"),
    QUERY(CL_PLATFORM_EXTENSIONS, Text, "Extensions"),
};

constexpr std::array deviceTable{
    QUERY(CL_DEVICE_NAME, Text, "Name"),
    QUERY(CL_DEVICE_VENDOR, Text, "Vendor"),
    QUERY(CL_DEVICE_VERSION, Text, "OpenCL version"),
    QUERY(CL_DEVICE_OPENCL_C_VERSION, Text, "OpenCL C version"),
    QUERY(CL_DRIVER_VERSION, Text, "Driver version"),
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, Count, "Compute units"),
    QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, Megahertz, "Clock"),
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, Bytes, "Global memory"),
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, Bytes, "Largest buffer"),
    QUERY(CL_DEVICE_LOCAL_MEM_SIZE, Bytes, "Local memory"),
    QUERY(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, Bytes, "Largest constant buffer"),
    QUERY(CL_DEVICE_MEM_BASE_ADDR_ALIGN, Bits, "Sub-buffer alignment"),
    QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, Count, "Largest work-group"),
    QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, Sizes, "Largest local sizes"),
    QUERY(CL_DEVICE_IMAGE_SUPPORT, Bool, "Images"),
    QUERY(CL_DEVICE_EXTENSIONS, Text, "Extensions"),
};

std::string valueText(const InfoValue& value, Query::Type type) {
    if (const auto* text = std::get_if<std::string>(&value))
        return *text;
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? "yes" : "no";
    if (const auto* number = std::get_if<std::uint64_t>(&value)) {
        if (type == Query::Type::Bytes || type == Query::Type::Bits)
            return bytesText(type == Query::Type::Bits ? *number / 8 : *number);
        return grouped(*number) + (type == Query::Type::Megahertz ? " MHz" : "");
    }
    std::vector<std::string> sizes;
    for (const std::uint64_t size : std::get<std::vector<std::uint64_t>>(value))
        sizes.push_back(grouped(size));
    return joined(sizes, " × ");
}

} // namespace

std::span<const Query> platformQueries() {
    return platformTable;
}

std::span<const Query> deviceQueries() {
    return deviceTable;
}

InfoText describe(const InfoEntry& entry) {
    for (const auto table : {platformQueries(), deviceQueries()})
        for (const Query& query : table)
            if (entry.key == query.key)
                return {query.label, valueText(entry.value, query.type)};
    return {entry.key, valueText(entry.value, Query::Type::Count)};
}

} // namespace clwb
