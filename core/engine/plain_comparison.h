#pragma once

#include "core/engine/execution.h"
#include "core/engine/sanitized_launch.h"
#include "core/trace/recording.h"

namespace clwb {

/// The global memory that a recording's items wrote, as their launch left it. Make it right after that launch.
class RecordedWrites {
public:
    RecordedWrites(const SanitizedLaunch& launch, const Recording& recording, const Execution& execution);

    /// Holds it against what the same memory has now, which is after the plain launch.
    PlainComparison compare() const;

private:
    struct WrittenBuffer {
        std::vector<std::pair<std::uint64_t, std::uint64_t>> runs; ///< of bytes, from and to, in order and apart
        std::uint64_t firstByte = 0;                               ///< of `bytes` in the buffer
        std::vector<std::byte> bytes;
    };

    void addRuns(const recording_layout::Event& event);
    std::vector<std::byte> read(std::size_t buffer, std::uint64_t firstByte, std::uint64_t count) const;
    void compareBuffer(std::size_t buffer, const WrittenBuffer& written, PlainComparison& comparison) const;

    const SanitizedLaunch& m_launch;
    const Execution& m_execution;
    std::map<std::size_t, WrittenBuffer> m_buffers;
};

} // namespace clwb
