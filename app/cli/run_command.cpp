#include "app/cli/run_command.h"

#include "app/cli/job_loading.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/model/experiment_json.h"
#include "core/platform/files.h"
#include "core/report/report_json.h"
#include "core/report/timeline.h"
#include "core/studies/baseline.h"
#include "core/studies/junit.h"

#include <nlohmann/json.hpp>

#include <thread>

namespace clwb::cli {
namespace {

namespace fs = std::filesystem;

void writeOutput(const std::string& path, std::string_view bytes) {
    try {
        writeFileAtomically(path, bytes);
    } catch (const std::runtime_error& error) {
        refuse(Code::FileError, {}, formatted("cannot write {}: {}", inQuotes(path), error.what()));
    }
}

void writeOutputs(Client& client, const Invocation& invocation, const Report& report, const CallOptions& options) {
    if (!invocation.trace.empty() && !report.commands.empty())
        writeOutput(invocation.trace, chromeTrace(report));
    std::vector<std::string> names;
    std::ranges::transform(report.results, std::back_inserter(names), &Result::name);
    for (const std::string& save : invocation.saves) {
        const auto [name, path] = splitSetting(save, "--save needs BUFFER=FILE.npy");
        const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (index < names.size())
            writeOutput(path, client.npyOf(index, report.results[index], options));
        else if (exitCodeOf(report.status) <= 1)
            refuse(Code::Usage, {},
                   formatted("there is no result {} to save: {}", inQuotes(name), choiceHint(name, names)));
    }
}

Report runLoaded(Client& client, const Invocation& invocation, const LoadedJob& loaded, const CallOptions& options) {
    if (loaded.failure)
        return *loaded.failure;
    Report report = invocation.against.empty() ? client.run(loaded.job, options)
                                               : runAgainst(client, loaded.job, invocation.against, options);
    client.refine(report, options);
    report.diagnostics.insert(report.diagnostics.end(), loaded.notes.begin(), loaded.notes.end());
    try {
        writeOutputs(client, invocation, report, options);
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

/// A change also stops a run that is under way, which may be endless.
int watch(Client& client, const Invocation& invocation, const CallOptions& options) {
    constexpr std::chrono::milliseconds interval{100};
    int exitCode = 0;
    while (!options.stop.stop_requested()) {
        const LoadedJob loaded = loadJob(client, invocation, invocation.file, options);
        std::stop_source changed;
        std::thread watcher([&, times = timesOf(loaded.files)] {
            while (!options.stop.stop_requested() && timesOf(loaded.files) == times)
                std::this_thread::sleep_for(interval);
            changed.request_stop();
        });
        const Report report =
            runLoaded(client, invocation, loaded, {options.progress, changed.get_token(), options.timeout});
        if (report.status != Status::Cancelled) {
            exitCode = printReport(report, invocation);
            std::fflush(stdout);
            std::fputs("Watching for changes; Ctrl+C ends.\n", stderr);
        }
        watcher.join();
        std::this_thread::sleep_for(interval); // an editor may save in several steps
    }
    return exitCode;
}

} // namespace

int printReport(const Report& report, const Invocation& invocation) {
    const bool isUsageError =
        report.status == Status::Invalid && report.diagnostics.size() == 1 && report.diagnostics[0].code == Code::Usage;
    if (isUsageError && !invocation.json)
        std::fprintf(stderr, "clwb: %s\n", report.diagnostics[0].message.c_str());
    else
        print(invocation.json ? jsonText(toJson(report)) : reportText(report, invocation.verb == Verb::Build));
    return exitCodeOf(report.status);
}

int runExperiments(Client& client, const Invocation& invocation, const CallOptions& options) {
    if (invocation.watch)
        return watch(client, invocation, options);
    RunList list{.subject = "file"};
    for (const std::string& file : invocation.files) {
        showProgress(invocation.files.size() > 1
                         ? formatted("{} of {}: {}", list.runs.size() + 1, invocation.files.size(), file)
                         : "");
        const auto start = std::chrono::steady_clock::now();
        Report report = runLoaded(client, invocation, loadJob(client, invocation, file, options), options);
        list.runs.push_back(
            {file, std::move(report), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()});
    }
    showProgress({});
    try {
        if (!invocation.junit.empty())
            writeOutput(invocation.junit, junitOf(list));
    } catch (const Failure& failure) {
        list.runs.back().report.fail(failure);
    }
    return list.runs.size() == 1 ? printReport(list.runs.front().report, invocation) : printRuns(list, invocation);
}

int printRuns(const RunList& list, const Invocation& invocation) {
    print(invocation.json ? jsonText(toJson(list)) : formatted("{}\n{}\n", tableText(list.table()), list.findings()));
    return exitCodeOf(list.status());
}

int printProposal(Client& client, const Invocation& invocation, const CallOptions& options) {
    const LoadedJob loaded = loadJob(client, invocation, invocation.file, options);
    if (loaded.failure && invocation.json)
        return printReport(*loaded.failure, invocation);
    // Standard output is bound for a file, so it gets the experiment or nothing.
    for (const Diagnostic& diagnostic : loaded.failure ? loaded.failure->diagnostics : loaded.notes)
        std::fputs(diagnosticText(diagnostic).c_str(), stderr);
    if (!loaded.failure)
        print(experimentText(loaded.job.experiment));
    return loaded.failure ? exitCodeOf(loaded.failure->status) : 0;
}

} // namespace clwb::cli
