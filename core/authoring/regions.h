#pragma once

#include "core/plan/plan.h"

namespace clwb {

struct ElementRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;

    std::uint64_t end() const { return first + count; }
    bool operator==(const ElementRange&) const = default;
};

/// The nearest range within `total` elements that is not empty and starts at a multiple of `step`. The count is kept
/// where it fits, since OpenCL aligns only the start.
ElementRange snapStart(ElementRange range, std::uint64_t step, std::uint64_t total);

/// The same with the end at a multiple too, or at the buffer's end, so that the next region can start there.
ElementRange snapBothEnds(ElementRange range, std::uint64_t step, std::uint64_t total);

/// Adds a sub-buffer and returns its name.
std::string addRegion(Experiment& experiment, const std::string& parent, ElementRange range);

/// Where the region takes its start or its count from a param that sizes no whole buffer, the param is changed, so that
/// the other regions and launches which use it follow.
void moveRegion(Experiment& experiment, const std::string& name, ElementRange range, const Target& target);

/// Gives each launch that uses the region's parent the same region of all its equally long buffers, with the launch
/// size and the expectations to match. Returns the name of the region that the launch then has of that parent. Throws a
/// Failure, leaving the experiment as it was, where that cannot be done.
std::string runOnRegionOnly(Experiment& experiment, const std::string& region,
                            const std::vector<KernelSignature>& kernels, const Target& target);

/// Whether runOnRegionOnly() made this region, so that runOnWholeBuffers() can take it back.
bool isRestriction(const Experiment& experiment, const std::string& region);
/// Removes the region and its like in the other buffers. The launches and expectations cover the whole buffers again.
void runOnWholeBuffers(Experiment& experiment, const std::string& region);

} // namespace clwb
