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

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

namespace clwb::cli {
namespace {

WatchedMemory parseElement(std::string_view element) {
    const std::string_view text = trimmed(element);
    const std::size_t bracket = text.rfind('[');
    if (bracket != std::string_view::npos && bracket > 0 && text.ends_with(']')) {
        const std::string_view digits = trimmed(text.substr(bracket + 1, text.size() - bracket - 2));
        std::uint64_t scalar = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), scalar);
        if (error == std::errc() && end == digits.data() + digits.size())
            return {.name = std::string(trimmed(text.substr(0, bracket))), .scalar = scalar};
    }
    refuse(Code::Usage, {},
           formatted("--element needs a result and the index of a scalar, such as 'c[7]', and {} is not that",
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

/// Refuses "c[0][8]", which parseElement() has read as scalar 8 of a result named "c[0]".
void refuseTwoIndices(const WatchedMemory& element, const Report& report) {
    if (!element.name.ends_with(']') || std::ranges::count(report.results, element.name, &Result::name) > 0)
        return;
    const WatchedMemory row = parseElement(element.name);
    const std::uint64_t y = row.scalar.value_or(0), x = element.scalar.value_or(0);
    std::string message = "--element takes one index, since elements are counted flat, row after row";
    const auto result = std::ranges::find(report.results, row.name, &Result::name);
    if (result != report.results.end() && result->shape.size() == 2 && y < result->shape[0] && x < result->shape[1])
        message += formatted(": row {}, column {} is '{}[{}]'", y, x, row.name,
                             (y * result->shape[1] + x) * result->type.lanes);
    refuse(Code::Usage, {}, message);
}

/// It names neither an item nor memory if the first mismatch is meant.
RecordRequest requestOf(const DebugOptions& options) {
    RecordRequest request{.step = options.step,
                          .pass = options.pass.value_or(0),
                          .onlyThisItem = options.onlyItem,
                          .firstStep = options.fromStep};
    if (options.element) {
        request.watched = parseElement(*options.element);
    } else if (options.item) {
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
    if (canRecord && request.watched)
        refuseTwoIndices(*request.watched, report);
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
        request.watched ? formatted("{}[{}]", request.watched->name, *request.watched->scalar) : "";
    if (options.common.json)
        printWithTrace(toJson(report), outcome, element);
    else
        print(problems + traceText(outcome, element, loaded.job.sources));
    return exitCodeOf(report.status);
}

} // namespace clwb::cli
