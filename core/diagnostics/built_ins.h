#pragma once

#include <string_view>

namespace clwb {

/// What a program needs in order to use one of OpenCL C's functions, types or constants.
struct BuiltInNeeds {
    std::string_view version;   ///< of OpenCL C, as in "2.0"; empty if any will do
    std::string_view feature;   ///< the macro of the feature that OpenCL C 3.0 made optional, if it is one
    std::string_view extension; ///< empty if it needs none
};

/// Null for a name that is no built-in, or that every version of OpenCL C has.
const BuiltInNeeds* needsOfBuiltIn(std::string_view name);

} // namespace clwb
