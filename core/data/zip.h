#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clwb {

// Zip archives in memory, with or without zip64. Debian 12's minizip misreads zip64's sizes, so the directory is read
// here. The functions throw std::runtime_error, whose text is the cause.

struct ZipEntry {
    std::string name;
    std::string_view packed; ///< within the archive
    bool isDeflated = false; ///< otherwise `packed` is the file itself
    std::uint64_t sizeBytes = 0;
    std::uint64_t crc = 0;
};

std::vector<ZipEntry> zipEntries(std::string_view archive);

/// The file's first `count` bytes. Memory grows with what is really there, whatever size the archive declares.
std::string unzipped(const ZipEntry& entry, std::uint64_t count);

/// Throws unless these are the entry's whole contents, by its size and checksum.
void checkZipped(const ZipEntry& entry, std::string_view contents);

} // namespace clwb
