#pragma once

#include <filesystem>

namespace clwb {

// A full disk or a power cut can leave a cached file cut short, and loading such a file crashes the process. These
// functions read only the few bytes that tell how long the file should be. A file that cannot be read is not whole.

/// For an ELF shared library.
bool isWholeLibrary(const std::filesystem::path& path);

/// For LLVM bitcode.
bool isWholeBitcode(const std::filesystem::path& path);

} // namespace clwb
