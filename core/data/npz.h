#pragma once

#include "core/data/npy.h"
#include "core/data/zip.h"

namespace clwb {

/// One array of a NumPy .npz archive. Every function throws std::runtime_error, whose text is the cause.
class NpzArray {
public:
    /// Reads only the array's header. `name` may be empty if the archive has just one array.
    NpzArray(SharedBytes archive, const std::string& name);

    static std::vector<std::string> namesIn(std::string_view archive);

    const NpyHeader& header() const { return m_header; }
    bool isCompressed() const { return m_entry.isDeflated; }
    /// The array's .npy file, which stays in the archive unless it is compressed.
    SharedBytes file() const;

private:
    SharedBytes m_archive;
    ZipEntry m_entry;
    NpyHeader m_header;
};

} // namespace clwb
