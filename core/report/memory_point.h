#pragma once

#include "core/base/enum_names.h"

#include <cstdint>

namespace clwb {

/// A way to get data to a kernel and its result back.
enum class Strategy { WriteRead, CopyHostPtr, UseAligned, UseUnaligned, MappedAlloc, Pinned, CoarseSvm, FineSvm };
constexpr auto namesOf(Strategy) {
    return std::array{
        "write_read",     "copy_host_ptr", "use_host_ptr", "use_host_ptr_unaligned", "mapped_alloc_host_ptr",
        "pinned_staging", "coarse_svm",    "fine_svm"};
}
inline constexpr std::array allStrategies{Strategy::WriteRead,    Strategy::CopyHostPtr, Strategy::UseAligned,
                                          Strategy::UseUnaligned, Strategy::MappedAlloc, Strategy::Pinned,
                                          Strategy::CoarseSvm,    Strategy::FineSvm};

constexpr bool usesSvm(Strategy strategy) {
    return strategy == Strategy::CoarseSvm || strategy == Strategy::FineSvm;
}
const char* titleOf(Strategy strategy);
const char* meaningOf(Strategy strategy);

/// One strategy at one size. The first four times are those of the trip with the median time.
struct MemoryPoint {
    Strategy strategy = Strategy::WriteRead;
    std::uint64_t bytes = 0;
    std::size_t samples = 0;
    std::int64_t tripNs = 0;
    std::int64_t inNs = 0; ///< creating the buffer and getting the data in
    std::int64_t kernelNs = 0;
    std::int64_t outNs = 0;
    // The least of each over all trips, since a busy machine only ever adds time.
    std::int64_t driverNs = 0; ///< `in` and `out`, less the host's own copying through a map
    std::int64_t firstKernelNs = 0;
    std::int64_t residentKernelNs = 0; ///< the kernel again, once nothing is left to copy
    std::int64_t memcpyNs = 0;         ///< a copy of this size on the host, for comparison
    /// The fastest single write and read of a buffer that is already in use, for the strategies that make them.
    std::optional<std::int64_t> writeNs;
    std::optional<std::int64_t> readNs;
    std::string problem;        ///< why it was not measured, or that its data came back wrong
    bool isUnsupported = false; ///< the device lacks this kind of memory, as `problem` says

    bool isGood() const { return problem.empty() && samples > 0; }
};

/// Asks for one point.
struct MemoryRequest {
    std::string device;
    Strategy strategy = Strategy::WriteRead;
    std::uint64_t bytes = 0;
};

} // namespace clwb
