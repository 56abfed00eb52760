#include "core/capture/log_reader.h"

#include "core/capture/machine_paths.h"

namespace clwb::capturing {

std::filesystem::path logFolderOf(const std::filesystem::path& captureFolder) {
    return captureFolder / "log";
}

std::optional<Note> noteIfWhole(const Log& log, NoteId id) {
    try {
        return log.note(id);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void LogCursor::advance(const std::function<void(std::uint32_t, const LogEntry&)>& visit) {
    constexpr std::int64_t patienceNs = 1'000'000'000;
    for (const std::uint32_t size = m_log.size(); m_next < size; ++m_next, m_blankSinceNs.reset()) {
        if (const LogEntry entry = m_log.at(m_next); entry.state != EntryState::Blank) {
            visit(m_next, entry);
            continue;
        }
        m_blankSinceNs = m_blankSinceNs.value_or(m_log.nowNs());
        if (!m_log.header().hasEnded && m_log.nowNs() - *m_blankSinceNs < patienceNs)
            return;
    }
}

void LogReader::update(Listing& listing) {
    const auto listOf = [&](const LogEntry& entry) -> std::vector<LogEntry>& {
        return entry.kind == EntryKind::Launch ? listing.launches
               : entry.isTransfer()            ? listing.transfers
                                               : listing.failedCalls;
    };
    std::erase_if(m_unfinished, [&](const UnfinishedCommand& command) {
        const LogEntry entry = *listed(log().at(command.index));
        listOf(entry)[command.position] = entry;
        return entry.state != EntryState::Unfinished;
    });
    m_cursor.advance([&](std::uint32_t index, const LogEntry& logged) {
        if (logged.kind == EntryKind::Note)
            return addNote(index, listing);
        const std::optional<LogEntry> entry = listed(logged);
        if (!entry)
            return;
        if (entry->state == EntryState::Unfinished)
            m_unfinished.push_back({index, listOf(*entry).size()});
        listOf(*entry).push_back(*entry);
    });
    listing.layerWasLoaded = log().header().layersLoaded > 0;
}

void LogReader::addNote(NoteId id, Listing& listing) {
    const Note note = noteIfWhole(log(), id).value_or(Note{});
    if (note.name) {
        m_indices[id] = listing.indexOfName(*note.name);
    } else if (note.queue) {
        m_indices[id] = static_cast<std::uint32_t>(listing.queues.size());
        listing.queues.push_back(*note.queue);
    } else if (const auto& build = note.build) {
        listing.builds.push_back(
            {build->call, withoutFolders(build->options), build->error, withoutFolders(build->log)});
    } else if (note.launch) {
        listing.chosen[log().at(note.launch->entry).launch] = {.reason = note.launch->obstacle};
    }
}

std::optional<LogEntry> LogReader::listed(LogEntry entry) const {
    const auto resolve = [&](std::uint32_t& note) {
        const auto found = m_indices.find(note);
        note = found == m_indices.end() ? 0 : found->second;
        return found != m_indices.end();
    };
    // The copies of its outputs came after it, even if the application never asked about it again.
    if (entry.state == EntryState::Unfinished && entry.hasOutputs && log().header().hasEnded)
        entry.state = EntryState::Finished;
    const bool isWhole =
        (entry.isTransfer() || resolve(entry.name)) && (entry.kind == EntryKind::FailedCall || resolve(entry.queue));
    return isWhole ? std::optional(entry) : std::nullopt;
}

} // namespace clwb::capturing
