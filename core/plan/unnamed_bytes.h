#pragma once

#include "core/plan/plan.h"
#include "core/report/diagnostic.h"

namespace clwb {

/// A file that is expected of whole structs is compared field by field. This warns of each such buffer whose structs
/// have more bytes outside their fields than padding explains, as an anonymous union or a macro leaves them.
std::vector<Diagnostic> warningsOfUnnamedBytes(const Plan& plan);

} // namespace clwb
