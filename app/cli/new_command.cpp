#include "app/cli/new_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/terminal.h"
#include "core/model/experiment_json.h"

#include <cstdio>

namespace clwb::cli {

int perform(const NewOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const LoadedJob loaded = loadJob(client, options.file, options.experiment, {.device = options.device.selector},
                                     calls, OtherFiles::AreKernels);
    if (loaded.failure && options.common.json)
        return printReport(*loaded.failure, true);
    // Standard output is usually redirected to a file, so it gets the experiment or nothing.
    for (const Diagnostic& diagnostic : loaded.failure ? loaded.failure->diagnostics : loaded.notes)
        std::fputs(diagnosticText(diagnostic).c_str(), stderr);
    if (loaded.failure)
        return exitCodeOf(loaded.failure->status);
    print(experimentText(loaded.job.experiment));
    return 0;
}

} // namespace clwb::cli
