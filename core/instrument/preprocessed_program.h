#pragma once

#include <string>
#include <vector>

namespace clwb {

/// A line of one of the user's files.
struct SourceLine {
    std::string file; ///< as diagnostics name it
    int line = 0;
};

/// A whole program after the preprocessor. The device's own names, such as CLK_LOCAL_MEM_FENCE, M_PI_F and as_float,
/// are still unexpanded, so that each driver gives them its own meaning.
struct PreprocessedProgram {
    std::string text;              ///< with LF line ends, no comments, and no directive but #pragma
    std::vector<SourceLine> lines; ///< where each line of the text came from
};

} // namespace clwb
