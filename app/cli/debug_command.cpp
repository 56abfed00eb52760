#include "app/cli/debug_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/terminal.h"
#include "app/cli/trace_output.h"
#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/replay/wording.h"
#include "core/report/report_json.h"
#include "core/report/value_names.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

namespace clwb::cli {
namespace {

WatchedMemory findElement(std::string_view element, const Report& report) {
    const std::string_view text = trimmed(element);
    for (const Result& result : report.results)
        if (const auto scalar = scalarNamed(result, text);
            scalar && text.starts_with(result.name.substr(0, result.name.find('.'))) &&
            text.find(result.name.substr(std::min(result.name.find('.'), result.name.size()))) != text.npos)
            return {.name = result.name, .scalar = *scalar};
    // For another name, or an index past the end, the recording says what is wrong.
    if (const std::size_t bracket = text.find('['); bracket != text.npos && bracket > 0 && text.ends_with(']')) {
        const std::string_view digits = trimmed(text.substr(bracket + 1, text.size() - bracket - 2));
        std::uint64_t scalar = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), scalar);
        if (error == std::errc() && end == digits.data() + digits.size())
            return {.name = std::string(trimmed(text.substr(0, bracket))), .scalar = scalar};
    }
    refuse(Code::Usage, {},
           formatted("--element needs a value of a result, such as 'c[7]', 'C[3, 4]' or 'p[7].x', and {} is not that",
                     inQuotes(element)));
}

[[noreturn]] void refuseLackOfTarget() {
    refuse(Code::Usage, {}, "say what to debug: a work-item, as in --item 5, or a value, as in --element 'c[7]'");
}

WatchedMemory firstMismatchOf(const Report& report) {
    for (const Result& result : report.results)
        if (report.status == Status::Mismatch && result.firstMismatch)
            return {.name = result.name, .scalar = result.firstMismatch->index};
    refuseLackOfTarget();
}

/// It names no item if a value is meant, which only the run's report can resolve.
RecordRequest requestOf(const DebugOptions& options) {
    RecordRequest request{.step = options.step,
                          .pass = options.pass.value_or(0),
                          .onlyThisItem = options.onlyItem,
                          .firstStep = options.fromStep};
    if (options.item) {
        request.item = parseItem(*options.item);
        if (!request.item)
            refuse(Code::Usage, {},
                   formatted(
                       "--item needs a global id of one to three whole numbers, such as 5 or 5,2, and {} is not that",
                       inQuotes(*options.item)));
    } else if (options.step || options.pass) {
        refuseLackOfTarget();
    }
    return request;
}

/// Adds the recording's diagnostics that the report lacks, and returns them as text. A failure to record replaces any
/// milder status, so that a script does not take the exit code to mean that there is a trace.
std::string addRecordingProblems(Report& report, const DebugOutcome& outcome) {
    std::string text;
    for (const Diagnostic& diagnostic : outcome.diagnostics) {
        if (std::ranges::count(report.diagnostics, diagnostic) > 0)
            continue;
        report.diagnostics.push_back(diagnostic);
        text += diagnosticText(diagnostic);
    }
    report.status = std::min(report.status, outcome.status);
    if (outcome.status != Status::Built)
        text += "Nothing was recorded.\n";
    return text.empty() ? text : "\n" + text;
}

} // namespace

int perform(const DebugOptions& options) {
    RecordRequest request = requestOf(options);
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const LoadedJob loaded =
        loadJob(client, options.file, options.experiment, {.device = options.device.selector, .samples = 0}, calls);
    Report report = loaded.failure ? *loaded.failure : client.run(loaded.job, calls);
    report.diagnostics.insert(report.diagnostics.end(), loaded.notes.begin(), loaded.notes.end());
    const bool canRecord = !loaded.failure && canBeRecorded(report.status);
    if (canRecord && options.element)
        request.watched = findElement(*options.element, report);
    else if (canRecord && !request.item)
        request.watched = firstMismatchOf(report);
    if (!options.common.json)
        printReport(report, false);

    DebugOutcome outcome;
    std::string problems;
    if (canRecord) {
        request.mayRunPlainKernels = mayRunPlainKernels(report.status);
        outcome = recordOnDevice(client, loaded.job, request, calls);
        problems = addRecordingProblems(report, outcome);
    }
    const std::string element =
        request.watched ? valueName(report, request.watched->name, *request.watched->scalar) : "";
    if (options.common.json)
        printWithTrace(toJson(report), outcome, element);
    else
        print(problems + traceText(outcome, element, loaded.job.sources));
    return exitCodeOf(report.status);
}

} // namespace clwb::cli
