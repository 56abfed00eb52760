#pragma once

#include "core/export/size_translator.h"

#include <functional>
#include <string>

namespace clwb::exporting {

/// Gives the variable and the scalar type of an array that an expression names.
using ArrayLookup = std::function<Term(const std::string&)>;

/// Translates a fill, an expectation or a host edit into a function of `i`, with C's promotions, division and
/// wrap-around. The Python function takes all indices at once. Throws ExpressionError for what NumPy cannot compute.
std::string translateValues(Dialect dialect, const SizeTranslator& sizes, const ArrayLookup& arrays,
                            const Expression& expression);

} // namespace clwb::exporting
