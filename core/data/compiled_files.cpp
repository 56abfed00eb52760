#include "core/data/compiled_files.h"

#include <cstdint>
#include <fstream>

namespace clwb {
namespace {

/// Reads a number in this machine's byte order. Past the end of the file it gives 0, and the stream fails.
template <class Unsigned>
std::uint64_t numberAt(std::ifstream& file, std::uint64_t offset) {
    Unsigned number = 0;
    file.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(&number), sizeof number);
    return file ? number : 0;
}

bool reaches(std::ifstream& file, std::uint64_t sizeBytes) {
    numberAt<std::uint8_t>(file, sizeBytes - 1);
    return !file.fail();
}

} // namespace

bool isWholeLibrary(const std::filesystem::path& path) {
    constexpr std::uint64_t magic = 0x464c457f, classOf32Bits = 1;
    std::ifstream file(path, std::ios::binary);
    if (numberAt<std::uint32_t>(file, 0) != magic)
        return false;
    // Linkers put the table of sections last.
    const bool is32Bits = numberAt<std::uint8_t>(file, 4) == classOf32Bits;
    const std::uint64_t tableStart = is32Bits ? numberAt<std::uint32_t>(file, 32) : numberAt<std::uint64_t>(file, 40);
    const std::uint64_t entryBytes = numberAt<std::uint16_t>(file, is32Bits ? 46 : 58);
    const std::uint64_t entries = numberAt<std::uint16_t>(file, is32Bits ? 48 : 60);
    return entries > 0 && reaches(file, tableStart + entries * entryBytes);
}

bool isWholeBitcode(const std::filesystem::path& path) {
    constexpr std::uint64_t magic = 0xdec04342, blockStart = 1, stringTable = 23;
    std::ifstream file(path, std::ios::binary);
    if (numberAt<std::uint32_t>(file, 0) != magic)
        return false;
    // Each outer block starts with a word that holds its kind, and then its length in words. The string table is last.
    for (std::uint64_t at = 4;;) {
        const std::uint64_t head = numberAt<std::uint32_t>(file, at);
        if ((head & 3) != blockStart)
            return false;
        at += 8 + 4 * numberAt<std::uint32_t>(file, at + 4);
        if ((head >> 2 & 0xff) == stringTable)
            return reaches(file, at);
    }
}

} // namespace clwb
