#pragma once

#include "core/report/device_listing.h"
#include "core/report/report.h"

namespace clwb::cli {

// Reports as people read them in a terminal.

std::string reportText(const Report& report, bool listKernels);
std::string listingText(const DeviceListing& listing, bool all);
std::string diagnosticText(const Diagnostic& diagnostic);

/// Rows as aligned columns, each line indented.
std::string tableText(const std::vector<std::vector<std::string>>& rows, std::size_t indent = 2);

/// With control characters other than tabs and line ends made harmless, since a file's text can reach the terminal.
void print(std::string_view text);

/// Replaces the line of progress on standard error, if that is a terminal.
void showProgress(const std::string& text);

} // namespace clwb::cli
