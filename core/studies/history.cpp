#include "core/studies/history.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/model/experiment_json.h"
#include "core/platform/files.h"
#include "core/studies/text_diff.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <random>

namespace clwb {
namespace {

namespace fs = std::filesystem;

constexpr int historyFormat = 1;

std::string endingOf(const std::string& subject) {
    return formatted(".{:016x}.cbor", hashText(subject));
}

/// The files' names start with the time, so they sort by it.
std::vector<fs::path> newestFirst(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        files.push_back(entry->path());
    std::ranges::sort(files, std::greater(), &fs::path::native);
    return files;
}

std::string diffOf(const std::string& name, std::string_view before, std::string_view after) {
    const std::string hunks = unifiedHunks(before, after);
    return hunks.empty() ? "" : formatted("=== {}\n{}", name, hunks);
}

} // namespace

void History::add(const std::string& subject, const HistoryEntry& entry) const {
    Json json{{"format", historyFormat},       {"time_ms", entry.timeMs},  {"device", entry.device},
              {"cold_cache", entry.coldCache}, {"run", toJson(entry.run)}, {"experiment", toJson(entry.experiment)},
              {"sources", Json::array()}};
    for (const SourceFile& source : entry.sources)
        json["sources"].push_back({{"name", source.name}, {"text", source.text}});
    const std::string bytes = cborOf(json);
    if (fs::create_directories(m_folder))
        fs::permissions(m_folder, fs::perms::owner_all);
    const std::string stem = formatted("{:015}-{:08x}", entry.timeMs, std::random_device()());
    writeScratchFile(m_folder / stem, bytes);
    fs::rename(m_folder / stem, m_folder / (stem + endingOf(subject)));
}

void History::prune(std::size_t entries, std::uint64_t bytes) const {
    std::uint64_t total = 0, count = 0;
    for (const fs::path& file : newestFirst(m_folder)) {
        std::error_code error;
        const std::uint64_t size = fs::file_size(file, error);
        if (!error && (++count > entries || (total += size) > bytes))
            fs::remove(file, error);
    }
}

std::vector<fs::path> History::filesOf(const std::string& subject) const {
    std::vector<fs::path> files = newestFirst(m_folder);
    std::erase_if(files,
                  [ending = endingOf(subject)](const fs::path& file) { return !file.native().ends_with(ending); });
    return files;
}

std::optional<HistoryEntry> History::read(const fs::path& file) {
    try {
        const Json json = parseCbor(readFile(file));
        if (json.at("format") != historyFormat)
            return std::nullopt;
        HistoryEntry entry{json.at("time_ms"), json.at("device"), json.at("cold_cache"),
                           summaryFromJson(json.at("run")), readExperiment(json.at("experiment"))};
        for (const Json& source : json.at("sources"))
            entry.sources.push_back({source.at("name"), source.at("text")});
        return entry;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void History::move(const std::string& from, const std::string& to,
                   const std::map<std::string, std::string>& renamed) const {
    const auto rename = [&](std::string& name) { name = renamed.contains(name) ? renamed.at(name) : name; };
    for (const fs::path& file : filesOf(from)) {
        std::optional<HistoryEntry> entry = read(file);
        if (!entry)
            continue;
        std::ranges::for_each(entry->experiment.sources, rename);
        std::ranges::for_each(entry->sources, rename, &SourceFile::name);
        rename(entry->experiment.reference);
        try {
            add(to, *entry);
            fs::remove(file);
        } catch (const std::runtime_error&) {
            return;
        }
    }
}

std::string differencesOf(const HistoryEntry& before, const HistoryEntry& after) {
    std::string text;
    for (std::size_t i = 0; i < std::max(before.sources.size(), after.sources.size()); ++i) {
        const SourceFile none;
        const SourceFile& old = i < before.sources.size() ? before.sources[i] : none;
        const SourceFile& now = i < after.sources.size() ? after.sources[i] : none;
        text += diffOf(now.name.empty() ? old.name : now.name, old.text, now.text);
    }
    Experiment old = before.experiment, now = after.experiment;
    if (old.description == now.description) // an unchanged description would fill the diff with context
        old.description = now.description = {};
    return text + diffOf("the experiment", experimentText(old), experimentText(now));
}

std::string comparisonOf(const HistoryEntry& before, const HistoryEntry& after) {
    if (exitCodeOf(before.run.status) != 0 || exitCodeOf(after.run.status) != 0)
        return "The speeds are not compared, since a run failed.";
    if (!before.run.time || !after.run.time)
        return "The speeds are not compared, since a run was not timed.";
    std::string text = "The later run: " + SpeedUp(*before.run.time, *after.run.time).text("the earlier one") + ".";
    if (before.sources == after.sources && before.experiment == after.experiment && before.device == after.device &&
        before.coldCache == after.coldCache)
        text += " Nothing was changed, so this is how much the machine itself varies.";
    if (before.device != after.device)
        text += " They ran on different devices.";
    if (before.coldCache != after.coldCache)
        text += " One had a cold cache.";
    if (before.run.bytes != after.run.bytes || before.run.flops != after.run.flops)
        text += " They did different amounts of work.";
    return text + (before.run.counts() && after.run.counts() ? "" : " Not both were verified.");
}

} // namespace clwb
