#pragma once

#include "core/model/data_file.h"
#include "core/platform/large_files.h"

#include <map>

namespace clwb {

/// The contents of the data files of the latest job that had any, by their keys.
class ReceivedFiles {
public:
    /// Forgets all other files, and gives the keys of those that are still to be sent.
    std::vector<std::string> keepOnly(const std::vector<DataFile>& files);
    /// The next bytes of a file that keepOnly() asked for. Throws a Failure if there is no room.
    void add(const std::string& key, std::string_view bytes);

    /// Throws a Failure unless the file has come whole.
    SharedBytes bytesOf(const DataFile& file) const;
    /// Call it once the files have been read, so that they take no memory while the kernels run.
    void releaseMemory() const;

private:
    struct Entry {
        std::string name;
        std::uint64_t sizeBytes = 0;
        std::optional<SpillFile> arriving;
        SharedBytes bytes; ///< once all have come

        bool isWhole() const { return bytes.view.size() == sizeBytes; }
    };

    std::map<std::string, Entry> m_entries;
};

} // namespace clwb
