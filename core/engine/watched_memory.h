#pragma once

#include "core/engine/execution.h"
#include "core/engine/setup.h"
#include "core/trace/recording.h"

namespace clwb {

/// Where one pass of a step comes in a run. Throws a Failure if there is no such pass.
StepVisit visitOf(const Plan& plan, const StepPass& at);
/// The same for a launch step, where nothing means the first.
StepVisit visitOfLaunch(const Plan& plan, std::optional<std::size_t> step, std::uint64_t pass);

/// Some bytes of the device's memory, and the steps that may have been the last to write them.
class Watch {
public:
    /// Throws a Failure for a name or an index that does not exist.
    Watch(const Setup& setup, WatchedMemory memory);

    /// The last step that writes the bytes and is no launch.
    std::optional<StepVisit> lastOtherWriter() const { return m_lastOtherWriter; }
    /// The launches after that step which can reach the bytes, each with the position of its last such pass.
    const std::map<std::size_t, std::uint64_t>& launches() const { return m_launches; }
    bool covers(const StepVisit& launch) const {
        return m_launches.contains(launch.step) &&
               (!m_lastOtherWriter || launch.position > m_lastOtherWriter->position);
    }
    /// The position of the moment in question. 0 if only the host's array matters.
    std::uint64_t end() const { return m_end; }
    /// What the device has there now.
    std::vector<std::byte> read(const Execution& execution) const;
    /// Whether two readings differ by more than rounding.
    bool differ(const std::vector<std::byte>& first, const std::vector<std::byte>& second) const;
    bool isFilled() const { return m_setup.plan.isFilled(m_buffer); }
    /// Where the bytes lie for one argument of a launch.
    recording_layout::WatchedBytes seenFrom(const BoundArgument& argument) const;

private:
    /// Sets the buffer, and gives the position of the moment in question. An index into a loop's snapshots becomes one
    /// into the buffer.
    std::uint64_t chooseBuffer(WatchedMemory& memory);
    void locateBytes(const WatchedMemory& memory);
    bool isWrittenBy(std::size_t step, bool onHost) const;
    bool reaches(const PlannedBuffer& buffer) const;

    const Setup& m_setup;
    std::size_t m_buffer = 0;
    bool m_isOnHost = false;
    std::uint64_t m_end = 0;
    std::uint64_t m_offsetBytes = 0; ///< in the buffer's root
    std::uint64_t m_bytes = 0;
    std::optional<StepVisit> m_lastOtherWriter;
    std::map<std::size_t, std::uint64_t> m_launches;
};

} // namespace clwb
