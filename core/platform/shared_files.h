#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>

namespace clwb {

// Files that several processes use at once. Nothing here keeps a descriptor open, since an application may close all
// that it does not know. Failures throw std::runtime_error, whose text is the cause alone.

/// Makes the file if it is missing, and gives it disk space up to `bytes`. A full disk, or a limit on the size of
/// files, is then an exception here and not a signal at a later write. The disk counts as full
/// while 256 MiB, or a tenth of a small one, are still left for others.
void reserveFile(const std::filesystem::path& path, std::uint64_t bytes);

/// The first `bytes` of a file as memory. What is written there reaches the file even if the process crashes. The
/// file may be shorter, as long as nothing past its end is touched.
std::shared_ptr<std::byte> mapSharedFile(const std::filesystem::path& path, std::size_t bytes);

/// Makes an empty file. Of all the processes that try, one gets true.
bool claimFile(const std::filesystem::path& path);

} // namespace clwb
