#include "core/profile/profile_text.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>
#include <map>

namespace clwb {
namespace {

using Cell = ProfileTable::Cell;

double totalCostOf(const Profile& profile) {
    double total = 0;
    for (const LineProfile& line : profile.lines)
        total += line.cost;
    return total;
}

Cell countCell(std::uint64_t count, std::string (*textOf)(std::uint64_t)) {
    return count == 0 ? Cell() : Cell{textOf(count), static_cast<double>(count)};
}

Cell shareCell(std::optional<double> share) {
    return share ? Cell{percentText(*share), *share} : Cell();
}

/// "32 (ideal 4)"
Cell meanCell(std::optional<double> mean, std::optional<double> least) {
    if (!mean)
        return {};
    const std::string text = meanText(*mean), leastText = meanText(least.value_or(*mean));
    return {text == leastText ? text : formatted("{} (ideal {})", text, leastText), *mean};
}

/// The longer lines are cut short, at a space.
std::string shortLine(std::string_view line) {
    constexpr std::size_t longest = 72;
    const std::string text = joined(splitWords(line), " ");
    return text.size() <= longest ? text : text.substr(0, text.rfind(' ', longest) + 1) + "…";
}

} // namespace

std::string meanText(double mean) {
    const std::string text = formatted("{:.1f}", mean);
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

std::string percentText(double share) {
    return share > 0 && share < 0.01 ? "<1%" : formatted("{:.0f}%", 100 * share);
}

std::string placeText(const Profile& profile, const std::string& file, int line) {
    return file == profile.file ? formatted("line {}", line) : formatted("line {} of {}", line, file);
}

std::string groupSizeText(const Profile& profile) {
    std::vector<std::string> sizes;
    for (const std::uint64_t size : profile.local)
        sizes.push_back(std::to_string(size));
    return joined(sizes, " × ");
}

std::string launchText(const Profile& profile) {
    std::string text =
        formatted("{}{}: {} of {}", profile.label, profile.passes > 1 ? formatted(", pass {}", profile.at.pass) : "",
                  counted(profile.groups, "work-group"), groupSizeText(profile));
    if (profile.groupsCounted < profile.groups)
        text += formatted(", of which {} were counted and the rest estimated", grouped(profile.groupsCounted));
    text += ".";
    if (profile.choseLocalSize)
        text += " The experiment gives no local size, so the driver may choose another.";
    if (profile.hasFaults)
        text += " A kernel has an invalid access or a split at a barrier, which the checks held back, so a plain run "
                "may do other work: run Sanitize first.";
    if (profile.executionsExamined > 0)
        text += formatted(" In long loops, sectors, bank ways and divergence are those of the first {} passes.",
                          grouped(profile.executionsExamined));
    return text;
}

std::string withQuotationMarks(std::string_view message) {
    std::string text;
    bool isQuoted = false;
    for (const char character : message) {
        if (character != '`') {
            text += character;
            continue;
        }
        text += isQuoted ? "”" : "“";
        isQuoted = !isQuoted;
    }
    return text;
}

std::string modelText(const Profile& profile, std::string_view subject) {
    const HardwareModel& model = profile.model;
    return formatted(
        "{} are counts under a model of the hardware, not times: sets of {}{}, {}-byte sectors, and {} of {}.{}",
        subject, counted(model.lanes, "lane"), profile.lanesAreFromDevice ? " as the device says" : "",
        model.sectorBytes, counted(model.banks, "bank"), counted(model.bankBytes, "byte"),
        profile.isOnCpu ? " This device is a CPU, which has no such banks or sectors, so a fix may gain nothing here."
                        : "");
}

std::vector<std::string> trafficTexts(const Traffic& traffic) {
    std::vector<std::string> texts;
    const auto add = [&](const char* space, std::uint64_t read, std::uint64_t written) {
        std::vector<std::string> parts;
        if (read > 0)
            parts.push_back(bytesText(read) + " read");
        if (written > 0)
            parts.push_back(bytesText(written) + " written");
        if (!parts.empty())
            texts.push_back(formatted("{} memory: {}", space, joined(parts)));
    };
    add("global", traffic.globalRead, traffic.globalWritten);
    add("constant", traffic.constantRead, 0);
    add("local", traffic.localRead, traffic.localWritten);
    return texts;
}

std::string accessCostText(const AccessProfile& access) {
    const std::string cost = meanText(access.cost), least = meanText(access.leastCost);
    return formatted("{} {}{} for each request{}", cost, access.space == AddressSpace::Local ? "bank way" : "sector",
                     cost == "1" ? "" : "s", cost == least ? "" : formatted(", where {} would do", least));
}

std::string lineDetailsText(const Profile& profile, const LineProfile& line) {
    if (line.executions == 0)
        return placeText(profile, line.file, line.line) + " did not run" +
               (profile.groupsCounted < profile.groups ? " in the work-groups that were counted" : "");
    std::vector<std::string> parts{formatted("{}: {} of the cost, in {}", placeText(profile, line.file, line.line),
                                             percentText(line.cost / totalCostOf(profile)),
                                             counted(line.executions, "execution"))};
    std::ranges::copy(trafficTexts(line.traffic), std::back_inserter(parts));
    if (line.flops > 0)
        parts.push_back(counted(line.flops, "float operation"));
    for (const AccessProfile& access : line.accesses)
        parts.push_back(access.text + ": " + accessCostText(access));
    if (line.divergence > 0)
        parts.push_back(formatted("a set's lanes go different ways {} of the time", percentText(*line.divergence)));
    if (line.activeLanes && *line.activeLanes < 0.995)
        parts.push_back(percentText(*line.activeLanes) + " of a set's lanes take part");
    return joined(parts, "\n");
}

ProfileTable tableOf(const Profile& profile, const Sources& sources) {
    std::map<std::string, std::vector<std::string_view>> linesOfFiles;
    for (const std::vector<SourceFile>* files : {&sources.files, &sources.headers})
        for (const SourceFile& file : *files)
            linesOfFiles[file.name] = splitLines(file.text);
    const double totalCost = totalCostOf(profile);
    const bool hasIdleLanes = std::ranges::any_of(
        profile.lines, [](const LineProfile& line) { return line.activeLanes && *line.activeLanes < 1; });

    ProfileTable table;
    const auto add = [&](const char* title, const char* meaning,
                         const std::function<Cell(const LineProfile&)>& cellOf) {
        ProfileTable::Column column{title, meaning, {}};
        std::ranges::transform(profile.lines, std::back_inserter(column.cells), cellOf);
        if (std::ranges::any_of(column.cells, [](const Cell& cell) { return cell.value >= 0; }))
            table.columns.push_back(std::move(column));
    };
    const auto positionOf = [&](const LineProfile& line) { return static_cast<double>(&line - profile.lines.data()); };
    add("Line", "The line, with its file if that is not the kernel's", [&](const LineProfile& line) {
        return Cell{(line.file == profile.file ? "" : line.file + ":") + std::to_string(line.line), positionOf(line)};
    });
    add("Cost", "The line's share of all runs of a line by a set of lanes, sectors and bank ways",
        [&](const LineProfile& line) { return shareCell(totalCost > 0 ? line.cost / totalCost : 0); });
    add("Executions", "How often the line ran, over all work-items and loop passes", [](const LineProfile& line) {
        return Cell{grouped(line.executions), static_cast<double>(line.executions)};
    });
    add("Sectors",
        "Sectors for each request of the line's worst access to global or constant memory, and in brackets "
        "the least for its bytes",
        [](const LineProfile& line) { return meanCell(line.sectorsPerRequest, line.leastSectors); });
    add("Bank ways",
        "Different words in one bank, for the line's worst access to local memory, and in brackets the "
        "least for its bytes",
        [](const LineProfile& line) { return meanCell(line.bankWays, line.leastBankWays); });
    if (std::ranges::any_of(profile.lines, [](const LineProfile& line) { return line.divergence > 0; }))
        add("Divergence", "How often the lanes of a set went different ways at the line's condition",
            [](const LineProfile& line) { return shareCell(line.divergence); });
    if (hasIdleLanes)
        add("Lanes", "The share of a set's lanes that take part when the set runs the line",
            [](const LineProfile& line) { return shareCell(line.activeLanes); });
    add("Global", "Bytes of global memory and images, read and written", [](const LineProfile& line) {
        return countCell(line.traffic.globalRead + line.traffic.globalWritten, bytesText);
    });
    add("Constant", "Bytes of constant memory",
        [](const LineProfile& line) { return countCell(line.traffic.constantRead, bytesText); });
    add("Local", "Bytes of local memory, read and written",
        [](const LineProfile& line) { return countCell(line.traffic.local(), bytesText); });
    add("FLOPs", "Float operations", [](const LineProfile& line) { return countCell(line.flops, grouped); });
    add("Source", "The line as it was profiled", [&](const LineProfile& line) {
        const std::vector<std::string_view>& lines = linesOfFiles[line.file];
        const auto index = static_cast<std::size_t>(line.line) - 1;
        return Cell{index < lines.size() ? shortLine(lines[index]) : "", positionOf(line)};
    });
    return table;
}

} // namespace clwb
