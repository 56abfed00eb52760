#pragma once

#include "core/engine/builder.h"
#include "core/engine/execution.h"

namespace clwb {

/// Makes Oclgrind the only driver that this process will load, with its checks on. Call it before any is loaded. Throws
/// a Failure that says how to install it.
void useSanitizer();

/// Oclgrind's log in the user's terms: files and lines, buffers and elements, work-items.
std::vector<Diagnostic> explainSanitizerLog(std::string_view log, const Setup& setup, const Execution& execution,
                                            const ProgramText& text);

/// Oclgrind runs commands in order and takes any sub-buffer, so it would pass what a real device gets wrong or refuses.
/// This moves those warnings to `faults`, or throws a Failure, and warns of launches whose groups have one item.
void addWhatOclgrindMisses(const Setup& setup, std::vector<Diagnostic>& warnings, std::vector<Diagnostic>& faults);

} // namespace clwb
