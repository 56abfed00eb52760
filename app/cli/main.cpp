#include "app/cli/export_command.h"
#include "app/cli/invocation.h"
#include "app/cli/job_loading.h"
#include "app/cli/memory_command.h"
#include "app/cli/run_command.h"
#include "app/cli/speed_commands.h"
#include "app/cli/terminal.h"
#include "core/client/remote.h"
#include "core/client/runner_process.h"
#include "core/platform/signals.h"
#include "core/queries/info_rows.h"
#include "core/server/local_engine.h"
#include "core/server/server.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb::cli {
namespace {

int perform(const Invocation& invocation) {
    if (invocation.verb == Verb::Serve)
        serve();
    CallOptions options;
    if (invocation.timeoutSeconds)
        options.timeout = std::chrono::duration<double>(*invocation.timeoutSeconds);
    std::unique_ptr<Transport> transport;
    if (invocation.inProcess) {
        transport = std::make_unique<LocalEngine>();
    } else {
        options.stop = stopOnInterrupt(exitCodeOf(Status::Cancelled));
        if (invocation.copyClwb)
            copyClwbTo(invocation.remote, ownExecutable(), options.stop);
        transport = std::make_unique<RunnerProcess>(
            invocation.remote.empty() ? RunnerCommand{{ownExecutable(), "serve"}} : remoteRunner(invocation.remote));
    }
    Client client(std::move(transport));

    if (invocation.verb == Verb::Devices) {
        const DeviceListing listing =
            client.listDevices(invocation.json || invocation.all || invocation.markdown, options);
        print(invocation.json       ? jsonText(toJson(listing))
              : invocation.markdown ? markdownOf(listing)
                                    : listingText(listing, invocation.all));
        const bool failed = std::ranges::count(listing.diagnostics, Severity::Error, &Diagnostic::severity) > 0;
        return failed ? exitCodeOf(Status::DriverError) : 0;
    }
    switch (invocation.verb) {
    case Verb::Build:
        return printReport(client.check(buildJob(invocation), options), invocation);
    case Verb::New:
        return printProposal(client, invocation, options);
    case Verb::Tune:
        return tuneExperiment(client, invocation, options);
    case Verb::Sweep:
        return sweepExperiment(client, invocation, options);
    case Verb::Ceilings:
        return printCeilings(client, invocation, options);
    case Verb::Code:
        return printCode(client, invocation, options);
    case Verb::Export:
        return exportExperiment(client, invocation, options);
    case Verb::Memory:
        return studyMemory(client, invocation, options);
    default:
        return invocation.allDevices ? compareDevices(client, invocation, options)
                                     : runExperiments(client, invocation, options);
    }
}

} // namespace
} // namespace clwb::cli

int main(int argc, char** argv) {
    using namespace clwb;
    try {
        const auto invocation = cli::parseArguments(argc, argv);
        return invocation ? cli::perform(*invocation) : 0;
    } catch (const Failure& failure) {
        const bool json = std::count(argv, argv + argc, std::string_view("--json")) > 0;
        return cli::printReport(Report::of(failure), {.json = json});
    }
}
