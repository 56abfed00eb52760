#include "core/studies/text_diff.h"

#include "core/base/text.h"

#include <dtl/dtl.hpp>

#include <algorithm>
#include <sstream>

namespace clwb {

std::string unifiedHunks(std::string_view before, std::string_view after) {
    constexpr std::ptrdiff_t mostLines = 20'000; // the time grows with the square of the differences
    const std::vector<std::string_view> old = splitLines(before), now = splitLines(after);
    if (old == now)
        return {};
    const auto sameAtStart = std::ranges::mismatch(old, now).in1 - old.begin();
    const auto sameAtEnd = std::mismatch(old.rbegin(), old.rend(), now.rbegin(), now.rend()).first - old.rbegin();
    if (std::ssize(old) + std::ssize(now) - 2 * (sameAtStart + sameAtEnd) > mostLines)
        return "The two texts differ, and are too long to compare.\n";
    dtl::Diff<std::string_view> diff(old, now);
    diff.onHuge();
    diff.compose();
    diff.composeUnifiedHunks();
    std::ostringstream text;
    diff.printUnifiedFormat(text);
    return text.str();
}

} // namespace clwb
