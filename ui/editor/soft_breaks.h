#pragma once

#include <string>
#include <string_view>

namespace clwb::ui {

// Scintilla lays out a whole line after each keystroke in it, which takes a second for a table of 0.5 MB. So the editor
// holds a very long line as several rows, which end with a character that is no part of the file.

/// U+2028, at which Scintilla starts a new row.
inline constexpr std::string_view softBreak = "\xE2\x80\xA8";

/// Breaks each line of more than 2,000 bytes into rows, after a comma or a space where there is one.
std::string withSoftBreaks(std::string_view text);

/// Puts `replacement` in the place of each soft break.
std::string withoutSoftBreaks(std::string_view text, std::string_view replacement = {});

} // namespace clwb::ui
