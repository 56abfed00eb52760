#include "app/cli/build_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/diagnostics/header_offers.h"

namespace clwb::cli {

int perform(const BuildOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    if (std::error_code ignored; !std::filesystem::exists(options.file, ignored))
        refuse({}, formatted("the source {} does not exist", inQuotes(options.file)));
    if (isExperimentFile(options.file))
        refuse(Code::Usage, {},
               formatted("{} is an experiment: use 'clwb run', or name its kernel file", inQuotes(options.file)));
    Job job{.experiment = {.sources = {options.file}, .options = options.buildOptions},
            .device = options.device.selector};
    job.sources = collectSources(job.experiment, diskReader({}));
    Report report = client.check(job, calls);
    offerHeaderFolders(report.diagnostics, diskReader({}), AdviceFor::CommandLine);
    return printReport(report, options.common.json, ReportContent::Kernels);
}

} // namespace clwb::cli
