#pragma once

#include "core/base/enum_names.h"

#include <array>
#include <cstdint>

namespace clwb::capturing {

enum class EntryKind : std::uint8_t { Launch, Read, Write, Copy, Fill, Map, Unmap, Migrate, FailedCall, Note };
constexpr auto namesOf(EntryKind) {
    return std::array{"launch", "read", "write", "copy", "fill", "map", "unmap", "migrate", "failed_call", "note"};
}

enum class EntryState : std::uint8_t {
    Blank,      ///< the entry is still being written
    Unfinished, ///< enqueued, and not yet seen to finish
    Finished,
    Failed, ///< the driver took the command, and it ended with an error
    Refused ///< the call itself failed
};
constexpr auto namesOf(EntryState) {
    return std::array{"", "unfinished", "finished", "failed", "refused"};
}

/// One launch, transfer or failed call of an application. Times count from the start of the capture.
struct LogEntry {
    static constexpr std::int64_t noTime = -1;

    EntryState state = EntryState::Blank;
    EntryKind kind = EntryKind::Launch;
    std::uint8_t dimensions = 0;
    // The device sets these two, after it has copied a kept launch's memory to the disk.
    std::uint8_t hasInputs = 0;
    std::uint8_t hasOutputs = 0;
    std::int32_t error = 0;   ///< OpenCL's code
    std::uint32_t launch = 0; ///< a launch's number
    /// The kernel or the failed call. This and `queue` are notes in the log, and indices in a Listing.
    std::uint32_t name = 0;
    std::uint32_t queue = 0;
    std::array<std::uint32_t, 3> local{}; ///< zeros if the driver chooses
    std::array<std::uint64_t, 3> global{};
    std::uint64_t bytes = 0; ///< of a transfer
    std::int64_t calledNs = 0;
    std::int64_t startNs = noTime;
    std::int64_t durationNs = noTime;

    bool isTransfer() const { return kind > EntryKind::Launch && kind < EntryKind::FailedCall; }
    bool operator==(const LogEntry&) const = default;
};

} // namespace clwb::capturing
