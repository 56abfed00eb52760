#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clwb {

struct NamedVersion {
    std::string name;
    std::string version;
};

/// Nothing stands for a null handle, and for a query that failed.
using InfoValue = std::variant<std::monostate, bool, std::uint64_t, std::string, std::vector<std::uint64_t>,
                               std::vector<std::string>, std::vector<NamedVersion>>;

/// A driver's answer to one query.
struct InfoEntry {
    std::string key; ///< "CL_DEVICE_NAME"
    InfoValue value;
    std::string error; ///< "CL_INVALID_VALUE", if the query failed
};

using Info = std::vector<InfoEntry>;

/// Null if it was not asked, failed, or is of another type.
template <class T>
const T* findAnswer(const Info& info, std::string_view key) {
    for (const InfoEntry& entry : info)
        if (entry.key == key)
            return std::get_if<T>(&entry.value);
    return nullptr;
}

} // namespace clwb
