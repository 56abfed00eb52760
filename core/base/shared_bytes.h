#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace clwb {

/// Bytes that do not change, and that live as long as any copy of this.
struct SharedBytes {
    std::string_view view;
    std::shared_ptr<const void> owner;

    static SharedBytes of(std::string bytes) {
        auto held = std::make_shared<const std::string>(std::move(bytes));
        return {*held, held};
    }
};

} // namespace clwb
