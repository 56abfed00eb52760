#pragma once

#include "core/report/device_listing.h"

#include <span>

namespace clwb {

/// One clGetPlatformInfo or clGetDeviceInfo query. These tables feed the window, the text and the JSON.
struct Query {
    enum class Type { Text, Bool, Count, Bytes, Bits, Megahertz, Sizes };

    std::uint32_t id;
    const char* key;
    Type type;
    const char* label;
};

std::span<const Query> platformQueries();
std::span<const Query> deviceQueries();

struct InfoText {
    std::string label;
    std::string value; ///< in human units
};

InfoText describe(const InfoEntry& entry);

} // namespace clwb
