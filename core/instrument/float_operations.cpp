#include "core/instrument/float_operations.h"

#include "core/base/text.h"

#include <algorithm>

namespace clwb::instrumenting {

namespace {

/// 0 unless the node's value is a float or a vector of them.
std::uint32_t floatLanesOf(const ProgramIndex& program, const SyntaxNode& node) {
    const auto type = program.types.of(node).value();
    return type && isFloating(type->scalar) ? type->lanes : 0;
}

/// A root, a power or a trigonometric function counts as one operation, and a comparison or a conversion as none.
std::uint32_t operationsOfBuiltIn(const ProgramIndex& program, const SyntaxNode& call) {
    std::string_view name = call.children.front().bare().name;
    for (const std::string_view prefix : {"native_", "half_", "fast_"})
        if (name.starts_with(prefix))
            name.remove_prefix(prefix.size());
    const std::uint32_t lanes = call.children.size() > 1 ? floatLanesOf(program, call.children[1]) : 0;
    if (lanes == 0)
        return 0;
    static const std::vector<std::string> single = splitWords(
        "sqrt rsqrt cbrt recip divide fmod remainder hypot pow pown powr rootn exp exp2 exp10 expm1 log log2 "
        "log10 log1p sin cos tan sinpi cospi tanpi asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc");
    const std::map<std::string_view, std::uint32_t> others{
        {"fma", 2 * lanes},      {"mad", 2 * lanes},       {"sincos", 2 * lanes},
        {"mix", 3 * lanes},      {"dot", 2 * lanes - 1},   {"length", 2 * lanes},
        {"distance", 3 * lanes}, {"normalize", 3 * lanes}, {"cross", 9}};
    if (const auto found = others.find(name); found != others.end())
        return found->second;
    return std::ranges::count(single, name) > 0 ? lanes : 0;
}

} // namespace

std::vector<const SyntaxNode*> optionalOperandsOf(const ProgramIndex& program, const SyntaxNode& node) {
    const bool isChoice = node.kind == "ConditionalOperator";
    if (!isChoice && !(node.kind == "BinaryOperator" && (node.operation == "&&" || node.operation == "||")))
        return {};
    if (const auto type = program.types.of(node.children.front()).value(); type && type->lanes > 1)
        return {};
    return isChoice ? std::vector{&node.children[1], &node.children[2]} : std::vector{&node.children[1]};
}

std::uint32_t floatOperationsOf(const ProgramIndex& program, const SyntaxNode& node) {
    if (node.kind == "StmtExpr" || node.kind == "UnaryExprOrTypeTraitExpr")
        return 0;
    std::uint32_t count = 0;
    const bool isArithmetic =
        (node.kind == "BinaryOperator" || node.kind == "CompoundAssignOperator" || assignedBy(node)) &&
        std::string_view("+-*/").find(node.operation.front()) != std::string_view::npos;
    if (isArithmetic)
        count = std::max(floatLanesOf(program, node), floatLanesOf(program, node.children.back()));
    else if (!program.builtInOf(node).empty())
        count = operationsOfBuiltIn(program, node);
    if (count > 0 && program.isConstant(node))
        return 0;
    const std::vector<const SyntaxNode*> optional = optionalOperandsOf(program, node);
    for (const SyntaxNode& child : node.children)
        if (std::ranges::count(optional, &child) == 0)
            count += floatOperationsOf(program, child);
    return count;
}

} // namespace clwb::instrumenting
