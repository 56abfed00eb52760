#pragma once

#include "core/studies/run_summary.h"
#include "core/studies/table.h"

namespace clwb {

struct SizePoint {
    std::uint64_t size = 0;
    RunSummary run;
};

/// The device against the host, as one param grows.
struct SizeSweep {
    Status status = Status::Cancelled;
    std::vector<DeviceSummary> devices;
    std::vector<Diagnostic> diagnostics;
    std::string param;
    std::vector<SizePoint> points;
    std::string stage; ///< what is under way
    double fraction = 0;

    /// The size from which on the device is faster than the host.
    std::optional<std::uint64_t> deviceWinsFrom(bool withTransfers) const;
    Table table() const;
    std::string findings() const;
    std::string csv() const;
};

Json toJson(const SizeSweep& sweep);

} // namespace clwb
