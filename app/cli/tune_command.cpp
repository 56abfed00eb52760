#include "app/cli/tune_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/study_output.h"
#include "app/cli/terminal.h"
#include "core/studies/sweeps.h"

namespace clwb::cli {

int perform(const TuneOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const LoadedJob loaded =
        loadJob(client, options.file, options.experiment,
                {.device = options.device.selector, .samples = options.samples, .coldCache = options.cold}, calls);
    const TuneEffort effort{std::optional<std::chrono::duration<double>>(options.budgetSeconds), options.jobs};
    const Tuning tuning = loaded.failure ? Tuning{loaded.failure->status, {}, loaded.failure->diagnostics}
                                         : tune(client, loaded.job, effort, calls, showStage<Tuning>);
    return printStudy(tuning, options.common.json, options.csv);
}

} // namespace clwb::cli
