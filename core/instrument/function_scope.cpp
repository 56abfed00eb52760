#include "core/instrument/function_scope.h"

#include "core/base/text.h"

#include <algorithm>

namespace clwb::instrumenting {
namespace {

bool liesWithin(const SyntaxNode& part, const SyntaxNode& whole) {
    return part.hasText() && part.begin >= whole.begin && part.end <= whole.end;
}

} // namespace

FunctionScope::FunctionScope(const ProgramIndex& program, Additions& additions, const SyntaxNode& function,
                             Rewrite rewrite)
    : program(program), types(program.types), additions(additions), function(function), rewrite(std::move(rewrite)) {}

std::string FunctionScope::spliced(const SyntaxNode& node, const Replacements& replacements) const {
    Replacements all = replacements;
    for (const SyntaxNode& child : node.children)
        if (!child.isAttribute() && liesWithin(child, node) && !all.contains(&child))
            all[&child] = rewrite(child);
    return replaced(node, all);
}

std::string FunctionScope::replaced(const SyntaxNode& node, const Replacements& replacements) const {
    std::vector<const SyntaxNode*> parts;
    for (const auto& entry : replacements)
        parts.push_back(entry.first);
    std::ranges::stable_sort(parts, {}, &SyntaxNode::begin);
    std::string text;
    std::size_t at = node.begin;
    for (const SyntaxNode* part : parts) {
        // The nodes that come from one macro all have the text of its name.
        if (part->begin < at || !liesWithin(*part, node))
            continue;
        text.append(program.text(), at, part->begin - at);
        if (!text.empty() && isIdentifierCharacter(text.back())) // as in `else{` and `return(a) + b`
            text += ' ';
        text += replacements.at(part);
        at = part->end;
    }
    return text.append(program.text(), at, node.end - at);
}

std::string FunctionScope::declare(const std::string& type, const std::string& stem, const std::string& initialValue) {
    const std::string name = uniqueName(stem);
    m_declarations += type + " " + name + (initialValue.empty() ? "" : " = " + initialValue) + "; ";
    return name;
}

bool hasBounds(const TypeTable& types, const SyntaxNode& parameter) {
    return types.of(parameter).isPointer() || types.of(parameter).opaque == "sampler_t" ||
           types.of(parameter).isImage();
}

bool returnsPointer(const ProgramIndex& program, const SyntaxNode& function) {
    return anyNode(function, [&](const SyntaxNode& node) {
        return node.kind == "ReturnStmt" && !node.children.empty() &&
               program.types.of(node.children.front()).isPointer();
    });
}

std::string checkedNameOf(const SyntaxNode& definition) {
    return "clwb_" + definition.name + "_" + std::to_string(definition.nameAt); // overloads share a name
}

} // namespace clwb::instrumenting
