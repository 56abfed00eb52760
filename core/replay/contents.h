#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace clwb::replaying {

struct ByteRange {
    std::int64_t offset = 0;
    std::int64_t bytes = 0;

    std::int64_t end() const { return offset + bytes; }
    bool overlaps(const ByteRange& other) const { return offset < other.end() && other.offset < end(); }
};

/// Where a pointer points.
struct Pointee {
    std::uint32_t object = 0;
    std::int64_t offset = 0;
};

/// What is known of the bytes of a value, a variable or a local array.
struct Contents {
    enum class Mark : std::uint8_t { Set, NeverSet, NotRecorded };

    std::vector<std::byte> bytes;
    std::vector<Mark> marks;        ///< one for each byte
    std::optional<Pointee> pointee; ///< stands in for the bytes of a pointer whose object is known

    Contents() = default;
    Contents(std::size_t size, Mark mark) : bytes(size), marks(size, mark) {}

    std::int64_t size() const { return static_cast<std::int64_t>(bytes.size()); }
    /// Bytes outside the contents are NotRecorded.
    Mark markAt(std::int64_t offset) const {
        return offset >= 0 && offset < size() ? marks[static_cast<std::size_t>(offset)] : Mark::NotRecorded;
    }
    /// Fills `range`, as far as it lies within, from `source`, whose first byte stands at `sourceOffset`.
    void store(ByteRange range, const Contents& source, std::int64_t sourceOffset);
};

} // namespace clwb::replaying
