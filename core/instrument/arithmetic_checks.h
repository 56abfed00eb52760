#pragma once

#include "core/instrument/memory_checks.h"

namespace clwb::instrumenting {

/// The checked text of an integer division, signed arithmetic, mul24 or mad24, or a conversion from float to integer.
/// Nothing for any other node.
std::optional<std::string> checkedArithmetic(FunctionScope& scope, MemoryChecks& memory, const SyntaxNode& node);

} // namespace clwb::instrumenting
