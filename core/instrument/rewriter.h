#pragma once

#include "core/instrument/instrumented_kernel.h"
#include "core/instrument/preprocessed_program.h"
#include "core/instrument/syntax_tree.h"

namespace clwb {

/// Adds checks to one kernel and to the functions that it calls, and for Purpose::Record the code that records them.
/// Throws a Failure that says why a kernel cannot be rewritten.
InstrumentedKernel instrumentKernel(const PreprocessedProgram& program, const SyntaxNode& tree,
                                    const std::string& kernel, Purpose purpose = Purpose::Sanitize);

/// Changes whenever instrumentKernel() would give another text for the same input. It belongs in the key of a cache.
std::string rewriterVersion();

} // namespace clwb
