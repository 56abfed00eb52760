#pragma once

#include "core/instrument/memory_checks.h"

namespace clwb::instrumenting {

/// The checked text of a call of a built-in function that uses memory or an image, or that orders accesses.
std::string checkedBuiltIn(FunctionScope& scope, MemoryChecks& memory, const SyntaxNode& call);

} // namespace clwb::instrumenting
