#pragma once

#include "core/instrument/instrumented_kernel.h"

namespace clwb {

/// How the host and an instrumented kernel exchange data. runtime.cl and sanitizer.cl are the device's side.
///
/// The kernel takes four global buffers after its own parameters:
///
///   setup     ulongs that the host writes: a SetupHeader, a ParameterSetup for each of the kernel's own parameters,
///   and
///             then the linear ids of the groups to trace, in rising order.
///   tallies   zeroed by the host before a launch: a uint that counts the findings logged, a uint of padding, and a
///   Tally for
///             each site and class, at site × findingClasses + class.
///   log       room for logCapacity Findings, followed by scratchBytes that take the bad accesses to global memory.
///   trace     for each traced group, `itemsPerGroup` slices of 1 + `eventsPerItem` Events, by the items' linear local
///             ids. A slice's first Event only holds, in `site`, how many events the item had, which may be more than
///             fit. Without CLWB_TRACE, it may be null.
namespace device_layout {

struct SetupHeader {
    std::uint64_t eventsPerItem = 0;
    std::uint64_t itemsPerGroup = 0;
    std::uint64_t tracedGroups = 0;
    std::uint64_t otherGroupsRun = 0; ///< with CLWB_TRACE and 0 here, a group that is not traced returns at once
};

/// For a pointer, how many bytes it may read and write: both 0 for a null one. For a sampler, `readableBytes` is 0 if
/// its addressing mode leaves coordinates outside the image undefined, and 1 otherwise. Other parameters ignore it.
struct ParameterSetup {
    std::uint64_t readableBytes = 0;
    std::uint64_t writableBytes = 0;
    std::uint64_t isTraced = 0; ///< 0 spares the trace the accesses to memory that nothing writes during the launch
};

/// A work-item keeps the first finding of each class, and reports them when it ends.
enum class FindingClass : std::uint32_t { Memory, Arithmetic, Overflow, Uninitialized, Split, LostPointer };
constexpr std::size_t findingClasses = 6;

struct Tally {
    std::uint32_t items = 0;          ///< how many work-items had this as their first finding of its class
    std::uint32_t invertedLowest = 0; ///< the bits of the lowest linear id among them, inverted
};

/// An item logs its finding if no lower item has done so for the same site and class.
struct Finding {
    std::uint32_t site = 0;
    FindingClass findingClass = FindingClass::Memory;
    std::uint32_t object = 0; ///< of an Access
    std::uint32_t padding = 0;
    std::uint64_t item = 0; ///< the linear global id, with x varying fastest and without the launch's offset
    std::int64_t value = 0; ///< see SiteKind
};
constexpr std::size_t logCapacity = 16384;

/// An Access to a traced object in local or global memory, a Barrier, a SubGroupBarrier or a Fence. Bad accesses are
/// left out.
struct Event {
    std::uint32_t site = 0;
    std::uint32_t objectAndOffset = 0; ///< the object in the low 12 bits, and the offset's bits from 32 up above them
    std::uint32_t offset = 0;          ///< in bytes. For a SubGroupBarrier, the sub-group's id
    std::uint32_t bytes = 0; ///< for a Barrier, 1 if it orders local memory, plus 2 if it orders global memory

    std::uint32_t object() const { return objectAndOffset & 0xfff; }
    std::uint64_t offsetBytes() const { return std::uint64_t{objectAndOffset >> 12} << 32 | offset; }
};

constexpr std::size_t mostObjects = 1 << 12, mostSites = 1 << 20;

} // namespace device_layout

} // namespace clwb
