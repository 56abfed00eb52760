#pragma once

#include "core/capture/captured_program.h"
#include "core/capture/kept_memory.h"

#include <set>

namespace clwb::capturing {

struct LaunchExperiment {
    Experiment experiment;
    Named<std::filesystem::path> data; ///< the files that it names, and where their contents are
    std::set<std::string> unchanged;   ///< the buffers that are expected to stay as they were
};

/// The experiment that repeats a launch, and expects what the application got. Throws std::runtime_error with
/// the reason if no experiment can repeat the launch.
LaunchExperiment experimentOfLaunch(const LogEntry& entry, const LaunchNote& launch,
                                    const std::vector<MemoryFiles>& files, const CapturedProgram& program,
                                    const KernelSignature& kernel, const std::vector<RecordType>& records);

} // namespace clwb::capturing
