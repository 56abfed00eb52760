#pragma once

#include "core/instrument/device_layout.h"

#include <array>
#include <cstdint>

namespace clwb {

/// How the host and a kernel of Purpose::Record exchange data. recorder.cl is the device's side of this file.
///
/// The hidden buffers are those of device_layout.h, with two changes. The setup has RecorderSettings after its groups.
/// The trace has a slice for each recorded item of each group: a SliceHeader, a count for each site if the run is
/// counting, padding to a whole Event, and then the events. A launch that traces no group and runs no other only writes
/// its local size to the log, as three ulongs.
namespace recording_layout {

struct RecorderSettings {
    std::uint64_t firstItem = 0; ///< by linear local id. SetupHeader::itemsPerGroup items are recorded from there
    /// Earlier steps leave no events, but for those that set the kernel's unchanging variables.
    std::uint64_t firstStep = 0;
    std::uint64_t lastStep = 0; ///< past it, an item leaves each loop that has no barrier
    /// 0 records everything. Otherwise the run is counting: it counts each site's executions, and keeps only the first
    /// few Branch events and accesses to memory that is not private, this many for each site and item.
    std::uint64_t eventsPerSite = 0;
    std::uint64_t countSlots = 0; ///< how many Events of a slice the counts take
};

/// The bytes that are watched for writes. It follows the settings once for each of the kernel's own parameters.
struct WatchedBytes {
    std::int64_t offset = 0; ///< from the parameter's pointer; for an image, the pixel's index
    std::uint64_t count = 0; ///< 0 if the parameter cannot reach them
};

/// An item that wrote the watched bytes. The log holds these in place of findings, as a ring in the order in which the
/// items ended, and the first uint of the tallies counts them. The second counts the items with a Memory or Split
/// finding.
struct Writer {
    std::uint64_t item = 0;     ///< the linear global id
    std::uint64_t barriers = 0; ///< how many it had passed at its last such write
    std::uint64_t group = 0;
    std::uint64_t padding = 0;
};

/// An item's steps are its Entry, Statement and Resumption events, and are numbered from 1.
struct SliceHeader {
    std::uint32_t events = 0; ///< how many it would have kept with enough room
    std::uint32_t steps = 0;
    std::uint32_t watchedStep = 0; ///< the last that wrote the watched bytes, or 0
    std::uint32_t wasStopped = 0;  ///< 1 if it was made to leave a loop, past `lastStep` or long after a fault
    /// For each FindingClass, the site of the item's first finding (with an object above its 20 bits), and its step.
    std::array<std::uint32_t, device_layout::findingClasses> findingCodes{};
    std::array<std::uint32_t, device_layout::findingClasses> findingSteps{};

    /// Whether the checks made the item do something else than a plain kernel would.
    bool hasFault() const {
        using enum device_layout::FindingClass;
        return findingCodes[static_cast<std::size_t>(Memory)] != 0 ||
               findingCodes[static_cast<std::size_t>(Split)] != 0;
    }
};

enum class Part : std::uint32_t {
    Main,
    ValueRead,    ///< some bytes of what the site's latest access read
    ValueWritten, ///< some bytes of what the site's latest access wrote, or of an Assignment or a Result
    Refused       ///< a Main event of an access that was out of bounds, and went to scratch memory
};

/// What an event holds depends on its site's kind and on its part:
///
///   Entry, Statement, Resumption   pass(), barriers(), context()
///   Branch                         outcome(), context()
///   Access                         object(), offset(), bytes(), context(). Its values follow, though not at once: the
///                                  events of `b[j]` may stand between `a[i] = b[j]` and the value that it wrote. An
///                                  atomic has no values. An async copy has none either, only the group's first item
///                                  has its events, and context() is its length in bytes.
///   Pixel                          as an Access, where offset() is the pixel's index, or -1 if that is not known
///   Assignment, Result             only values. A pointer whose object is known has one Main event in their place,
///                                  with object() and offset()
///   Operations                     none: it is only counted
///
/// A value comes in pieces of up to 8 bytes, in rising order. It is always that of the whole vector, whichever lanes
/// the site uses. A value of more than mostValueBytes is cut there.
///
/// A context is a hash of the calls and of the passes of all loops around the event. Two items are at the same point if
/// their sites and contexts are equal. Only a loop made with goto repeats a context.
struct Event {
    std::array<std::uint32_t, 4> words{};

    std::uint32_t site() const { return words[0] & 0xfffff; }
    Part part() const { return static_cast<Part>(words[0] >> 20 & 3); }
    std::uint32_t context() const { return words[3]; }

    /// Of the innermost loop of the site's function, from 0. A loop's condition belongs to the pass that it lets begin,
    /// except in a do loop, and the increment to the pass that it ends.
    std::uint32_t pass() const { return words[1]; }
    /// How many barriers the item had passed when the step began.
    std::uint32_t barriers() const { return words[2]; }

    /// 0 or 1, or the low bits of a switch's value.
    std::uint32_t outcome() const { return words[1]; }

    std::uint32_t object() const { return words[1] & 0xfff; }
    /// In bytes from the object's start.
    std::int64_t offset() const {
        return static_cast<std::int64_t>(std::uint64_t{words[1] >> 12} << 44 | std::uint64_t{words[2]} << 12) >> 12;
    }
    /// 1023 stands for that many or more.
    std::uint32_t bytes() const { return words[0] >> 22; }

    std::uint32_t pieceOffset() const { return words[1] >> 4; }
    std::uint32_t pieceBytes() const { return words[1] & 15; }
    /// The lowest byte is the first.
    std::uint64_t piece() const { return std::uint64_t{words[3]} << 32 | words[2]; }
};

constexpr std::uint64_t mostValueBytes = 4096;
constexpr std::uint64_t headerSlots = sizeof(SliceHeader) / sizeof(Event);

} // namespace recording_layout

} // namespace clwb
