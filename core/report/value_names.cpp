#include "core/report/value_names.h"

#include "core/base/format.h"
#include "core/base/text.h"

#include <algorithm>
#include <charconv>

namespace clwb {
namespace {

/// "p" and ".x" of the field "p.x". Any other result has no member.
std::pair<std::string, std::string> arrayAndMember(const Result& result) {
    const std::size_t dot = std::min(result.name.find('.'), result.name.size());
    return {result.name.substr(0, dot), result.name.substr(dot)};
}

/// The length of each coordinate within a snapshot, from the outside in.
std::vector<std::uint64_t> axesOf(const Result& result) {
    const Nesting nesting(result);
    if (nesting.slices > 1)
        return {nesting.slices, nesting.rows, nesting.columns};
    if (nesting.hasShape && (result.channels.empty() || nesting.rows > 1))
        return {nesting.rows, nesting.columns};
    return {nesting.columns};
}

std::string nameWithLane(const Result& result, std::uint64_t element, const std::string& lane) {
    const std::vector<std::uint64_t> axes = axesOf(result);
    std::vector<std::string> coordinates; // an image's order: x comes first
    for (auto axis = axes.rbegin(); axis != axes.rend(); element /= *axis++)
        coordinates.push_back(std::to_string(element % *axis));
    const bool isImage = !result.channels.empty();
    if (!isImage)
        std::ranges::reverse(coordinates);
    const auto [array, member] = arrayAndMember(result);
    return array + (isImage ? "(" : "[") + joined(coordinates) + (isImage ? ")" : "]") + member + lane +
           (result.snapshots > 0 ? formatted(" in snapshot {}", element + 1) : "");
}

/// Removes a whole number, in decimal or after 0x, from the start of the text.
std::optional<std::uint64_t> takeIndex(std::string_view& text) {
    const bool isHex = text.starts_with("0x");
    std::uint64_t index = 0;
    const auto [end, error] =
        std::from_chars(text.data() + (isHex ? 2 : 0), text.data() + text.size(), index, isHex ? 16 : 10);
    if (error != std::errc())
        return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return index;
}

bool takePrefix(std::string_view& text, std::string_view prefix) {
    const bool has = text.starts_with(prefix);
    text.remove_prefix(has ? prefix.size() : 0);
    return has;
}

/// Removes "[3,4]", "[3][4]", "(3,4)" or "3,4" from the start of the text. Empty if there is none.
std::vector<std::uint64_t> takeIndices(std::string_view& text) {
    const std::string_view closing = takePrefix(text, "[") ? "]" : takePrefix(text, "(") ? ")" : "";
    std::vector<std::uint64_t> indices;
    do {
        const auto index = takeIndex(text);
        if (!index)
            return {};
        indices.push_back(*index);
    } while (takePrefix(text, ",") || takePrefix(text, "]["));
    return takePrefix(text, closing) ? indices : std::vector<std::uint64_t>();
}

} // namespace

Nesting::Nesting(const Result& result)
    : snapshots(std::max<std::uint64_t>(1, result.snapshots)), slices(std::max<std::uint64_t>(1, result.slices)),
      columns(std::max<std::uint64_t>(1, result.count)) {
    if (result.shape.empty())
        return;
    columns = result.shape[1];
    rows = std::max<std::uint64_t>(1, result.shape[0] / snapshots / slices);
    hasShape = result.snapshots == 0 || result.shape[0] > result.snapshots;
}

std::string laneName(const Result& result, unsigned lane) {
    if (result.type.lanes == 1)
        return {};
    const std::string_view letters = result.channels.size() == result.type.lanes ? result.channels.c_str() : "xyzw";
    return result.type.lanes <= letters.size() ? formatted(".{}", letters[lane]) : formatted(".s{:x}", lane);
}

std::string elementName(const Result& result, std::uint64_t element) {
    return nameWithLane(result, element, {});
}

std::string valueName(const Result& result, std::uint64_t scalar) {
    const unsigned lanes = result.type.lanes;
    return nameWithLane(result, scalar / lanes, laneName(result, static_cast<unsigned>(scalar % lanes)));
}

std::string valueName(const Report& report, const std::string& result, std::uint64_t scalar) {
    const auto found = std::ranges::find(report.results, result, &Result::name);
    return found != report.results.end() && scalar < found->scalars() ? valueName(*found, scalar)
                                                                      : formatted("{}[{}]", result, scalar);
}

std::string shortValueName(const Result& result, std::uint64_t scalar) {
    const auto [array, member] = arrayAndMember(result);
    if (result.shape.empty() && result.type.lanes == 1 && member.empty())
        return std::to_string(scalar);
    return valueName(result, scalar).substr(result.channels.empty() ? 0 : array.size());
}

std::optional<std::uint64_t> scalarNamed(const Result& result, std::string_view text) {
    std::string compact(text);
    std::erase(compact, ' ');
    std::string_view rest = compact;
    const auto [array, member] = arrayAndMember(result);
    if (!takePrefix(rest, result.name))
        takePrefix(rest, array);
    std::vector<std::uint64_t> indices = takeIndices(rest);
    const bool isBracketedPixel = !result.channels.empty() && compact.ends_with(')');
    if (indices.size() == 1 && rest.empty() && !isBracketedPixel)
        return indices[0] < result.scalars() ? std::optional(indices[0]) : std::nullopt;

    takePrefix(rest, member);
    unsigned lane = 0;
    while (lane < result.type.lanes && !takePrefix(rest, laneName(result, lane)))
        ++lane;
    const Nesting nesting(result);
    const std::uint64_t snapshot = takePrefix(rest, "insnapshot") ? takeIndex(rest).value_or(0) : 1;
    const std::vector<std::uint64_t> axes = axesOf(result);
    if (!rest.empty() || indices.size() != axes.size() || snapshot < 1 || snapshot > nesting.snapshots)
        return std::nullopt;
    if (!result.channels.empty())
        std::ranges::reverse(indices);
    std::uint64_t element = snapshot - 1;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (indices[i] >= axes[i])
            return std::nullopt;
        element = element * axes[i] + indices[i];
    }
    return element * result.type.lanes + lane % result.type.lanes;
}

} // namespace clwb
