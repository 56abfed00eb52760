#pragma once

#include "core/model/sources.h"
#include "core/studies/run_summary.h"

#include <map>

namespace clwb {

/// One run as the history keeps it. Data files are named, and not kept.
struct HistoryEntry {
    std::int64_t timeMs = 0; ///< since 1970
    std::string device;
    bool coldCache = false;
    RunSummary run;
    Experiment experiment;
    std::vector<SourceFile> sources;
};

/// Past runs, a file for each, so that several windows can share the folder. The oldest are removed when it passes its
/// limits. `subject` tells one experiment's runs from another's.
class History {
public:
    static constexpr std::size_t mostEntries = 1000;
    static constexpr std::uint64_t mostBytes = std::uint64_t{64} << 20;

    explicit History(std::filesystem::path folder) : m_folder(std::move(folder)) {}

    /// Throws std::runtime_error.
    void add(const std::string& subject, const HistoryEntry& entry) const;
    void prune(std::size_t entries = mostEntries, std::uint64_t bytes = mostBytes) const;
    /// The newest first.
    std::vector<std::filesystem::path> filesOf(const std::string& subject) const;
    /// Nothing for a file that is damaged, gone, or of a newer format.
    static std::optional<HistoryEntry> read(const std::filesystem::path& file);
    /// Moves the runs to another subject after Save As, and gives their sources the `renamed` names. A run that cannot
    /// be moved stays where it is.
    void move(const std::string& from, const std::string& to, const std::map<std::string, std::string>& renamed) const;

private:
    std::filesystem::path m_folder;
};

/// What differs in the sources and the experiment, as a unified diff. Empty if nothing does.
std::string differencesOf(const HistoryEntry& before, const HistoryEntry& after);

/// "The later run: 1.32× ±0.05 faster than the earlier one."
std::string comparisonOf(const HistoryEntry& before, const HistoryEntry& after);

} // namespace clwb
