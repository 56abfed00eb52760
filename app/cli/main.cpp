#include "app/cli/invocation.h"
#include "app/cli/memory_command.h"
#include "app/cli/terminal.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/queries/info_rows.h"
#include "core/report/report_json.h"
#include "core/report/timeline.h"
#include "core/runner/runner_process.h"
#include "core/runner/server/server.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <thread>

namespace clwb::cli {
namespace {

namespace fs = std::filesystem;

/// Turns Ctrl-C into a stop, so that the report still comes.
std::stop_token stopOnInterrupt() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source source;
    std::thread([signals, source] {
        int received = 0;
        sigwait(&signals, &received);
        source.request_stop();
        sigwait(&signals, &received);
        std::_Exit(exitCodeOf(Status::Cancelled));
    }).detach();
    return source.get_token();
}

Job buildJob(const Invocation& invocation) {
    Job job{.experiment = {.sources = {invocation.file}, .options = invocation.options}, .device = invocation.device};
    if (std::error_code ignored; !fs::exists(invocation.file, ignored))
        refuse({}, formatted("the source {} does not exist", inQuotes(invocation.file)));
    if (lowered(fs::path(invocation.file).extension().string()) == ".json")
        refuse(Code::Usage, {},
               formatted("{} is an experiment: use 'clwb run', or build its kernel file", inQuotes(invocation.file)));
    job.sources = collectSources(job.experiment, diskReader({}));
    return job;
}

Job runJob(const Invocation& invocation) {
    const fs::path file = invocation.file;
    if (lowered(file.extension().string()) == ".cl")
        refuse(Code::Usage, {},
               formatted("{} is a kernel file: run an experiment (.json) that names it, or compile it "
                         "with 'clwb build'",
                         inQuotes(invocation.file)));
    Job job{.experiment = loadExperiment(file), .device = invocation.device, .samples = invocation.samples};
    for (const std::string& setting : invocation.settings) {
        const auto equals = setting.find('=');
        if (equals == std::string::npos)
            refuse(Code::Usage, {}, formatted("--set needs NAME=VALUE, not {}", inQuotes(setting)));
        job.experiment.set(std::string(trimmed(setting.substr(0, equals))), setting.substr(equals + 1));
    }
    job.sources = collectSources(job.experiment, diskReader(file.parent_path()));
    return job;
}

int finish(const Report& report, bool json, bool listKernels) {
    print(json ? jsonText(toJson(report)) : reportText(report, listKernels));
    return exitCodeOf(report.status);
}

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
        transport = std::make_unique<RunnerProcess>(RunnerCommand{{ownExecutable(), "serve"}});
        options.stop = stopOnInterrupt();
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
    if (invocation.verb == Verb::Build)
        return finish(client.check(buildJob(invocation), options), invocation.json, true);
    if (invocation.verb == Verb::Memory)
        return studyMemory(client, invocation, options);
    Report report = client.run(runJob(invocation), options);
    try {
        if (!invocation.trace.empty())
            writeFileAtomically(invocation.trace, chromeTrace(report));
    } catch (const std::runtime_error& error) {
        report.fail({Status::Invalid,
                     {.code = Code::FileError,
                      .message = formatted("cannot write {}: {}", inQuotes(invocation.trace), error.what())}});
    }
    return finish(report, invocation.json, false);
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
        if (json || failure.diagnostic.code != Code::Usage)
            return cli::finish(Report::of(failure), json, false);
        std::fprintf(stderr, "clwb: %s\n", failure.what());
        return exitCodeOf(failure.status);
    }
}
