#include "app/cli/sweep_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/study_output.h"
#include "app/cli/terminal.h"
#include "core/studies/sweeps.h"

namespace clwb::cli {

int perform(const SweepOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const LoadedJob loaded = loadJob(client, options.file, options.experiment,
                                     {.device = options.device.selector, .coldCache = options.cold}, calls);
    const SizeSweep sweep = loaded.failure ? SizeSweep{loaded.failure->status, {}, loaded.failure->diagnostics}
                                           : sweepSizes(client, loaded.job, options.param, calls, showStage<SizeSweep>);
    return printStudy(sweep, options.common.json, options.csv);
}

} // namespace clwb::cli
