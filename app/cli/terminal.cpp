#include "app/cli/terminal.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/platform/descriptor.h"
#include "core/platform/own_process.h"
#include "core/queries/info_rows.h"
#include "core/report/report_json.h"
#include "core/report/timing_rows.h"
#include "core/report/value_names.h"
#include "core/report/verdict.h"
#include "core/studies/sanitizing.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

namespace clwb::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// The errno of the first write to standard output that failed, or 0. The stream itself keeps only a flag.
int outputError = 0;

void flushOutput() {
    if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && outputError == 0)
        outputError = errno != 0 ? errno : EIO;
}

std::size_t widthOf(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

std::string withoutControlCharacters(std::string_view text) {
    std::string safe(text);
    std::ranges::replace_if(
        safe, [](char c) { return c >= 0 && c < ' ' && c != '\n' && c != '\t'; }, '?');
    return safe;
}

std::string section(std::string_view title, const Rows& rows) {
    return rows.empty() ? "" : formatted("{}\n{}\n", title, tableText(rows));
}

std::string resultsText(const Report& report) {
    constexpr std::size_t mismatchesShown = 5;
    Rows summary, errors, mismatches;
    for (const Result& result : report.results) {
        const ScalarKind kind = result.type.scalar;
        summary.push_back({result.name, formatted("{} × {}", result.type.name(), grouped(result.count)),
                           comparisonText(result), result.poisonedHead == 0 ? "sum " + result.sum.text() : "",
                           headText(result)});
        for (std::size_t i = 0; i < std::min(mismatchesShown, result.mismatchSample.size()); ++i) {
            const Mismatch& mismatch = result.mismatchSample[i];
            mismatches.push_back({valueName(result, mismatch.index), "device " + scalarText(kind, mismatch.got),
                                  "host " + scalarText(kind, mismatch.want),
                                  result.tolerance && i == 0 ? "not " + toleranceText(result) : ""});
        }
    }
    for (const Result& result : report.results)
        if (result.largestErrors && result.largestErrors->abs > 0)
            errors.push_back(
                {result.name,
                 errorsText(result) + (result.tolerance ? " Values match " + toleranceText(result) + "." : "")});
    return section("Results", summary) + section("Errors", errors) + section("First mismatches", mismatches);
}

std::string timingsText(const Report& report) {
    Rows rows;
    for (const TimingRow& row : timingRows(report))
        rows.push_back({row.what, row.where,
                        row.durationNs ? durationText(static_cast<double>(*row.durationNs)) : "no time", row.note});
    return section("Timings", rows);
}

std::string kernelsText(const Report& report) {
    Rows rows;
    for (const KernelSignature& kernel : report.build ? report.build->kernels : std::vector<KernelSignature>()) {
        std::vector<std::string> parameters;
        for (const KernelParameter& parameter : kernel.parameters)
            parameters.push_back(parameter.declaration() + " " + parameter.name);
        rows.push_back({formatted("{}({})", kernel.name, joined(parameters))});
    }
    return section("Kernels", rows);
}

std::string infoText(const std::vector<InfoRow>& info, std::size_t indent, bool withGroups) {
    std::string text;
    Rows rows;
    for (std::size_t i = 0; i < info.size(); ++i) {
        rows.push_back({info[i].label, info[i].values[0]});
        if (i + 1 < info.size() && (!withGroups || info[i + 1].group == info[i].group))
            continue;
        if (withGroups)
            text += std::string(indent, ' ') + nameOf(info[i].group) + "\n";
        text += tableText(std::exchange(rows, {}), indent + (withGroups ? 2 : 0));
    }
    return text;
}

std::string driversText(const DeviceListing& listing) {
    Rows rows;
    for (const ListedDriver& driver : listing.drivers)
        rows.push_back(
            {driver.file, driver.library, driver.problem.empty() ? counted(driver.devices, "device") : driver.problem});
    return rows.empty() ? formatted("There is no .icd file in {}.\n", listing.driverSearch) : section("Drivers", rows);
}

std::string reportText(const Report& report, ReportContent content) {
    Rows devices;
    for (const DeviceSummary& device : report.devices)
        devices.push_back({device.label() + device.onHost()});
    std::string text = section(devices.size() == 1 ? "Device" : "Devices", devices);
    text += content == ReportContent::Kernels ? kernelsText(report) : resultsText(report) + timingsText(report);
    if (!report.output.empty())
        text += formatted("Output\n{}{}\n", report.output, report.output.ends_with('\n') ? "" : "\n");
    for (const Diagnostic& diagnostic : report.diagnostics)
        text += diagnosticText(diagnostic);
    for (const Diagnostic& note : notesOnUncheckedPlaces(report))
        text += diagnosticText(note);
    const Verdict verdict = verdictOf(report);
    const bool saidAlready = exitCodeOf(report.status) != 0 && report.status != Status::Mismatch;
    return text + (report.diagnostics.empty() ? "" : "\n") + verdict.headline +
           (saidAlready ? "" : ": " + verdict.detail) + "\n";
}

} // namespace

