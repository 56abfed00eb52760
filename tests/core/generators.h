#pragma once

#include "core/base/text.h"

#include <rapidcheck.h>

// Values for property tests. Call these within rc::check().

namespace clwb::test {

using Words = std::vector<std::string>;

/// From 0 up to but without `end`, over the whole range from the first case on.
inline std::size_t below(std::size_t end) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, end));
}

inline std::string anyBytes(std::size_t count) {
    return *rc::gen::container<std::string>(count, rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<char>()));
}

inline std::string anyTextOf(const Words& pieces) {
    return joined(*rc::gen::container<Words>(rc::gen::elementOf(pieces)), "");
}

} // namespace clwb::test
