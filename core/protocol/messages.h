#pragma once

#include "core/base/json.h"
#include "core/model/job.h"
#include "core/report/progress.h"

namespace clwb {

// The client sends {"action", "body", "left_out"}. The runner answers with any number of {"progress"}, then one
// {"reply"}.

enum class Action {
    ListDevices,
    Check,
    Run,
    Time,
    Compile,
    MeasureCeilings,
    Page,
    FindMismatch,
    Overview,
    Bytes,
    MeasureMemory
};
constexpr auto namesOf(Action) {
    return std::array{"list_devices", "check",         "run",      "time",  "compile",       "measure_ceilings",
                      "page",         "find_mismatch", "overview", "bytes", "measure_memory"};
}

/// Some scalars of one result of the last run.
struct ResultRange {
    std::size_t result = 0;
    std::uint64_t first = 0;
    std::uint64_t count = 0; ///< for a page
    bool forward = true;     ///< for a search
};

Json toJson(const Job& job);
Json toJson(const ResultRange& range);
Json toJson(const Progress& progress);

// These throw a std::exception for other JSON.
Job jobFromJson(const Json& json);
ResultRange rangeFromJson(const Json& json);
Progress progressFromJson(const Json& json);

} // namespace clwb
