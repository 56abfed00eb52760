#include "core/base/wording.h"

#include "core/base/format.h"
#include "core/base/text.h"

#include <array>
#include <cmath>

namespace clwb {
namespace {

std::string threeDigits(double value) {
    const double size = std::abs(value);
    return formatted("{:.{}f}", value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

} // namespace

std::string grouped(std::uint64_t value) {
    std::string digits = std::to_string(value);
    for (std::size_t at = digits.size(); at > 3;) {
        at -= 3;
        digits.insert(at, 1, ',');
    }
    return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return formatted("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string bytesText(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; value >= 1024; ++unit)
        value /= 1024;
    return formatted("{} {}", value == std::floor(value) ? formatted("{:.0f}", value) : threeDigits(value),
                     units[unit]);
}

std::string durationText(double nanoseconds) {
    if (std::abs(nanoseconds) < 999.5)
        return formatted("{:.0f} ns", nanoseconds);
    constexpr std::array units{"µs", "ms", "s"};
    double value = nanoseconds / 1000;
    std::size_t unit = 0;
    for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit)
        value /= 1000;
    return formatted("{} {}", threeDigits(value), units[unit]);
}

std::string rateText(double bytes, double nanoseconds) {
    return nanoseconds > 0 ? threeDigits(bytes / nanoseconds) + " GB/s" : std::string();
}

std::string inQuotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    return formatted("'{}{}'", text.substr(0, longest), text.size() > longest ? "…" : "");
}

std::string choiceHint(std::string_view word, const std::vector<std::string>& choices) {
    constexpr std::size_t mostListed = 20;
    if (const auto nearest = nearestWord(word, choices))
        return formatted("did you mean {}?", inQuotes(*nearest));
    if (choices.empty())
        return "there is none to choose from";
    if (choices.size() > mostListed)
        return "the choices include " + joined({choices.begin(), choices.begin() + mostListed});
    return (choices.size() == 1 ? "the only choice is " : "the choices are ") + joined(choices);
}

} // namespace clwb
