#include "app/cli/code_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/terminal.h"
#include "core/report/verdict.h"

namespace clwb::cli {

int perform(const CodeOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const LoadedJob loaded =
        loadJob(client, options.file, options.experiment, {.device = options.device.selector}, calls);
    const Report report = loaded.failure ? *loaded.failure : client.compile(loaded.job, calls);
    if (options.common.json || !report.code)
        return printReport(report, options.common.json);
    print(codeText(*report.code));
    return 0;
}

} // namespace clwb::cli
