#include "core/source/c_piece.h"

#include "core/base/text.h"

#include <algorithm>

namespace clwb {

std::size_t lengthOfPiece(std::string_view rest) {
    std::size_t end = 1;
    if (rest.starts_with("//")) {
        end = rest.find_first_of("\r\n");
    } else if (rest.starts_with("/*")) {
        end = std::min(rest.find("*/", 2), rest.size()) + 2;
    } else if (rest[0] == '"' || rest[0] == '\'') {
        while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n' && rest[end] != '\r')
            end += rest.substr(end).starts_with("\\\r\n") ? 3 : rest[end] == '\\' ? 2 : 1;
        end += end < rest.size() && rest[end] == rest[0] ? 1 : 0;
    } else if (rest.starts_with("\\\r\n")) {
        end = 3;
    } else if (isIdentifierCharacter(rest[0])) {
        while (end < rest.size() && isIdentifierCharacter(rest[end]))
            ++end;
    } else if (rest.starts_with("\r\n") || rest.starts_with("\\\n") || rest.starts_with("\\\r") ||
               rest.starts_with("++") || rest.starts_with("--") || rest.starts_with("->") ||
               (rest.size() > 1 && rest[1] == '=' && std::string_view("+-*/%&|^<>=!").find(rest[0]) != rest.npos)) {
        end = 2;
    }
    return std::min(end, rest.size());
}

} // namespace clwb
