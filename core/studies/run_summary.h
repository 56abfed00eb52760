#pragma once

#include "core/base/json.h"
#include "core/report/statistics.h"

namespace clwb {

/// What a sweep, a table of devices or the history keeps of a run.
struct RunSummary {
    Status status = Status::Invalid;
    std::string problem; ///< why it did not pass
    std::optional<KernelTime> time;
    double bytes = 0; ///< moved by the launches of one pass
    bool bytesAreEstimated = false;
    std::optional<double> flops;
    double transfersNs = 0;
    std::optional<double> hostNs; ///< the time that computing the expected values took on one core
    double driverNs = 0;          ///< the time of the build, unless it was cached, and of all launches
    bool comparedWithCapture = false;

    static RunSummary of(const Report& report);
    /// Only a verified result has a time that counts.
    bool counts() const { return status == Status::Passed && time; }
    std::string headline() const;
    std::string timeText() const;
    /// GFLOP/s for a kernel with more `flops` than bytes, and else GB/s.
    std::string rateText() const;
};

Json toJson(const RunSummary& summary);
RunSummary summaryFromJson(const Json& json);

} // namespace clwb
