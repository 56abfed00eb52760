#pragma once

#include "core/engine/judging.h"

namespace clwb {

/// What the user should know of the results: why a check is weak, and what may have caused a mismatch. `options` are
/// the program's build options.
std::vector<Diagnostic> notesOnResults(const Setup& setup, const HostData& data, const Judgement& judgement,
                                       const std::string& options);

} // namespace clwb
