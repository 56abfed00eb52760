#include "app/cli/code_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/terminal.h"
#include "core/report/report_json.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>

namespace clwb::cli {

int perform(const CodeOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const LoadedJob loaded =
        loadJob(client, options.file, options.experiment, {.device = options.device.selector}, calls);
    if (loaded.failure)
        return printReport(*loaded.failure, options.common.json);
    const CodeReply reply = client.compile(loaded.job, calls);
    if (options.common.json) {
        print(jsonText(toJson(reply)));
    } else if (reply.code) {
        print(codeText(*reply.code));
    } else {
        Report report = reportOf(reply);
        report.build = reply.build;
        printReport(report, false);
    }
    return exitCodeOf(reply.status);
}

} // namespace clwb::cli
