#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clwb {

// Byte strings. Nothing here depends on the locale, and only ASCII letters have a case.

std::string lowered(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string_view withoutBom(std::string_view bytes);
bool isIdentifierCharacter(char character);
bool isIdentifier(std::string_view text);

/// Splits at LF, CRLF or a lone CR, as C compilers do. A final line end adds no empty line.
std::vector<std::string_view> splitLines(std::string_view text);
std::vector<std::string> splitWords(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearestWord(std::string_view word, const std::vector<std::string>& candidates);

} // namespace clwb
