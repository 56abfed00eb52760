#pragma once

#include "core/capture_log/log.h"

#include <map>

namespace clwb::capturing {

/// The files that hold one memory's contents. Equal contents are one file.
struct MemoryFiles {
    std::filesystem::path before;
    std::filesystem::path after; ///< empty if the kernel cannot write it, or if the launch did not finish
};

/// The memory of the launches that a log has kept. It stores equal contents once, and gives the room that this saves
/// back to the budget while the application runs.
class KeptMemory {
public:
    struct Launch {
        LaunchNote note;
        std::optional<std::vector<MemoryFiles>> files; ///< one for each of its memories; nothing if it never started
    };

    explicit KeptMemory(Log log) : m_log(std::move(log)) {}

    void take(const LaunchNote& note);
    /// Stores the contents of the launches that have finished, or of all once the application has ended. A failure
    /// becomes that launch's obstacle.
    void store();
    /// By their numbers.
    const std::map<std::uint32_t, Launch>& launches() const { return m_launches; }

    /// A file with these bytes, which lasts as long as the log. Throws std::runtime_error.
    std::filesystem::path fileWith(std::string_view bytes) const;

private:
    std::vector<MemoryFiles> adoptAll(const LaunchNote& note, const LogEntry& entry) const;
    std::filesystem::path storedFile(std::string_view bytes) const;
    std::filesystem::path adopt(const std::filesystem::path& file, std::uint64_t bytes) const;

    Log m_log;
    std::map<std::uint32_t, Launch> m_launches;
    std::vector<std::uint32_t> m_waiting;
};

} // namespace clwb::capturing
