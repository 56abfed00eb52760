#include "core/replay/contents.h"

#include <algorithm>

namespace clwb::replaying {

void Contents::store(ByteRange range, const Contents& source, std::int64_t sourceOffset) {
    pointee.reset();
    for (std::int64_t at = std::max<std::int64_t>(0, range.offset); at < std::min(range.end(), size()); ++at) {
        const auto to = static_cast<std::size_t>(at);
        marks[to] = source.markAt(at - sourceOffset);
        if (marks[to] == Mark::Set)
            bytes[to] = source.bytes[static_cast<std::size_t>(at - sourceOffset)];
    }
}

} // namespace clwb::replaying
