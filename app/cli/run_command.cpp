#include "app/cli/run_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/study_output.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/diagnostics/header_offers.h"
#include "core/plan/file_values.h"
#include "core/platform/files.h"
#include "core/report/timeline.h"
#include "core/studies/baseline.h"
#include "core/studies/junit.h"
#include "core/studies/sanitizing.h"
#include "core/studies/sweeps.h"

#include <nlohmann/json.hpp>

#include <cstdio>
#include <thread>

namespace clwb::cli {
namespace {

namespace fs = std::filesystem;

void writeOutput(const std::string& path, const std::function<std::string()>& contents) {
    try {
        writeFileAtomically(path, contents());
    } catch (const std::runtime_error& error) {
        refuse(Code::FileError, {}, formatted("cannot write {}: {}", inQuotes(path), error.what()));
    }
}

void saveResult(Client& client, const Experiment& experiment, std::size_t index, const Result& result,
                const std::string& path, const CallOptions& calls) {
    std::string npy = client.npyOf(index, result, calls);
    writeOutput(path, [&] { return resultFile(path, experiment, result, std::move(npy)); });
}

void writeOutputs(Client& client, const RunOptions& options, const Experiment& experiment, const Report& report,
                  const CallOptions& calls) {
    if (!options.trace.empty() && !report.commands.empty())
        writeOutput(options.trace, [&] { return chromeTrace(report); });
    std::vector<std::string> names;
    std::ranges::transform(report.results, std::back_inserter(names), &Result::name);
    for (const std::string& save : options.saves) {
        const auto [name, path] = splitSetting(save, "--save needs BUFFER=FILE");
        const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (index < names.size())
            saveResult(client, experiment, index, report.results[index], path, calls);
        else if (exitCodeOf(report.status) <= 1)
            refuse(Code::Usage, {},
                   formatted("there is no result {} to save: {}", inQuotes(name), choiceHint(name, names)));
    }
}

int exitCodeOf(Status status, const RunOptions& options) {
    return options.strict && status == Status::Unverified ? 1 : clwb::exitCodeOf(status);
}

int printRun(const Report& report, const RunOptions& options) {
    printReport(report, options.common.json);
    return exitCodeOf(report.status, options);
}

LoadedJob loadForRun(Client& client, const RunOptions& options, const std::string& file, const CallOptions& calls) {
    return loadJob(client, file, options.experiment,
                   {.device = options.device.selector,
                    .samples = options.samples,
                    .coldCache = options.cold,
                    .keepsBuffers = options.watch,
                    .reusesBuffers = options.watch},
                   calls);
}

/// Oclgrind needs a runner of its own on this machine, and is a single device.
bool allowsOclgrind(const RunOptions& options) {
    return !options.common.inProcess && options.common.hosts.empty() && !options.allDevices;
}

Report runJob(Client& client, const RunOptions& options, const Job& job, const CallOptions& calls) {
    if (!options.sanitize)
        return options.against.empty() ? client.run(job, calls) : runAgainst(client, job, options.against, calls);
    if (options.sanitize == SanitizeMethod::Oclgrind)
        return sanitizeInOclgrind(client, job, calls);
    try {
        return sanitizeOnDevice(client, job, calls);
    } catch (const ClangMissing& missing) {
        return allowsOclgrind(options) ? fallBackToOclgrind(client, job, missing, calls) : Report::of(missing);
    }
}

Report runLoaded(Client& client, const RunOptions& options, const LoadedJob& loaded, const CallOptions& calls) {
    if (loaded.failure)
        return *loaded.failure;
    Report report = runJob(client, options, loaded.job, calls);
    client.refine(report, calls);
    offerHeaderFolders(report.diagnostics, diskReader(loaded.folder), AdviceFor::CommandLine);
    report.diagnostics.insert(report.diagnostics.end(), loaded.notes.begin(), loaded.notes.end());
    try {
        writeOutputs(client, options, loaded.job.experiment, report, calls);
    } catch (const Failure& failure) {
        report.fail(failure);
    }
    return report;
}

std::vector<fs::file_time_type> timesOf(const std::set<fs::path>& files) {
    std::vector<fs::file_time_type> times;
    std::error_code ignored;
    for (const fs::path& file : files)
        times.push_back(fs::last_write_time(file, ignored));
    return times;
}

/// Runs again whenever a file changes. A change also stops the run that is under way, since that run may be endless.
int watch(Client& client, const RunOptions& options, const CallOptions& calls) {
    constexpr std::chrono::milliseconds interval{100};
    int exitCode = 0;
    while (!calls.stop.stop_requested()) {
        const LoadedJob loaded = loadForRun(client, options, options.files.front(), calls);
        std::stop_source changed;
        std::thread watcher([&, times = timesOf(loaded.files)] {
            while (!calls.stop.stop_requested() && timesOf(loaded.files) == times)
                std::this_thread::sleep_for(interval);
            changed.request_stop();
        });
        const Report report = runLoaded(client, options, loaded, {calls.progress, changed.get_token(), calls.timeout});
        showProgress({});
        if (report.status != Status::Cancelled) {
            exitCode = printRun(report, options);
            exitIfOutputFailed();
            std::fputs("Watching for changes; Ctrl+C ends.\n", stderr);
        }
        watcher.join();
        std::this_thread::sleep_for(interval); // an editor may save in several steps
    }
    return exitCode;
}

int printRuns(const RunList& list, const RunOptions& options) {
    print(options.common.json ? jsonText(toJson(list))
                              : formatted("{}\n{}\n", tableText(list.table()), list.findings()));
    return exitCodeOf(list.status(), options);
}

RunList runEverywhere(Client& client, const RunOptions& options, const Job& loadedJob, const CallOptions& calls) {
    RunList list;
    const RunOnDevice sanitize = [&](Client&, const Job& job, const CallOptions& limited) {
        return runJob(client, options, job, limited);
    };
    runOnAllDevices(client, loadedJob, list, calls, showStage<RunList>, options.sanitize ? sanitize : nullptr);
    showProgress({});
    return list;
}

int compareDevices(Client& client, const RunOptions& options, const CallOptions& calls) {
    const LoadedJob loaded = loadForRun(client, options, options.files.front(), calls);
    return loaded.failure ? printReport(*loaded.failure, options.common.json)
                          : printRuns(runEverywhere(client, options, loaded.job, calls), options);
}

int runFilesEverywhere(Client& client, const RunOptions& options, const CallOptions& calls) {
    RunList all{.subject = "file"};
    for (const std::string& file : options.files) {
        const LoadedJob loaded = loadForRun(client, options, file, calls);
        RunList ofFile = loaded.failure ? RunList{.runs = {{"any device", *loaded.failure}}}
                                        : runEverywhere(client, options, loaded.job, calls);
        for (LabelledRun& run : ofFile.runs)
            all.runs.push_back({file, std::move(run.report), run.seconds, run.label});
    }
    return printRuns(all, options);
}

int runFiles(Client& client, const RunOptions& options, const CallOptions& calls) {
    RunList list{.subject = "file"};
    for (const std::string& file : options.files) {
        showProgress(options.files.size() > 1
                         ? formatted("{} of {}: {}", list.runs.size() + 1, options.files.size(), file)
                         : "");
        const auto start = std::chrono::steady_clock::now();
        Report report = runLoaded(client, options, loadForRun(client, options, file, calls), calls);
        list.runs.push_back(
            {file, std::move(report), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()});
    }
    showProgress({});
    try {
        if (!options.junit.empty())
            writeOutput(options.junit, [&] { return junitOf(list, options.strict); });
    } catch (const Failure& failure) {
        list.runs.back().report.fail(failure);
    }
    return list.runs.size() == 1 ? printRun(list.runs.front().report, options) : printRuns(list, options);
}

} // namespace

int perform(const RunOptions& options) {
    if (options.files.size() > 1 && (options.watch || !options.saves.empty() || !options.trace.empty()))
        refuse(Code::Usage, {}, "--watch, --save and --trace are for one file at a time");
    if (options.sanitize == SanitizeMethod::Oclgrind && !allowsOclgrind(options))
        refuse(Code::Usage, {}, "--sanitize=oclgrind does not go with --in-process, --remote or --all-devices");
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    calls.progress = [](const Progress& progress) {
        if (!progress.pass.empty())
            showProgress(
                formatted("{:3.0f}% {}, {}", 100 * progress.fraction.value_or(0), progress.stage, progress.pass));
    };
    if (options.allDevices)
        return options.files.size() > 1 ? runFilesEverywhere(client, options, calls)
                                        : compareDevices(client, options, calls);
    if (options.watch)
        return watch(client, options, calls);
    return runFiles(client, options, calls);
}

} // namespace clwb::cli