std::string tableText(const Rows& rows, std::size_t indent) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], widthOf(row[i]));
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line(indent, ' ');
        for (std::size_t i = 0; i < row.size(); ++i)
            line.append(row[i]).append(widths[i] - widthOf(row[i]) + 3, ' ');
        text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

std::string diagnosticText(const Diagnostic& diagnostic) {
    const std::string place = diagnostic.place();
    std::string text =
        formatted("{}{}: {}\n", place.empty() ? "" : place + ": ", nameOf(diagnostic.severity), diagnostic.message);
    for (const std::string_view line :
         splitLines(!diagnostic.hasDetailToShow() ? "" : std::string_view(diagnostic.detail)))
        text += formatted("    {}\n", line);
    if (diagnostic.code == Code::RemoteNeedsClwb)
        text += "    add --copy-clwb\n";
    if (!diagnostic.hasDetailToShow() && !diagnostic.detail.empty())
        text += formatted("    try --set {}\n", joined(splitWords(diagnostic.detail), " --set "));
    return text;
}

int printReport(const Report& report, bool asJson, ReportContent content) {
    const bool isUsageError =
        report.status == Status::Invalid && report.diagnostics.size() == 1 && report.diagnostics[0].code == Code::Usage;
    if (asJson)
        print(jsonText(toJson(report)));
    else if (isUsageError)
        std::fprintf(stderr, "clwb: %s\n", report.diagnostics[0].message.c_str());
    else
        print(reportText(report, content));
    return exitCodeOf(report.status);
}

std::string listingText(const DeviceListing& listing, bool all) {
    if (listing.driverSearch.empty() && !listing.diagnostics.empty()) // no runner answered
        return diagnosticText(listing.diagnostics.front());
    std::string text;
    for (const ListedPlatform& platform : listing.platforms) {
        text += formatted("Platform {}\n{}", platform.name,
                          all ? infoText(infoRows({ListedDevice{.info = platform.info}}), 2, true) + "\n" : "");
        for (const ListedDevice& device : platform.devices)
            text += formatted("  Device {}\n{}\n", device.summary.name + device.summary.onHost(),
                              infoText(all ? infoRows({device}) : summaryRows(device), 4, all));
        if (platform.devices.empty())
            text += "  This platform has no device here.\n\n";
    }
    text += driversText(listing);
    for (const Diagnostic& diagnostic : listing.diagnostics)
        text += diagnosticText(diagnostic);
    if (!listing.devices().empty())
        return text;
    const bool isExplained = std::ranges::count(listing.diagnostics, Code::FileError, &Diagnostic::code) > 0;
    return text + "No OpenCL device was found." + (isExplained ? "" : " " + noDeviceAdvice()) + "\n";
}

void print(std::string_view text) {
    const std::string safe = withoutControlCharacters(text);
    std::fwrite(safe.data(), 1, safe.size(), stdout);
    flushOutput();
}

void printAside(std::string_view text) {
    std::fputs(withoutControlCharacters(text).c_str(), stderr);
}

void exitIfOutputFailed() {
    flushOutput();
    if (outputError == 0)
        return;
    std::fprintf(stderr, "clwb: cannot write to standard output: %s\n",
                 std::generic_category().message(outputError).c_str());
    exitAtOnce(exitCodeOf(Status::Invalid));
}

void showProgress(const std::string& text) {
    if (isTerminal(StandardStream::Error))
        std::fprintf(stderr, "\r\x1b[K%s", withoutControlCharacters(text).c_str());
}

} // namespace clwb::cli
