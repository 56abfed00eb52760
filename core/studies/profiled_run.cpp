#include "core/studies/profiled_run.h"

#include "core/report/report_json.h"
#include "core/studies/debugging.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb {

ProfiledRun runAndProfile(Client& client, const Job& job, ProfileRequest request, const CallOptions& options) {
    ProfiledRun run{client.run(job, options), {}};
    Report& report = run.report;
    if (!canBeRecorded(report.status))
        return run;
    request.mayRunPlainKernels = mayRunPlainKernels(report.status);
    ProfileReply reply = profileOnDevice(client, job, request, options);
    for (const Diagnostic& diagnostic : reply.diagnostics)
        if (std::ranges::count(report.diagnostics, diagnostic) == 0)
            report.diagnostics.push_back(diagnostic);
    run.profile = std::move(reply.profile);
    if (run.profile)
        applyCounts(*run.profile, report);
    else if (exitCodeOf(report.status) == 0)
        report.status = reply.status;
    return run;
}

Json toJson(const ProfiledRun& run) {
    Json json = toJson(run.report);
    json.update(run.profile ? toJson(*run.profile)
                            : Json{{"profile", nullptr}, {"lines", Json::array()}, {"findings", Json::array()}});
    return json;
}

} // namespace clwb
