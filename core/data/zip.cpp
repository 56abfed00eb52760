#include "core/data/zip.h"

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace clwb {
namespace {

[[noreturn]] void refuseArchive() {
    throw std::runtime_error("it is damaged, or is no .npz archive: write one with numpy.savez");
}

std::string_view zipBytes(std::string_view bytes, std::uint64_t first, std::uint64_t count) {
    if (first > bytes.size() || count > bytes.size() - first)
        refuseArchive();
    return bytes.substr(first, count);
}

std::uint64_t zipNumber(std::string_view bytes, std::uint64_t first, std::size_t size) {
    std::uint64_t value = 0;
    zipBytes(bytes, first, size).copy(reinterpret_cast<char*>(&value), size);
    return value;
}

/// The rest of the archive from a record on, which must start with this signature.
std::string_view zipRecord(std::string_view archive, std::uint64_t first, std::string_view signature) {
    if (zipBytes(archive, first, signature.size()) != signature)
        refuseArchive();
    return archive.substr(first);
}

/// The contents of the zip64 field among an entry's extra fields, or nothing.
std::string_view zip64Field(std::string_view extras) {
    for (std::uint64_t at = 0; at + 4 <= extras.size(); at += 4 + zipNumber(extras, at + 2, 2))
        if (zipNumber(extras, at, 2) == 1)
            return zipBytes(extras, at + 4, zipNumber(extras, at + 2, 2));
    return {};
}

/// From its record in the central directory. The offsets are those of PKWARE's format.
ZipEntry zipEntryOf(std::string_view archive, std::string_view record) {
    const std::uint64_t nameBytes = zipNumber(record, 28, 2), method = zipNumber(record, 10, 2);
    if ((zipNumber(record, 8, 2) & 1) != 0 || (method != 0 && method != Z_DEFLATED))
        throw std::runtime_error("it is encrypted, or is not compressed as NumPy does it: write it with numpy.savez");
    const std::string_view wide = zip64Field(zipBytes(record, 46 + nameBytes, zipNumber(record, 30, 2)));
    std::uint64_t wideNumbers = 0;
    const auto numberAt = [&](std::uint64_t first) { // the zip64 field has, in order, those that do not fit 32 bits
        const std::uint64_t value = zipNumber(record, first, 4);
        return value == UINT32_MAX ? zipNumber(wide, 8 * wideNumbers++, 8) : value;
    };
    const std::uint64_t sizeBytes = numberAt(24), packedBytes = numberAt(20);
    const std::string_view local = zipRecord(archive, numberAt(42), "PK\3\4");
    return {std::string(zipBytes(record, 46, nameBytes)),
            zipBytes(local, 30 + zipNumber(local, 26, 2) + zipNumber(local, 28, 2), packedBytes), method == Z_DEFLATED,
            sizeBytes, zipNumber(record, 16, 4)};
}

} // namespace

std::vector<ZipEntry> zipEntries(std::string_view archive) {
    constexpr std::size_t locatorBytes = 20;
    const std::size_t endAt = archive.rfind("PK\5\6");
    const std::string_view end = zipRecord(archive, endAt, "PK\5\6");
    std::uint64_t count = zipNumber(end, 10, 2), at = zipNumber(end, 16, 4);
    if (endAt >= locatorBytes && archive.substr(endAt - locatorBytes).starts_with("PK\6\7")) {
        const std::string_view wideEnd = zipRecord(archive, zipNumber(archive, endAt - locatorBytes + 8, 8), "PK\6\6");
        count = zipNumber(wideEnd, 32, 8);
        at = zipNumber(wideEnd, 48, 8);
    }
    std::vector<ZipEntry> entries;
    while (entries.size() < count) {
        const std::string_view record = zipRecord(archive, at, "PK\1\2");
        entries.push_back(zipEntryOf(archive, record));
        at += 46 + zipNumber(record, 28, 2) + zipNumber(record, 30, 2) + zipNumber(record, 32, 2);
    }
    return entries;
}

std::string unzipped(const ZipEntry& entry, std::uint64_t count) {
    constexpr std::uint64_t bytesAtOnce = 1 << 20;
    if (!entry.isDeflated)
        return std::string(zipBytes(entry.packed, 0, count));
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
    std::string bytes;
    while (stream.total_out < count) {
        const std::string_view input = entry.packed.substr(stream.total_in, bytesAtOnce);
        bytes.resize(std::min<std::uint64_t>(count, stream.total_out + bytesAtOnce));
        stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
        stream.avail_in = static_cast<uInt>(input.size());
        stream.next_out = reinterpret_cast<Bytef*>(&bytes[stream.total_out]);
        stream.avail_out = static_cast<uInt>(bytes.size() - stream.total_out);
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && (status != Z_STREAM_END || stream.total_out < count))
            refuseArchive();
    }
    return bytes;
}

void checkZipped(const ZipEntry& entry, std::string_view contents) {
    if (contents.size() != entry.sizeBytes ||
        crc32_z(0, reinterpret_cast<const Bytef*>(contents.data()), contents.size()) != entry.crc)
        refuseArchive();
}

} // namespace clwb
