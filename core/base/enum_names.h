#pragma once

#include "core/base/text.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clwb {

/// An enum is named by declaring `constexpr auto namesOf(E)` beside it: its public spellings, in the order of its
/// values. An empty spelling stands for "left out".
template <class E>
concept NamedEnum = requires(E value) { namesOf(value); };

template <NamedEnum E>
std::string nameOf(E value) {
    return namesOf(value)[static_cast<std::size_t>(value)];
}

/// Letter case does not matter.
template <NamedEnum E>
std::optional<E> parseName(std::string_view text) {
    const auto names = namesOf(E{});
    for (std::size_t i = 0; i < names.size(); ++i)
        if (!text.empty() && lowered(names[i]) == lowered(text))
            return static_cast<E>(i);
    return std::nullopt;
}

template <NamedEnum E>
std::vector<std::string> allNames() {
    std::vector<std::string> names;
    for (const std::string_view name : namesOf(E{}))
        if (!name.empty())
            names.emplace_back(name);
    return names;
}

} // namespace clwb
