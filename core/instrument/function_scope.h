#pragma once

#include "core/instrument/additions.h"

namespace clwb::instrumenting {

/// Gives the text of some of a node's children, in place of their rewriting.
using Replacements = std::map<const SyntaxNode*, std::string>;

/// One function while it is rewritten: what each kind of check needs, and the hidden variables that they add.
class FunctionScope {
public:
    using Rewrite = std::function<std::string(const SyntaxNode&)>;

    FunctionScope(const ProgramIndex& program, Additions& additions, const SyntaxNode& function, Rewrite rewrite);

    const ProgramIndex& program;
    const TypeTable& types;
    Additions& additions;
    const SyntaxNode& function;
    /// Gives a node's text with all its checks. Each call adds sites, so a node is rewritten once.
    const Rewrite rewrite;

    /// The node's own text, with its children rewritten or replaced.
    std::string spliced(const SyntaxNode& node, const Replacements& replacements = {}) const;
    /// The node's own text, with these descendants replaced and nothing else changed.
    std::string replaced(const SyntaxNode& node, const Replacements& replacements) const;
    /// The node's type, with an array decayed and no qualifier. Clang's type strings are not always valid source, so
    /// the driver's compiler takes it from the original expression, which it does not evaluate.
    std::string typeOfValue(const SyntaxNode& node) const { return "CLWB_TYPE_OF((" + program.textOf(node) + "))"; }

    /// Declares a hidden variable at the function's start, and gives its name.
    std::string declare(const std::string& type, const std::string& stem, const std::string& initialValue = {});
    std::string uniqueName(const std::string& stem) { return "clwb_" + stem + std::to_string(m_names++); }
    const std::string& declarations() const { return m_declarations; }

private:
    std::string m_declarations;
    std::size_t m_names = 0;
};

/// Whether a function's parameter has a hidden one for its bounds. A sampler's tell whether it defines every
/// coordinate, and an image's tell which argument it is.
bool hasBounds(const TypeTable& types, const SyntaxNode& parameter);
bool returnsPointer(const ProgramIndex& program, const SyntaxNode& function);
/// The name of a function's copy with checks. The original stays declared, for the expressions that only give a type.
std::string checkedNameOf(const SyntaxNode& definition);

} // namespace clwb::instrumenting
