#pragma once

#include "core/export/size_translator.h"

#include <functional>
#include <string>

namespace clwb::exporting {

/// The variable and the scalar type of the array that an expression calls by this name.
using ArrayLookup = std::function<Term(const std::string&)>;

/// A fill, an expectation or a host edit as a function of `i`, with C's promotions, division and wrap-around. In Python
/// it takes all indices at once. Throws ExpressionError for what NumPy cannot compute.
std::string translateValues(Dialect dialect, const SizeTranslator& sizes, const ArrayLookup& arrays,
                            const Expression& expression);

} // namespace clwb::exporting
