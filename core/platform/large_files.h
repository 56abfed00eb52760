#pragma once

#include "core/base/shared_bytes.h"
#include "core/platform/descriptor.h"

#include <cstdint>
#include <filesystem>

namespace clwb {

// Files that need not fit in memory. Failures throw std::runtime_error, whose text is the cause alone.

/// A regular file that is open for reading. Any thread may use it.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);

    /// As it was when the file was opened, as is the next.
    std::uint64_t sizeBytes() const { return m_sizeBytes; }
    /// Stays the same, in any process, until the file is changed or replaced. A file that was changed in the last
    /// moments gets a new one each time, since its clock may be too coarse to show another change.
    const std::string& version() const { return m_version; }

    std::string read(std::uint64_t first, std::size_t count) const;
    /// Since it was opened.
    bool hasChanged() const;

private:
    Descriptor m_file;
    std::uint64_t m_sizeBytes = 0;
    std::string m_stamp;
    std::string m_version;
};

/// A file without a name in the temporary folder, which keeps bytes out of the process's own memory.
class SpillFile {
public:
    SpillFile();

    void append(std::string_view bytes);
    std::uint64_t sizeBytes() const { return m_sizeBytes; }
    /// All that has been appended. The bytes outlive this object.
    SharedBytes map() const;

private:
    Descriptor m_file;
    std::uint64_t m_sizeBytes = 0;
};

/// Lets the system take back the memory behind bytes from SpillFile::map(). They can still be read.
void releasePages(const SharedBytes& mapped);

} // namespace clwb
