#include "core/studies/best_values.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/platform/files.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb {
namespace {

/// "TUNED_FOR_NVIDIA_H200"
std::string macroOfDevice(const DeviceSummary& device) {
    std::string macro = "TUNED_FOR_";
    for (const char letter : device.name)
        if (isIdentifierCharacter(letter) || !macro.ends_with('_'))
            macro += isIdentifierCharacter(letter) ? static_cast<char>(std::toupper(letter)) : '_';
    return macro.substr(0, macro.find_last_not_of('_') + 1);
}

std::string headerWithBest(std::string text, const Tuning& tuning) {
    if (text.empty())
        text = "// The values that clworkbench found fastest. Build with -D and the name of a device's block.\n";
    const std::string opening = "#ifdef " + macroOfDevice(tuning.devices.front());
    std::string block = opening + "\n";
    for (const auto& [name, value] : tuning.bestAsCompiled)
        block += formatted("#define {} {}\n", name, value);
    block += "#endif";
    for (std::size_t at = 0; (at = text.find(opening, at)) != text.npos; at += opening.size())
        if (const std::size_t end = text.find("#endif", at);
            end != text.npos && !isIdentifierCharacter(text[at + opening.size()]))
            return text.replace(at, end + 6 - at, block);
    return text + "\n" + block + "\n";
}

std::string jsonWithBest(const std::string& text, const Tuning& tuning) {
    Json all = text.empty() ? Json{{"format", 1}, {"best", Json::object()}} : Json::parse(text, nullptr, false);
    if (!all.is_object() || all.size() != 2 || !all.contains("format") || !all.contains("best") ||
        !all["best"].is_object())
        throw std::runtime_error("it holds something other than best values, so choose another name");
    const DeviceSummary& device = tuning.devices.front();
    const Json best = toJson(tuning.best()->run);
    all["best"][device.label()] = {{"values", valuesJson(tuning.bestAsCompiled)},
                                   {"median_ns", best.at("median_ns")},
                                   {"driver_version", device.driverVersion}};
    return jsonText(all);
}

} // namespace

bool isBestValuesFile(const std::filesystem::path& file) {
    const std::string ending = lowered(file.extension().string());
    return ending == ".h" || ending == ".json";
}

std::string withBestValues(const std::filesystem::path& file, const Tuning& tuning) {
    const std::string text = std::filesystem::exists(file) ? readFile(file) : "";
    return lowered(file.extension().string()) == ".json" ? jsonWithBest(text, tuning) : headerWithBest(text, tuning);
}

} // namespace clwb
