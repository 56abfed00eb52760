#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clwb {

/// As much of a Python literal as the header of a .npy file can hold.
struct PythonLiteral {
    enum class Kind { Word, String, Tuple, List, Dictionary };

    Kind kind = Kind::Word;
    std::string text;                 ///< a string's contents with its escapes as written, or a word such as 3 or True
    std::vector<PythonLiteral> items; ///< of a dictionary, its keys and values in turn

    /// Reads the literal that starts the text. Throws std::runtime_error, whose text is the cause.
    static PythonLiteral parse(std::string_view text);
};

} // namespace clwb
