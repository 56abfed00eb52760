#pragma once

#include "core/instrument/program_index.h"

namespace clwb::instrumenting {

/// The operands of a scalar ?:, && or || that need not be evaluated. Empty for any other node.
std::vector<const SyntaxNode*> optionalOperandsOf(const ProgramIndex& program, const SyntaxNode& node);

/// The float operations that evaluating a node always takes, as it is written: not those of optional operands, of
/// constants, of nested statements or of the user's functions that it calls.
std::uint32_t floatOperationsOf(const ProgramIndex& program, const SyntaxNode& node);

} // namespace clwb::instrumenting
