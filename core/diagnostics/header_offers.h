#pragma once

#include "core/model/sources.h"

namespace clwb {

/// The note that says what to do, if a message of the compiler's is about a header that it did not find.
std::optional<Diagnostic> missingHeaderHint(const std::string& message, std::string_view source);

/// Advice names a key and a flag, or a field of the window's forms.
enum class AdviceFor { CommandLine, Window };

/// Looks for each header that a build did not find in the folders above the file that includes it, and in their
/// `include` folders. A note that offers the folder then takes the place of missingHeaderHint().
void offerHeaderFolders(std::vector<Diagnostic>& diagnostics, const FileReader& read, AdviceFor reader);

/// Whether this is one of the notes above. In one for the window, `detail` is the folder that was found, if any.
bool asksForIncludeFolder(const Diagnostic& diagnostic);

} // namespace clwb
