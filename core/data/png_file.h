#pragma once

#include "core/base/element_type.h"

namespace clwb {

/// A PNG's pixels as it stores them, with no gamma or colour profile applied. A palette becomes its colours, a
/// transparent colour becomes alpha, and greys of fewer bits get 8.
struct Picture {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    unsigned channels = 0;               ///< grey; grey and alpha; red, green and blue; or those three and alpha
    ScalarKind kind = ScalarKind::UChar; ///< or UShort
    std::string samples;                 ///< row by row from the top, in this machine's byte order
};

// These throw std::runtime_error, whose text is the cause.

/// Everything but the samples, so that a picture's size can be refused before it takes any memory.
Picture readPngHeader(std::string_view file);
Picture readPng(std::string_view file);
std::string pngOf(const Picture& picture);

} // namespace clwb
