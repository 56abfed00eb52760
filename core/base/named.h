#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clwb {

/// Values by name, in the order that the user wrote them.
template <class T>
using Named = std::vector<std::pair<std::string, T>>;

/// The value of this name in a Named list, or null.
template <class List>
auto findNamed(List& list, std::string_view name) -> decltype(&list.front().second) {
    for (auto& [key, value] : list)
        if (key == name)
            return &value;
    return nullptr;
}

} // namespace clwb
