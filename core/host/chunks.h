#pragma once

#include <cstdint>
#include <functional>

namespace clwb {

/// Scalars in a chunk: few enough to stay in the cache, and a multiple of every vector width.
constexpr std::uint64_t chunkScalars = std::uint64_t{48} * 256;

constexpr std::uint64_t chunksIn(std::uint64_t scalars) {
    return (scalars + chunkScalars - 1) / chunkScalars;
}

using FractionDone = std::function<void(double)>;

/// Calls `work(first, count)` for every chunk, on all cores if there are many. `progress` may be empty, and is called
/// on this thread only. An exception from `work` stops the rest and is thrown again here.
void forEachChunk(std::uint64_t scalars, const std::function<void(std::uint64_t, std::uint64_t)>& work,
                  const FractionDone& progress);

} // namespace clwb
