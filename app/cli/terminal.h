#pragma once

#include "core/report/device_listing.h"
#include "core/report/report.h"

namespace clwb::cli {

// Reports as people read them in a terminal.

enum class ReportContent { ResultsAndTimings, Kernels };

/// Prints a report as text or as JSON, and returns its exit code. As text, a usage error goes to standard error.
int printReport(const Report& report, bool asJson, ReportContent content = ReportContent::ResultsAndTimings);

std::string listingText(const DeviceListing& listing, bool all);
std::string diagnosticText(const Diagnostic& diagnostic);

/// Rows as aligned columns, each line indented.
std::string tableText(const std::vector<std::vector<std::string>>& rows, std::size_t indent = 2);

/// Writes to standard output. Control characters other than tabs and line ends become '?', since the text may come
/// from a user's file.
void print(std::string_view text);

/// The same for standard error.
void printAside(std::string_view text);

/// If something could not be written to standard output, says why on standard error and ends the process.
void exitIfOutputFailed();

/// Replaces the line of progress on standard error, if that is a terminal.
void showProgress(const std::string& text);

} // namespace clwb::cli
