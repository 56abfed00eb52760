#pragma once

#include <array>
#include <utility>
#include <variant>

namespace clwb {

/// A visitor made of lambdas.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// Calls the one of `cases` that takes the variant's alternative. Leaving an alternative out is a compile error.
template <class Variant, class... Cases>
decltype(auto) match(Variant&& variant, Cases... cases) {
    return std::visit(Overloaded{cases...}, std::forward<Variant>(variant));
}

/// One default value of each alternative, in their order.
template <class Variant>
auto oneOfEachKind() {
    return []<std::size_t... Index>(std::index_sequence<Index...>) {
        return std::array{Variant(std::in_place_index<Index>)...};
    }(std::make_index_sequence<std::variant_size_v<Variant>>());
}

} // namespace clwb
