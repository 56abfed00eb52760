#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// The names that a source declares, for the editor. They are found without a compiler, so that they are there while the
// text does not build. What a macro declares is not found.

namespace clwb {

struct Declaration {
    enum class Kind { Kernel, Function, Prototype, Variable, Member, Type, Macro };

    Kind kind = Kind::Variable;
    std::string name;
    int line = 1;
    std::size_t offset = 0;                   ///< of the name, in bytes
    std::size_t scopeEnd = std::string::npos; ///< where a local name stops being known
    std::string text;                         ///< on one line, without a variable's initial value or a function's body
    std::string typeName;                     ///< the last word of a variable's or a member's type
    std::vector<std::string> owners;          ///< the names of a member's struct

    bool isLocal() const { return scopeEnd != std::string::npos; }
};

/// In the order of the text.
std::vector<Declaration> declarationsIn(std::string_view text);

/// The identifier that holds the byte at `offset`, or ends there. It points into the text. Empty if there is none.
std::string_view identifierAt(std::string_view text, std::size_t offset);

struct FoundDeclaration {
    std::size_t file = 0;
    Declaration declaration;
};

/// What the identifier at `offset` of the `file`-th text may refer to, the likeliest first. There are several where the
/// branches of an #if each declare it.
std::vector<FoundDeclaration> findDeclarations(const std::vector<std::string_view>& files, std::size_t file,
                                               std::size_t offset);

} // namespace clwb
