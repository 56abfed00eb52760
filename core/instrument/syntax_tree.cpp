#include "core/instrument/syntax_tree.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

namespace clwb {
namespace {

using Dump = nlohmann::json;

/// The bytes of the token at a location, unless it lies in a header. A token from a macro has those of the macro's
/// name.
std::optional<std::pair<std::size_t, std::size_t>> tokenAt(const Dump& location) {
    const Dump& place = location.contains("expansionLoc") ? location["expansionLoc"] : location;
    if (!place.contains("offset") || place.contains("includedFrom"))
        return std::nullopt;
    const auto offset = place["offset"].get<std::size_t>();
    return std::pair(offset, offset + place.value("tokLen", std::size_t{0}));
}

/// Clang ends a cast such as (float4)(x) before its last parenthesis.
void includeClosingParentheses(SyntaxNode& node, std::string_view text) {
    const std::string_view own = text.substr(node.begin, node.end - node.begin);
    if (own.find_first_of("\"'") != own.npos)
        return;
    for (auto open = std::ranges::count(own, '(') - std::ranges::count(own, ')'); open > 0; --open) {
        const std::size_t next = text.find_first_not_of(" \t\n", node.end);
        if (next == text.npos || text[next] != ')')
            return;
        node.end = next + 1;
    }
}

/// Clang gives the name in a call of to_global() and its kin no place. The call then begins at its first argument, and
/// so does each expression that begins with the call.
void includeFunctionName(SyntaxNode& node, std::string_view text) {
    const SyntaxNode& first = node.children.front();
    if (node.kind == "CallExpr" && !first.hasText())
        node.begin = std::min(node.begin, text.rfind(first.bare().name, text.rfind('(', node.begin - 1)));
    else if (!node.kind.ends_with("Decl") && first.hasText() && !first.isAttribute() && first.end > node.begin)
        node.begin = std::min(node.begin, first.begin);
}

void readFacts(SyntaxNode& node, const Dump& dump) {
    node.kind = dump.value("kind", "");
    if (const auto type = dump.find("type"); type != dump.end())
        node.type = type->value("desugaredQualType", type->value("qualType", ""));
    const auto referenced = dump.find("referencedDecl");
    const Dump& declaration = referenced == dump.end() ? dump : *referenced;
    node.name = declaration.value("name", "");
    node.id = dump.value("referencedMemberDecl", declaration.value("id", ""));
    node.earlierId = dump.value("previousDecl", "");
    node.operation = dump.value("opcode", dump.value("castKind", dump.value("tagUsed", "")));
    node.isArrow = dump.value("isArrow", false);
    node.isStatic = dump.value("storageClass", "") == "static";
    node.hasInitializer = dump.contains("init");
}

SyntaxNode nodeOf(const Dump& dump, std::string_view text, int depth) {
    constexpr int mostDepth = 2000;
    if (depth > mostDepth)
        throw std::runtime_error("an expression is nested too deeply");
    SyntaxNode node;
    readFacts(node, dump);
    if (const auto range = dump.find("range"); range != dump.end()) {
        const auto first = tokenAt(range->at("begin")), last = tokenAt(range->at("end"));
        if (first && last && first->first < last->second && last->second <= text.size()) {
            node.begin = first->first;
            node.end = last->second;
        }
    }
    if (const auto name = dump.contains("loc") ? tokenAt(dump["loc"]) : std::nullopt)
        node.nameAt = name->first;
    // An array that is only partly initialised lists its values after its filler.
    for (const char* key : {"inner", "array_filler"})
        if (const auto children = dump.find(key); children != dump.end())
            for (const Dump& child : *children)
                node.children.push_back(nodeOf(child, text, depth + 1));
    if (node.hasText() && !node.children.empty())
        includeFunctionName(node, text);
    if (node.kind == "CStyleCastExpr" && node.hasText())
        includeClosingParentheses(node, text);
    for (const SyntaxNode& child : node.children)
        if (node.hasText() && child.hasText() && !child.isAttribute() && child.begin >= node.begin &&
            child.begin < node.end)
            node.end = std::max(node.end, child.end);
    return node;
}

} // namespace

const SyntaxNode& SyntaxNode::withoutParentheses() const {
    return kind == "ParenExpr" ? children.front().withoutParentheses() : *this;
}

const SyntaxNode& SyntaxNode::bare() const {
    return kind == "ParenExpr" || kind == "ImplicitCastExpr" ? children.front().bare() : *this;
}

const SyntaxNode* SyntaxNode::condition() const {
    if (kind == "IfStmt" || kind == "WhileStmt" || kind == "SwitchStmt" || kind == "ConditionalOperator")
        return &children.front();
    if (kind == "DoStmt")
        return &children.back();
    return kind == "ForStmt" && !children[2].kind.empty() ? &children[2] : nullptr;
}

void forEachNode(const SyntaxNode& node, const std::function<void(const SyntaxNode&)>& visit) {
    visit(node);
    for (const SyntaxNode& child : node.children)
        forEachNode(child, visit);
}

bool anyNode(const SyntaxNode& node, const std::function<bool(const SyntaxNode&)>& holds) {
    return holds(node) ||
           std::ranges::any_of(node.children, [&](const SyntaxNode& child) { return anyNode(child, holds); });
}

SyntaxNode readSyntaxTree(std::string_view json, std::string_view text) {
    try {
        return nodeOf(Dump::parse(json), text, 0);
    } catch (const Dump::exception& error) {
        throw std::runtime_error(error.what());
    }
}

} // namespace clwb
