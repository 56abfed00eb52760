#include "core/engine/received_files.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb {

std::vector<std::string> ReceivedFiles::keepOnly(const std::vector<DataFile>& files) {
    std::erase_if(m_entries, [&](const auto& entry) {
        return !entry.second.isWhole() || std::ranges::count(files, entry.first, &DataFile::key) == 0;
    });
    std::vector<std::string> missing;
    for (const DataFile& file : files)
        if (m_entries.try_emplace(file.key, Entry{file.name, file.sizeBytes}).second)
            missing.push_back(file.key);
    return missing;
}

void ReceivedFiles::add(const std::string& key, std::string_view bytes) {
    Entry& entry = m_entries.at(key);
    try {
        if (!entry.arriving)
            entry.arriving.emplace();
        entry.arriving->append(bytes);
        if (entry.arriving->sizeBytes() == entry.sizeBytes)
            entry.bytes = std::exchange(entry.arriving, std::nullopt)->map();
    } catch (const std::runtime_error& error) {
        entry.arriving.reset();
        refuse(Code::FileError, "/buffers",
               formatted("the runner cannot keep the {} of {} in its temporary folder ({}): make room there, or name "
                         "another folder in TMPDIR",
                         bytesText(entry.sizeBytes), inQuotes(entry.name), error.what()));
    }
}

SharedBytes ReceivedFiles::bytesOf(const DataFile& file) const {
    const auto found = m_entries.find(file.key);
    if (found == m_entries.end() || !found->second.isWhole())
        refuse(Code::FileError, "/buffers", formatted("{} did not reach the runner: run again", inQuotes(file.name)));
    return found->second.bytes;
}

void ReceivedFiles::releaseMemory() const {
    for (const auto& entry : m_entries)
        releasePages(entry.second.bytes);
}

} // namespace clwb
