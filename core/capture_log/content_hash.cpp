#include "core/capture_log/content_hash.h"

#include "core/base/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clwb::capturing {

std::string contentHash(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace clwb::capturing
