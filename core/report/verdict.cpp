#include "core/report/verdict.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/report/statistics.h"
#include "core/report/status.h"
#include "core/report/value_names.h"

#include <algorithm>

namespace clwb {
namespace {

std::uint64_t total(const Report& report, std::uint64_t Result::*field) {
    std::uint64_t sum = 0;
    for (const Result& result : report.results)
        sum += result.*field;
    return sum;
}

std::string firstError(const Report& report) {
    const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error == report.diagnostics.end())
        return report.diagnostics.empty() ? std::string() : report.diagnostics.front().message;
    const std::size_t others = report.count(Severity::Error) - 1;
    return (error->line > 0
                ? formatted("{}line {}: ",
                            error->file.ends_with(".cl") || error->file.empty() ? "" : error->file + ", ", error->line)
                : "") +
           error->message + (others > 0 ? formatted(" (and {})", counted(others, "more error")) : "");
}

/// The snapshot, counted from 1, that holds the first mismatch of a result that a loop's snapshots make.
std::uint64_t firstWrongSnapshot(const Result& result) {
    return result.firstMismatch->index / (result.scalars() / result.snapshots) + 1;
}

/// A loop's snapshots tell when a run went astray, so the one that does so after the fewest passes comes first.
const Result* firstWrongResult(const Report& report) {
    const auto passes = [](const Result& result) {
        return result.snapshots > 0 ? firstWrongSnapshot(result) * result.every : UINT64_MAX;
    };
    const Result* first = nullptr;
    for (const Result& result : report.results)
        if (result.firstMismatch && (!first || passes(result) < passes(*first)))
            first = &result;
    return first;
}

std::string mismatchText(const Report& report) {
    std::string text = formatted("{} of {} differ from {}", grouped(total(report, &Result::mismatches)),
                                 grouped(total(report, &Result::compared)), report.baseline);
    const Result* result = firstWrongResult(report);
    if (!result)
        return text;
    const Mismatch& first = *result->firstMismatch;
    const std::string values =
        formatted("{}, not {}",
                  result->unwritten == result->mismatches ? "unwritten" : scalarText(result->type.scalar, first.got),
                  scalarText(result->type.scalar, first.want));
    if (result->snapshots == 0)
        return text + formatted("; {} is {}", valueName(*result, first.index), values) +
               (result->pattern.empty() ? "" : "; " + result->pattern);
    const std::uint64_t snapshot = firstWrongSnapshot(*result);
    return text + formatted("; first in snapshot {} of {} of {}, after {} pass{}, where value {} is {}",
                            grouped(snapshot), grouped(result->snapshots), result->name,
                            grouped(snapshot * result->every), snapshot * result->every == 1 ? "" : "es",
                            first.index % (result->scalars() / result->snapshots), values);
}

/// What was written to a result, and compared neither as it nor as its parent or its regions.
std::string uncomparedPartOf(const Result& result, const std::vector<Result>& all) {
    std::uint64_t inRegions = 0;
    for (const Result& other : all) {
        if (other.name == result.parent && other.compared == other.scalars())
            return {};
        inRegions += other.parent == result.name ? other.compared : 0;
    }
    if (result.untouched || std::max(result.compared, inRegions) >= result.scalars())
        return {};
    return result.compared > 0
               ? formatted("{} of {}", counted(result.scalars() - result.compared, "value"), result.name)
               : (inRegions > 0 ? "the rest of " : "") + result.name;
}

std::string unjudgedText(const Report& report) {
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> undefined, uncompared;
    for (const Result& result : report.results) {
        if (result.undefined)
            undefined.push_back(result.name);
        else if (const std::string part = uncomparedPartOf(result, report.results);
                 !part.empty() && uncompared.size() <= mostNamed)
            uncompared.push_back(uncompared.size() == mostNamed ? "…" : part);
    }
    return (undefined.empty() ? "" : "; undefined and not judged: " + joined(undefined)) +
           (uncompared.empty() ? "" : "; not compared: " + joined(uncompared));
}

/// A value that still holds its fill matches even if the kernel does nothing.
std::string unchangedText(const Report& report) {
    const std::uint64_t unchanged = total(report, &Result::unchanged), compared = total(report, &Result::compared);
    if (unchanged <= compared / 2)
        return {};
    return unchanged == compared ? ", but all of them still hold their fill"
                                 : formatted(", but {} of them still hold their fill and only {} changed",
                                             grouped(unchanged), grouped(compared - unchanged));
}

std::string timingText(const Report& report) {
    const auto time = kernelTimeOf(report);
    if (!time)
        return {};
    std::size_t launches = 0;
    for (const KernelTiming& kernel : report.kernels)
        launches += kernel.launches;
    return formatted(" · {} {}{}{}", launches == 1 ? "kernel" : formatted("{} launches take about", grouped(launches)),
                     timeText(*time),
                     std::ranges::count(report.kernels, Clock::Wall, &KernelTiming::clock) > 0 ? " (wall clock)" : "",
                     report.coldCache ? " (cold cache)" : "");
}

/// Sanitize sees only what this input makes the kernel do, and the text says what else it left out.
std::string noFaultsText(const Coverage& coverage) {
    std::vector<std::string> gaps;
    if (coverage.groupsTraced == 0 && coverage.groups > 0)
        gaps.emplace_back("races not checked");
    else if (coverage.groupsTraced < coverage.groups)
        gaps.push_back(
            formatted("races checked in {} of {}", grouped(coverage.groupsTraced), counted(coverage.groups, "group")) +
            (coverage.launchesTraced < coverage.launches
                 ? formatted(" and {} of {} launches", grouped(coverage.launchesTraced), grouped(coverage.launches))
                 : ""));
    if (coverage.cutTraces > 0)
        gaps.push_back(formatted("{} traced only in part", counted(coverage.cutTraces, "work-item")));
    if (!coverage.unchecked.empty())
        gaps.push_back(formatted("{} not checked", counted(coverage.unchecked.size(), "place")));
    return "no faults found in " + counted(coverage.itemsChecked, "work-item") +
           (gaps.empty() ? "" : "; " + joined(gaps, "; "));
}

std::string detailOf(const Report& report) {
    switch (report.status) {
    case Status::Passed:
        return formatted("{0} of {0} match {1}", grouped(total(report, &Result::compared)), report.baseline) +
               (report.comparedWithCapture ? " (which need not be right)" : "") + unchangedText(report) +
               unjudgedText(report) + timingText(report);
    case Status::Mismatch:
        return mismatchText(report) + timingText(report);
    case Status::Unverified:
        return whyUnverified(report) + timingText(report);
    case Status::Built:
        return counted(report.build ? report.build->kernels.size() : 0, "kernel");
    case Status::Cancelled: {
        constexpr std::string_view repeated = "stopped ";
        const std::string message = firstError(report);
        return message.substr(message.starts_with(repeated) ? repeated.size() : 0);
    }
    default:
        return firstError(report);
    }
}

} // namespace

