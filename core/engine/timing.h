#pragma once

#include "core/engine/ceilings.h"
#include "core/engine/execution.h"
#include "core/model/job.h"
#include "core/report/statistics.h"

#include <map>

namespace clwb {

/// Times a run's launches over further passes, a stretch at a time, so that the verdict need not wait for it.
class Timer {
public:
    /// `evictor`, if any, is used before each pass.
    Timer(const Job& job, const Setup& setup, const std::vector<Command>& verdictPass,
          std::optional<CacheEvictor> evictor);

    /// Makes passes until it is done, or `sliceNs` have gone by.
    void advance(Execution& execution, std::int64_t sliceNs, const std::string& stage, const ProgressSink& progress);
    bool isDone() const { return m_kernels.empty() || m_sampling.isDone(); }
    const std::vector<KernelTiming>& kernels() const { return m_kernels; }

private:
    std::vector<KernelTiming> m_kernels;
    std::map<std::size_t, std::vector<std::int64_t>> m_samplesOfStep;
    Sampling m_sampling;
    std::optional<CacheEvictor> m_evictor;
};

} // namespace clwb
