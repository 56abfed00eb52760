#include "core/report/device.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/report/diagnostic.h"

#include <algorithm>
#include <charconv>

namespace clwb {
namespace {

template <class Predicate>
std::vector<std::size_t> indicesWhere(const std::vector<DeviceSummary>& devices, Predicate predicate) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < devices.size(); ++i)
        if (predicate(devices[i]))
            indices.push_back(i);
    return indices;
}

std::vector<std::size_t> matchesOf(const std::vector<DeviceSummary>& devices, const std::string& text) {
    if (text.empty() || text == "auto") {
        auto all = indicesWhere(devices, [](const DeviceSummary&) { return true; });
        std::ranges::stable_sort(all, {}, [&](std::size_t i) { return devices[i].kind; });
        return all;
    }
    if (text == "gpu" || text == "cpu")
        return indicesWhere(devices, [&](const DeviceSummary& device) { return nameOf(device.kind) == text; });
    // A selector that equals a device's label must not also match the longer labels that contain it.
    auto exact = indicesWhere(devices, [&](const DeviceSummary& device) { return lowered(device.label()) == text; });
    if (!exact.empty())
        return exact;
    return indicesWhere(
        devices, [&](const DeviceSummary& device) { return lowered(device.label()).find(text) != std::string::npos; });
}

} // namespace

std::size_t selectDevice(const std::vector<DeviceSummary>& devices, std::string_view selector,
                         const std::string& pointer) {
    if (devices.empty())
        refuse(Code::NoDevice, {}, "no OpenCL device was found. " + noDeviceAdvice());
    std::string_view text = trimmed(selector);
    std::optional<std::size_t> ordinal;
    if (const auto mark = text.rfind('#'); mark != std::string_view::npos) {
        std::size_t parsed = 0;
        const auto [end, error] = std::from_chars(text.data() + mark + 1, text.data() + text.size(), parsed);
        if (error == std::errc() && end == text.data() + text.size()) {
            ordinal = parsed;
            text = trimmed(text.substr(0, mark));
        }
    }
    const auto matches = matchesOf(devices, lowered(text));
    if (ordinal && *ordinal >= 1 && *ordinal <= matches.size())
        return matches[*ordinal - 1];
    if (!ordinal && !matches.empty()) {
        // A whole label stands for the first device that has it, since selectorOf() writes no "#1".
        const bool isLabel = lowered(devices[matches.front()].label()) == lowered(text);
        const auto usable = std::ranges::find_if(matches, [&](std::size_t i) { return devices[i].problem.empty(); });
        return isLabel || usable == matches.end() ? matches.front() : *usable;
    }
    std::vector<std::string> labels;
    for (std::size_t i = 0; i < devices.size(); ++i)
        labels.push_back(inQuotes(selectorOf(devices, i)));
    refuse(Code::NoDevice, pointer,
           formatted("no device matches {}: use 'auto', or part of {}", inQuotes(selector), joined(labels, " or ")));
}

std::string selectorOf(const std::vector<DeviceSummary>& devices, std::size_t index) {
    const std::string label = devices[index].label();
    const auto twins = matchesOf(devices, lowered(label));
    const auto ordinal = std::ranges::find(twins, index) - twins.begin() + 1;
    return ordinal == 1 ? label : formatted("{} #{}", label, ordinal);
}

std::string noDeviceAdvice() {
    return "Install your GPU's OpenCL driver, or PoCL to run on the CPU (on Debian: apt install pocl-opencl-icd). "
           "If OCL_ICD_VENDORS is set, it must name a folder of .icd files.";
}

} // namespace clwb
