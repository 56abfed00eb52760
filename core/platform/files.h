#pragma once

#include "core/base/limits.h"
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace clwb {

// Failures throw std::runtime_error, whose text is the cause alone ("Permission denied").

/// A regular file's bytes. One that has more than `mostBytes` is refused.
std::string readFile(const std::filesystem::path& path, std::uint64_t mostBytes = limits::fileBytes);

/// Replaces the file in one step, so that a failure leaves the old one whole. Keeps permissions and follows links.
void writeFileAtomically(const std::filesystem::path& path, std::string_view bytes);

/// Writes a file that need not survive a power cut.
void writeScratchFile(const std::filesystem::path& path, std::string_view bytes);

/// Removes all but the `kept` newest of the entries that lie `depth` levels down, and of the files above them. Errors
/// are ignored, since another process may be doing the same.
void pruneFolder(const std::filesystem::path& folder, int depth, std::size_t kept);

/// A folder under the user's cache that only the user can enter, made on demand.
std::filesystem::path cacheFolder(std::string_view name);

/// A private folder that is removed with this object.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
};

} // namespace clwb
