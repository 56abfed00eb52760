#pragma once

#include "core/engine/checked_kernel.h"
#include "core/engine/saved_buffers.h"
#include "core/engine/watched_memory.h"

namespace clwb {

/// Records or counts some groups of one launch. Each call starts from the buffers as the constructor found them, and
/// leaves them as its last launch did. No command may be running. The calls throw as CheckedKernel's do.
class LaunchRecorder {
public:
    /// `kernel` is a build with the trace.
    LaunchRecorder(const SanitizedLaunch& launch, CheckedKernel& kernel, Execution& execution);

    /// The group of the request's item. If the item's write to the watched memory lies past the budget, it records only
    /// that item, and then a later part. Throws a Failure if the launch has no such item.
    Recording record(const RecordRequest& request, const Watch* watch);
    /// Counts in all groups, or in a sample of them. The result refers to memory that this object holds.
    CountedLaunch count();
    void restoreBuffers();

private:
    struct Slices {
        std::uint64_t itemsPerGroup = 0;
        std::uint64_t countSlots = 0;
        std::uint64_t eventsPerItem = 0;
        HostArray memory;

        const recording_layout::Event* sliceOf(std::size_t group, std::size_t item) const;
        recording_layout::SliceHeader headerOf(std::size_t group, std::size_t item) const;
        std::span<const recording_layout::Event> eventsOf(std::size_t group, std::size_t item) const;
    };

    Slices launch(TraceExtent extent, std::uint64_t itemsPerGroup, const recording_layout::RecorderSettings& settings,
                  const Watch* watch);
    RecordedLaunch describe() const;
    std::vector<RecordedMemory> memories() const;

    const SanitizedLaunch& m_launch;
    CheckedKernel& m_kernel;
    Execution& m_execution;
    SavedBuffers m_saved;
    bool m_hasLaunched = false;
    Slices m_counted;
};

/// The words that follow the groups in the setup of a kernel of Purpose::Record.
std::vector<std::uint64_t> recorderSetupOf(const SanitizedLaunch& launch,
                                           const recording_layout::RecorderSettings& settings, const Watch* watch);

} // namespace clwb