std::string headlineOf(Status status, bool comparedWithCapture) {
    if (status == Status::Passed && comparedWithCapture)
        return "Same as captured";
    constexpr std::array headlines{"Cannot run",   "Build failed", "Kernel fault", "Crashed",    "Timed out", "Stopped",
                                   "Driver error", "Mismatch",     "Passed",       "Unverified", "Built"};
    static_assert(headlines.size() == namesOf(Status{}).size());
    return headlines[static_cast<std::size_t>(status)];
}

Verdict verdictOf(const Report& report) {
    const std::size_t warnings = report.count(Severity::Warning);
    const bool isClean = report.sanitized && report.status >= Status::Mismatch && report.status != Status::Built;
    std::string detail = detailOf(report);
    if (isClean && report.coverage && report.coverage->method == SanitizeMethod::Instrumented)
        detail = noFaultsText(*report.coverage) + " · " + detail;
    else if (isClean)
        detail = "Oclgrind: no faults found · " + detail + " · uninitialised memory not checked";
    return {headlineOf(report.status, report.comparedWithCapture),
            detail + (warnings > 0 ? " · " + counted(warnings, "warning") : "")};
}

std::string commandText(const Command& command) {
    std::string kind = nameOf(command.kind);
    std::ranges::replace(kind, '_', ' ');
    return (command.isSvm && command.queue ? "SVM " : "") + kind + " " + command.label +
           (command.laterPasses > 0 ? " ×" + grouped(command.laterPasses) : "");
}

std::string comparisonText(const Result& result) {
    if (result.undefined)
        return "undefined, so not judged";
    if (result.compared == 0)
        return "not compared";
    return formatted("{} of {} {}", grouped(result.mismatches > 0 ? result.mismatches : result.compared),
                     grouped(result.compared), result.mismatches > 0 ? "differ" : "match") +
           (result.snapshots > 0 && result.firstMismatch
                ? formatted(", first in snapshot {}", grouped(firstWrongSnapshot(result)))
                : "");
}

std::string toleranceText(const Result& result) {
    const Tolerance tolerance = result.tolerance.value_or(Tolerance{});
    const double abs = tolerance.abs.value_or(0), rel = tolerance.rel.value_or(0);
    if (!isFloating(result.type.scalar))
        return formatted("within {:g}", abs);
    if (result.absIsLimit)
        return formatted("within {:.3g}·|host|", rel) +
               (abs > 0 ? formatted(" plus each value's rounding error, up to {:.3g}", abs) : "");
    std::vector<std::string> rules;
    if (tolerance.abs || tolerance.rel)
        rules.push_back(formatted("{:.3g} + {:.3g}·|host|", abs, rel));
    if (tolerance.ulp)
        rules.push_back(formatted("{} ULP", *tolerance.ulp));
    return "within " + joined(rules, " or ");
}

std::string headText(const Result& result) {
    constexpr std::size_t shown = 6;
    std::vector<std::string> values;
    for (std::size_t i = 0; i < std::min(shown, result.head.size()); ++i)
        values.push_back((result.poisonedHead >> i & 1) != 0 ? "unwritten"
                                                             : scalarText(result.type.scalar, result.head[i]));
    return joined(values) + (result.scalars() > shown ? ", …" : "");
}

std::string errorsText(const Result& result) {
    const auto& errors = result.largestErrors;
    if (!errors || errors->abs == 0)
        return errors && result.tolerance && result.mismatches == 0 ? "Every value is exact." : "";
    return formatted("Largest error: {:.3g} absolute, {:.3g} relative{}.", errors->abs, errors->rel,
                     isFloating(result.type.scalar) ? formatted(", {} ULP", grouped(errors->ulp)) : "") +
           (result.neededAbs > 0 ? formatted(" {} needed the absolute tolerance.", counted(result.neededAbs, "value"))
                                 : "");
}

std::string codeText(const CompiledCode& code) {
    std::string text;
    for (const std::string& line : code.resources)
        text += "// " + line + "\n";
    return text + "\n" +
           (code.text.empty() ? "// This driver's binary is not text, so there is no code to show. On an NVIDIA GPU, "
                                "its assembly appears here.\n"
                              : code.text);
}

} // namespace clwb
