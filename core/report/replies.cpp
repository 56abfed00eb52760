#include "core/report/replies.h"

namespace clwb {

Outcome Outcome::of(const Report& report) {
    return {report.status, report.devices, report.deviceIndices, report.queues, report.diagnostics};
}

Report reportOf(const Outcome& outcome) {
    return {outcome.status, outcome.devices, outcome.deviceIndices, outcome.queues, outcome.diagnostics};
}

} // namespace clwb
