#pragma once

#include "core/instrument/preprocessed_program.h"

namespace clwb {

/// Leaves only a declaration of each function that these kernels cannot reach. Clang's description of a library of a
/// few megabytes would take gigabytes. Everything else stays on its line.
PreprocessedProgram withoutUnusedFunctions(PreprocessedProgram program, std::vector<std::string> kernels);

} // namespace clwb
