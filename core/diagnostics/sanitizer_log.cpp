#include "core/diagnostics/sanitizer_log.h"

#include "core/base/text.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace clwb {
namespace {

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
    const std::size_t start = text.find(open);
    if (start == text.npos)
        return {};
    text.remove_prefix(start + open.size());
    return close.empty() ? text : text.substr(0, text.find(close));
}

template <class T>
std::optional<T> numberIn(std::string_view text, int base = 10) {
    T value{};
    return std::from_chars(text.data(), text.data() + text.size(), value, base).ec == std::errc() ? std::optional(value)
                                                                                                  : std::nullopt;
}

SanitizerFinding startFinding(std::string_view headline) {
    SanitizerFinding finding{.headline = std::string(headline),
                             .address = numberIn<std::uint64_t>(between(headline, "address 0x", {}), 16)};
    const std::string lower = lowered(headline);
    finding.code = lower.find("data race") != lower.npos    ? Code::DataRace
                   : lower.find("divergence") != lower.npos ? Code::BarrierDivergence
                   : lower.find("fatal") != lower.npos      ? Code::OpenClError
                                                            : Code::InvalidAccess;
    for (const std::string space : {"global", "local", "private", "constant"})
        if (lower.find(space + " memory") != lower.npos)
            finding.space = space;
    return finding;
}

void addLine(SanitizerFinding& finding, std::string_view line) {
    SanitizerSite* site = finding.sites.empty() ? nullptr : &finding.sites.back();
    if (line.starts_with("Kernel:")) {
        finding.kernel = trimmed(line.substr(7));
    } else if (line.starts_with("Entity:") || line.starts_with("First entity:") || line.starts_with("Second entity:") ||
               line.starts_with("Work-group:")) {
        std::string item;
        for (const char c : between(line, "Global(", ")"))
            item += c == ',' ? ", " : std::string(1, c);
        finding.sites.push_back({item.empty() ? "" : "(" + item + ")"});
    } else if (line.starts_with("At line ")) {
        site = site && site->line == 0 ? site : &finding.sites.emplace_back();
        site->line = std::max(0, numberIn<int>(line.substr(8)).value_or(0));
        site->column = std::max(0, numberIn<int>(between(line, "(column ", ")")).value_or(0));
        site->file = between(line.substr(0, line.size() - 1), ") of ", {});
    } else if (site && site->line > 0 && site->excerpt.empty()) {
        site->excerpt = line;
    } else if (finding.remark.empty() && (line.starts_with("Only ") || finding.code == Code::OpenClError)) {
        finding.remark = line;
    }
}

/// Equal for reports that differ only in the work-item and the element.
std::string keyOf(const SanitizerFinding& finding) {
    std::string key = finding.kernel + finding.headline.substr(0, finding.headline.find("address"));
    if (finding.headline.starts_with("Index"))
        key = finding.kernel + "Index";
    if (finding.address && finding.space != "private")
        key += std::to_string((*finding.address + (std::uint64_t{1} << 47)) >> 48);
    std::vector<std::string> places;
    for (const SanitizerSite& site : finding.sites)
        places.push_back(site.file + ":" + std::to_string(site.line));
    std::ranges::sort(places);
    return key + joined(places);
}

} // namespace

SanitizerLog parseSanitizerLog(std::string_view log) {
    SanitizerLog parsed;
    std::map<std::string, std::size_t> indexOf;
    std::optional<SanitizerFinding> current;
    const auto finish = [&] {
        if (!current)
            return;
        const auto [entry, isNew] = indexOf.try_emplace(keyOf(*current), parsed.findings.size());
        if (isNew)
            parsed.findings.emplace_back(*current).count = 0;
        SanitizerFinding& kept = parsed.findings[entry->second];
        current->count = ++kept.count;
        // The simulator's threads report in any order.
        const auto rank = [](const SanitizerFinding& finding) {
            const std::string item = finding.sites.empty() ? "" : finding.sites.front().item;
            return std::tuple(finding.address, item.size(), item);
        };
        if (rank(*current) < rank(kept))
            kept = *current;
        current.reset();
    };
    for (const std::string_view line : splitLines(log)) {
        if (trimmed(line).empty())
            continue;
        if (line.find("suppressing further errors") != line.npos || line.starts_with("[output cut")) {
            parsed.wasCut = true;
        } else if (current && (line.starts_with('\t') || current->code == Code::OpenClError)) {
            addLine(*current, trimmed(line));
        } else {
            finish();
            current = startFinding(trimmed(line));
        }
    }
    finish();
    return parsed;
}

} // namespace clwb
