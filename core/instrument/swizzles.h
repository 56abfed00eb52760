#pragma once

#include "core/instrument/program_index.h"

namespace clwb::instrumenting {

/// An lvalue, seen as some lanes of a vector. Any other lvalue is all the lanes of itself.
struct LanesOf {
    const SyntaxNode* whole = nullptr; ///< the vector, or the pointer before a `->`
    bool isThroughPointer = false;
    std::uint32_t lanes = 1; ///< as stored: 4 for a float3
    std::uint32_t mask = 1;
    bool isExact = true; ///< false for a lane chosen at run time, where the mask has them all
};

/// Takes swizzles such as .xy, .s3A or .hi.even, and subscripts of a vector, off an lvalue.
LanesOf lanesOf(const ProgramIndex& program, const SyntaxNode& lvalue);

} // namespace clwb::instrumenting
