#pragma once

#include "core/capture/listing.h"
#include "core/capture_log/log.h"

#include <functional>

namespace clwb::capturing {

/// Where a capture keeps its log while the application runs and its launches are replayed.
std::filesystem::path logFolderOf(const std::filesystem::path& captureFolder);

/// Goes through a growing log once, in its order.
class LogCursor {
public:
    explicit LogCursor(Log log) : m_log(std::move(log)) {}

    const Log& log() const { return m_log; }
    std::uint32_t position() const { return m_next; }
    /// Visits the entries that are new. It stops at one that is still being written, unless the application has ended
    /// or the entry has been so for a second, as it stays when its process is killed.
    void advance(const std::function<void(std::uint32_t index, const LogEntry&)>& visit);

private:
    Log m_log;
    std::uint32_t m_next = 0;
    std::optional<std::int64_t> m_blankSinceNs;
};

/// Keeps a Listing up to date with a log.
class LogReader {
public:
    explicit LogReader(Log log) : m_cursor(std::move(log)) {}

    const Log& log() const { return m_cursor.log(); }
    /// Appends what is new, and gives their times to commands that have finished. Pass the same listing each time.
    void update(Listing& listing);

private:
    struct UnfinishedCommand {
        std::uint32_t index = 0;  ///< in the log
        std::size_t position = 0; ///< in the listing's launches or transfers
    };

    void addNote(NoteId id, Listing& listing);
    /// The entry with indices into the listing in place of notes. Nothing if one of its notes was lost.
    std::optional<LogEntry> listed(LogEntry entry) const;

    LogCursor m_cursor;
    std::map<NoteId, std::uint32_t> m_indices; ///< of the names and the queues in the listing
    std::vector<UnfinishedCommand> m_unfinished;
};

/// Nothing if the note could not be written, or if the log's folder is gone.
std::optional<Note> noteIfWhole(const Log& log, NoteId id);

} // namespace clwb::capturing
