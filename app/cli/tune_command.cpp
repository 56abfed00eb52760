#include "app/cli/tune_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/study_output.h"
#include "app/cli/terminal.h"
#include "core/base/wording.h"
#include "core/platform/files.h"
#include "core/studies/best_values.h"
#include "core/studies/sweeps.h"
#include "core/studies/tuner.h"

namespace clwb::cli {

int perform(const TuneOptions& options) {
    if (!options.bestFile.empty() && !isBestValuesFile(options.bestFile))
        refuse(Code::Usage, {},
               formatted("--save-best writes a .h or a .json file, and {} is neither", inQuotes(options.bestFile)));
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const LoadedJob loaded =
        loadJob(client, options.file, options.experiment,
                {.device = options.device.selector, .samples = options.samples, .coldCache = options.cold}, calls);
    const TuneEffort effort{std::optional<std::chrono::duration<double>>(options.budgetSeconds), options.jobs,
                            otherRunnersOn(runnerCommandsOf(options.common), options.runners), options.fresh};
    Tuning tuning = loaded.failure ? Tuning{loaded.failure->status, {}, loaded.failure->diagnostics}
                                   : tune(client, loaded.job, effort, calls, showStage<Tuning>);
    try {
        if (!options.bestFile.empty() && exitCodeOf(tuning.status) == 0)
            writeFileAtomically(options.bestFile, withBestValues(options.bestFile, tuning));
    } catch (const std::runtime_error& error) {
        tuning.status = Status::Invalid;
        tuning.diagnostics.push_back(
            {.code = Code::FileError,
             .message = formatted("cannot write {}: {}", inQuotes(options.bestFile), error.what())});
    }
    return printStudy(tuning, options.common.json, options.csv);
}

} // namespace clwb::cli
