#include "core/capture/kept_memory.h"

#include "core/capture_log/content_hash.h"
#include "core/platform/files.h"
#include "core/platform/shared_files.h"

namespace clwb::capturing {

namespace fs = std::filesystem;

void KeptMemory::take(const LaunchNote& note) {
    const std::uint32_t number = m_log.at(note.entry).launch;
    m_launches[number] = {note};
    std::erase(m_waiting, number);
    if (note.obstacle.empty())
        m_waiting.push_back(number);
}

void KeptMemory::store() {
    for (const std::uint32_t number : std::vector(m_waiting)) {
        Launch& launch = m_launches.at(number);
        const LogEntry entry = m_log.at(launch.note.entry);
        if (entry.state != EntryState::Finished && !m_log.header().hasEnded)
            continue;
        std::erase(m_waiting, number);
        try {
            if (entry.hasInputs && entry.state != EntryState::Refused)
                launch.files = adoptAll(launch.note, entry);
        } catch (const std::runtime_error& error) {
            launch.note.obstacle = std::string("its memory could not be stored: ") + error.what();
        }
    }
}

std::vector<MemoryFiles> KeptMemory::adoptAll(const LaunchNote& note, const LogEntry& entry) const {
    const bool hasOutputs = entry.hasOutputs && entry.state != EntryState::Failed;
    std::vector<MemoryFiles> files;
    for (const MemoryNote& memory : note.memories) {
        const auto stored = [&](SnapshotTime moment) {
            return adopt(m_log.dataFile(entry.launch, files.size(), moment), memory.bytes);
        };
        files.push_back(
            {stored(SnapshotTime::Before), hasOutputs && memory.isWritable ? stored(SnapshotTime::After) : fs::path()});
    }
    return files;
}

fs::path KeptMemory::fileWith(std::string_view bytes) const {
    const fs::path file = storedFile(bytes);
    if (!fs::exists(file))
        writeFileAtomically(file, bytes);
    return file;
}

fs::path KeptMemory::storedFile(std::string_view bytes) const {
    return m_log.folder() / "data" / contentHash(bytes);
}

fs::path KeptMemory::adopt(const fs::path& file, std::uint64_t bytes) const {
    const fs::path stored = storedFile({reinterpret_cast<const char*>(mapSharedFile(file, bytes).get()), bytes});
    if (fs::exists(stored)) {
        fs::remove(file);
        m_log.header().keptBytes -= bytes;
    } else {
        // The application made this file with its own umask, and clwb made the folder with the user's.
        constexpr fs::perms execution = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
        std::error_code ignored; // some file systems have no permissions
        fs::permissions(file, fs::status(stored.parent_path()).permissions() & fs::perms::all & ~execution, ignored);
        fs::rename(file, stored);
    }
    return stored;
}

} // namespace clwb::capturing
