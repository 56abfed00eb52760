#include "app/cli/speed_commands.h"

#include "app/cli/job_loading.h"
#include "app/cli/run_command.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/report/roofline.h"
#include "core/report/verdict.h"
#include "core/studies/sweeps.h"

#include <nlohmann/json.hpp>

namespace clwb::cli {
namespace {

template <class Study>
void showStage(const Study& study) {
    showProgress(formatted("{:3.0f}% {}", 100 * std::min(1.0, study.fraction), study.stage));
}

template <class Study>
int printStudy(const Study& study, const Invocation& invocation) {
    showProgress({});
    std::string text =
        study.devices.empty() ? "" : study.devices.front().label() + study.devices.front().onHost() + "\n\n";
    if (!study.points.empty())
        text += formatted("{}\n{}\n", tableText(study.table()), study.findings());
    for (const Diagnostic& diagnostic : study.diagnostics)
        text += diagnosticText(diagnostic);
    print(invocation.json ? jsonText(toJson(study)) : invocation.csv && !study.points.empty() ? study.csv() : text);
    return exitCodeOf(study.status);
}

} // namespace

int tuneExperiment(Client& client, const Invocation& invocation, const CallOptions& options) {
    const LoadedJob loaded = loadJob(client, invocation, invocation.file, options);
    if (loaded.failure)
        return printStudy(Tuning{loaded.failure->status, {}, loaded.failure->diagnostics}, invocation);
    const TuneEffort effort{std::optional<std::chrono::duration<double>>(invocation.budgetSeconds), invocation.jobs};
    return printStudy(tune(client, loaded.job, effort, options, showStage<Tuning>), invocation);
}

int sweepExperiment(Client& client, const Invocation& invocation, const CallOptions& options) {
    const LoadedJob loaded = loadJob(client, invocation, invocation.file, options);
    if (loaded.failure)
        return printStudy(SizeSweep{loaded.failure->status, {}, loaded.failure->diagnostics}, invocation);
    return printStudy(sweepSizes(client, loaded.job, invocation.param, options, showStage<SizeSweep>), invocation);
}

int compareDevices(Client& client, const Invocation& invocation, const CallOptions& options) {
    const LoadedJob loaded = loadJob(client, invocation, invocation.file, options);
    if (loaded.failure)
        return printReport(*loaded.failure, invocation);
    RunList list;
    runOnAllDevices(client, loaded.job, list, options, showStage<RunList>);
    showProgress({});
    return printRuns(list, invocation);
}

int printCeilings(Client& client, const Invocation& invocation, const CallOptions& options) {
    const Report report = client.measureCeilings(invocation.device, options);
    if (invocation.json || !report.ceilings)
        return printReport(report, invocation);
    print(formatted("{}\n{}\nLater runs on this device are shown as a share of these.\n",
                    report.devices.front().label(), ceilingsText(*report.ceilings)));
    return 0;
}

int printCode(Client& client, const Invocation& invocation, const CallOptions& options) {
    const LoadedJob loaded = loadJob(client, invocation, invocation.file, options);
    const Report report = loaded.failure ? *loaded.failure : client.compile(loaded.job, options);
    if (invocation.json || !report.code)
        return printReport(report, invocation);
    print(codeText(*report.code));
    return 0;
}

} // namespace clwb::cli
