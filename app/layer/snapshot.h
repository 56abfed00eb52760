#pragma once

#include "app/layer/launch_description.h"

#include <span>

namespace clwb::capturing {

/// The files of one kept launch's memory. The device writes straight into them, by commands that do not block: a
/// blocking read would wait for ever behind a user event that the application sets later.
class Snapshot {
public:
    /// Takes its share of the budget, and the disk space. Throws std::runtime_error with the reason if it cannot.
    Snapshot(cl_command_queue queue, LogEntry& entry, LaunchDescription launch);

    /// Enqueues the copies, and after them a command that sets the entry's flag. Returns that command's event, for the
    /// caller to release. Throws std::runtime_error, after which earlier copies may still use this object.
    cl_event enqueue(SnapshotTime moment, std::span<const cl_event> waits);
    /// Removes the files, and gives their share of the budget back. Call it once at most.
    void discard() noexcept;

private:
    cl_event enqueueCopy(std::size_t memory, std::byte* to, std::span<const cl_event> waits) const;

    cl_command_queue m_queue;
    cl_context m_context;
    LogEntry& m_entry;
    LaunchDescription m_launch;
    std::uint64_t m_bytes = 0;
    std::vector<std::filesystem::path> m_paths;
    std::vector<std::array<std::shared_ptr<std::byte>, 2>> m_files; ///< by memory and moment; null if not copied
};

} // namespace clwb::capturing
