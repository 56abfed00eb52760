#pragma once

#include "core/capture_log/log_entry.h"
#include "core/capture_log/notes.h"

#include <atomic>
#include <filesystem>
#include <memory>

namespace clwb::capturing {

/// The environment variable that gives the log's folder to the layer.
inline constexpr const char* logVariable = "CLWB_CAPTURE_LOG";

/// Of launches, transfers, failed calls and notes together.
constexpr std::size_t mostLogEntries = 4'000'000;

/// A kept memory is copied before its launch and after it.
enum class SnapshotTime { Before, After };

/// What the processes of a capture tell each other.
struct LogHeader {
    std::uint64_t version = 0;
    std::int64_t originNs = 0;
    std::uint64_t budgetBytes = 0;
    std::atomic<std::uint64_t> keptBytes;
    std::atomic<std::uint32_t> layersLoaded;
    std::atomic<std::int32_t> application;  ///< its process id
    std::atomic<std::uint32_t> entriesRead; ///< by clwb, which has then copied the headers of their programs
    std::atomic<bool> isClosed;             ///< nothing more is added
    std::atomic<bool> hasEnded;             ///< the application
    std::atomic<bool> hasFailure;
    std::array<char, 200> failure{}; ///< the first reason why the layer left something out
    std::atomic<std::uint32_t> reservedEntries;
    /// Launches in the high half and entries in the low half, so that launches are numbered in the log's order.
    alignas(64) std::atomic<std::uint64_t> counts;
};

/// A capture in progress: a folder with one mapped file of entries, which every thread of every process of the
/// application adds to without a lock or a system call. Notes and kept memory are files beside it.
/// Failures throw std::runtime_error.
class Log {
public:
    static Log create(const std::filesystem::path& folder, const Choice& choice, std::uint64_t budgetBytes);
    explicit Log(std::filesystem::path folder);

    const std::filesystem::path& folder() const { return m_folder; }
    LogHeader& header() const { return *reinterpret_cast<LogHeader*>(m_memory.get()); }
    Choice choice() const;
    std::int64_t nowNs() const;
    std::filesystem::path dataFile(std::uint32_t launch, std::size_t memory, SnapshotTime moment) const;
    /// Where clwb leaves a hash of the headers that it found for a program, before it counts that note as read.
    std::filesystem::path headersHashFile(NoteId program) const;

    /// A blank entry, with its kind, its time and a launch's number. Null once the log is full or closed.
    LogEntry* add(EntryKind kind) const noexcept;
    /// Lets readers see what has been written to the entry.
    static void publish(LogEntry& entry, EntryState state) noexcept;
    NoteId add(const Note& note) const;
    /// Keeps the reason if it is the first.
    void reportFailure(std::string_view reason) const noexcept;

    std::uint32_t size() const;
    std::uint32_t indexOf(const LogEntry& entry) const { return static_cast<std::uint32_t>(&entry - entries()); }
    /// A copy. Only those members are set that its state promises.
    LogEntry at(std::uint32_t index) const;
    Note note(NoteId id) const;

private:
    LogEntry* entries() const;
    std::filesystem::path noteFile(NoteId id) const;
    void reserveUpTo(std::uint32_t index) const;

    std::filesystem::path m_folder;
    std::shared_ptr<std::byte> m_memory;
};

} // namespace clwb::capturing
