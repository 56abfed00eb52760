#include "core/capture_log/log.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/platform/files.h"
#include "core/platform/shared_files.h"

#include <chrono>
#include <cstring>

namespace clwb::capturing {
namespace {

namespace fs = std::filesystem;

/// Raise it with any change to the header, the entries or the notes.
constexpr std::uint64_t logVersion = 1;
constexpr std::size_t headerBytes = 4096;
static_assert(sizeof(LogHeader) <= headerBytes);

constexpr std::size_t bytesFor(std::size_t entries) {
    return headerBytes + entries * sizeof(LogEntry);
}

std::int64_t steadyNs() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace

Log Log::create(const fs::path& folder, const Choice& choice, std::uint64_t budgetBytes) {
    for (const char* part : {"notes", "data", "claims"})
        fs::create_directories(folder / part);
    writeScratchFile(folder / "choice", serialized(choice));
    // A reader finds the whole header, or no file.
    reserveFile(folder / "entries.new", headerBytes);
    const auto header = mapSharedFile(folder / "entries.new", headerBytes);
    new (header.get()) LogHeader{.version = logVersion, .originNs = steadyNs(), .budgetBytes = budgetBytes};
    fs::rename(folder / "entries.new", folder / "entries");
    return Log(folder);
}

Log::Log(fs::path folder)
    : m_folder(std::move(folder)), m_memory(mapSharedFile(m_folder / "entries", bytesFor(mostLogEntries))) {
    if (header().version != logVersion)
        throw std::runtime_error("the log was made by another version of clwb");
}

Choice Log::choice() const {
    return parseChoice(readFile(m_folder / "choice"));
}

std::int64_t Log::nowNs() const {
    return steadyNs() - header().originNs;
}

fs::path Log::dataFile(std::uint32_t launch, std::size_t memory, SnapshotTime moment) const {
    return m_folder / "data" /
           formatted("{}-{}.{}", launch, memory, moment == SnapshotTime::Before ? "before" : "after");
}

fs::path Log::headersHashFile(NoteId program) const {
    return noteFile(program).concat(".headers");
}

LogEntry* Log::add(EntryKind kind) const noexcept {
    if (header().isClosed.load(std::memory_order_relaxed))
        return nullptr;
    const std::uint64_t counts = header().counts.fetch_add(kind == EntryKind::Launch ? (1ULL << 32) + 1 : 1);
    const auto index = static_cast<std::uint32_t>(counts);
    try {
        if (index >= header().reservedEntries.load(std::memory_order_acquire))
            reserveUpTo(index);
    } catch (const std::exception& error) {
        header().isClosed = true;
        reportFailure(error.what());
        return nullptr;
    }
    LogEntry& entry = entries()[index];
    entry.kind = kind;
    entry.launch = kind == EntryKind::Launch ? static_cast<std::uint32_t>(counts >> 32) : 0;
    entry.startNs = entry.durationNs = LogEntry::noTime;
    entry.calledNs = nowNs();
    return &entry;
}

void Log::reserveUpTo(std::uint32_t index) const {
    constexpr std::size_t step = 8192;
    if (index >= mostLogEntries)
        throw std::runtime_error(formatted("a capture lists at most {} calls", grouped(mostLogEntries)));
    const auto wanted = static_cast<std::uint32_t>(std::min(index + step, mostLogEntries));
    reserveFile(m_folder / "entries", bytesFor(wanted));
    std::uint32_t reserved = header().reservedEntries;
    while (reserved < wanted && !header().reservedEntries.compare_exchange_weak(reserved, wanted)) {
    }
}

void Log::publish(LogEntry& entry, EntryState state) noexcept {
    std::atomic_ref(entry.state).store(state, std::memory_order_release);
}

NoteId Log::add(const Note& note) const {
    LogEntry* entry = add(EntryKind::Note);
    if (!entry)
        throw std::runtime_error("the log is closed");
    const NoteId id = indexOf(*entry);
    try {
        const std::string bytes = serialized(note);
        reserveFile(noteFile(id), bytes.size());
        std::memcpy(mapSharedFile(noteFile(id), bytes.size()).get(), bytes.data(), bytes.size());
    } catch (const std::exception&) {
        publish(*entry, EntryState::Failed);
        throw;
    }
    publish(*entry, EntryState::Finished);
    return id;
}

void Log::reportFailure(std::string_view reason) const noexcept {
    if (!header().hasFailure.exchange(true))
        reason.copy(header().failure.data(), header().failure.size() - 1);
}

std::uint32_t Log::size() const {
    return std::min(static_cast<std::uint32_t>(header().counts.load()), header().reservedEntries.load());
}

LogEntry Log::at(std::uint32_t index) const {
    const EntryState state = std::atomic_ref(entries()[index].state).load(std::memory_order_acquire);
    LogEntry entry = entries()[index];
    entry.state = state;
    if (state != EntryState::Finished)
        entry.startNs = entry.durationNs = LogEntry::noTime;
    return entry;
}

Note Log::note(NoteId id) const {
    return parseNote(readFile(noteFile(id), limits::messageBytes));
}

LogEntry* Log::entries() const {
    return reinterpret_cast<LogEntry*>(m_memory.get() + headerBytes);
}

fs::path Log::noteFile(NoteId id) const {
    return m_folder / "notes" / std::to_string(id);
}

} // namespace clwb::capturing
