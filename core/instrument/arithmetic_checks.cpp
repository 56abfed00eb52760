#include "core/instrument/arithmetic_checks.h"

#include "core/base/format.h"

namespace clwb::instrumenting {
namespace {

std::optional<std::string> checkedDivision(FunctionScope& scope, MemoryChecks& memory, const SyntaxNode& node) {
    const SyntaxNode& divisor = node.children[1];
    const auto type = scope.types.of(divisor).value();
    const auto literal = Number::fromText(scope.program.textOf(divisor.bare()));
    // A constant quotient may be needed as one, such as for the length of an array.
    if (!type || isFloating(type->scalar) || (literal ? *literal != Number(0) : scope.program.isConstant(node)))
        return std::nullopt;
    scope.additions.instantiations.insert(
        formatted("CLWB_DIVISOR_FUNCTION({}, {})", type->name(), type->lanes > 1 ? "any" : ""));
    const std::string checked =
        formatted("clwb_divisor_{0}(clwb, {1}, ({0})({2}))", type->name(),
                  scope.additions.addSite(node, {.kind = SiteKind::Division}), scope.rewrite(divisor));
    if (assignedBy(node))
        return memory.assignment(node, node.operation, checked);
    return scope.spliced(node, {{&divisor, checked}});
}

/// Whether the value comes from a type so narrow that no sum or difference of two such can overflow an int.
bool isNarrow(const FunctionScope& scope, const SyntaxNode& operand) {
    const auto type = scope.types.of(operand.bare()).value();
    return type && sizeOf(type->scalar) < 4;
}

/// How many operators stand in a row, as in a + b + c.
std::size_t chainLength(const SyntaxNode& node) {
    return node.kind == "BinaryOperator" ? 1 + chainLength(node.children.front()) : 0;
}

bool isPrivateVariable(const FunctionScope& scope, const SyntaxNode& node) {
    return scope.program.variableOf(node) && scope.types.of(node).space == AddressSpace::Private;
}

std::optional<std::string> checkedOverflow(FunctionScope& scope, MemoryChecks& memory, const SyntaxNode& node,
                                           ScalarKind kind) {
    const SyntaxNode &left = node.children[0], &right = node.children[1];
    const char symbol = node.operation.front();
    const auto hasTheType = [&](const SyntaxNode& operand) {
        return scope.types.of(operand).value() == ElementType{kind};
    };
    if (std::string_view("+-*").find(symbol) == std::string_view::npos || !hasTheType(left) || !hasTheType(right) ||
        scope.program.isConstant(node) || (symbol != '*' && isNarrow(scope, left) && isNarrow(scope, right)))
        return std::nullopt;
    // The left side of += is written out twice, which only a private variable allows.
    if (assignedBy(node) && !isPrivateVariable(scope, left))
        return std::nullopt;
    // Each check nests in the next, and compilers allow brackets to a depth of 256.
    constexpr std::size_t longestChain = 100;
    if (const std::size_t length = chainLength(node); length > longestChain) {
        if (length == longestChain + 1)
            scope.additions.addUnchecked(node, "signed overflow after the first 100 terms of this expression");
        return std::nullopt;
    }
    const std::string first = assignedBy(node) ? memory.access(left, {.reads = true}) : scope.rewrite(left);
    const std::string result =
        formatted("clwb_{}_{}(clwb, {}, ({}), ({}))",
                  symbol == '+'   ? "add"
                  : symbol == '-' ? "subtract"
                                  : "multiply",
                  nameOf(kind), scope.additions.addSite(node, {.kind = SiteKind::Overflow, .name = nameOf(kind)}),
                  first, scope.rewrite(right));
    return assignedBy(node) ? memory.assignment(node, "=", result) : result;
}

/// A float `value`, with the check that it fits the integer type which `node` converts it to.
std::string fitting(FunctionScope& scope, const SyntaxNode& node, const std::string& value, const ElementType& from,
                    ScalarKind to) {
    const ElementType real{from.scalar == ScalarKind::Half ? ScalarKind::Float : from.scalar, from.lanes};
    const bool isVector = from.lanes > 1;
    scope.additions.instantiations.insert(formatted("CLWB_FITS_FUNCTION({}, {}, {}, {}, {})", from.name(), real.name(),
                                                    real == from ? "" : "convert_" + real.name(), isVector ? "all" : "",
                                                    isVector ? "0" : "as_uint((float)x)"));
    const std::size_t site = scope.additions.addSite(node, {.kind = SiteKind::Conversion, .name = nameOf(to)});
    return formatted("clwb_fits_{}(clwb, {}, ({}), {}.0f, {}.0f)", from.name(), site, value, lowestOf(to),
                     highestOf(to) + 1);
}

std::optional<std::string> checkedConversion(FunctionScope& scope, const SyntaxNode& node, const SyntaxNode& operand,
                                             ScalarKind to) {
    const auto from = scope.types.of(operand).value();
    if (!from || !isFloating(from->scalar) || scope.program.isConstant(operand))
        return std::nullopt;
    return scope.spliced(node, {{&operand, fitting(scope, node, scope.rewrite(operand), *from, to)}});
}

/// As in `count *= 1.5f`, which computes a float and converts it.
std::optional<std::string> checkedFloatAssignment(FunctionScope& scope, MemoryChecks& memory, const SyntaxNode& node,
                                                  const ElementType& from, ScalarKind to) {
    const SyntaxNode& target = node.children[0];
    if (!isPrivateVariable(scope, target)) {
        scope.additions.addUnchecked(node, "whether the float that this computes fits its integer");
        return std::nullopt;
    }
    const std::string current = memory.access(target, {.reads = true});
    const std::string value = formatted("{} {} ({})", current, node.operation.front(), scope.rewrite(node.children[1]));
    return memory.assignment(node, "=", fitting(scope, node, value, from, to));
}

std::string checked24Bits(FunctionScope& scope, const SyntaxNode& call, const std::string& function,
                          const ElementType& type) {
    const bool isSigned = type.scalar == ScalarKind::Int, isVector = type.lanes > 1;
    scope.additions.instantiations.insert(
        formatted("CLWB_24_BITS_FUNCTION({}, {}, {}, {})", type.name(), isVector ? "any" : "",
                  isSigned ? "-0x800000, 0x7fffff" : "0, 0xffffff", isVector ? "0" : "x"));
    const std::size_t site = scope.additions.addSite(call, {.kind = SiteKind::Multiply24, .name = function});
    Replacements factors;
    for (const SyntaxNode* factor : {&call.children[1], &call.children[2]})
        factors[factor] =
            formatted("clwb_24_bits_{0}(clwb, {1}, ({0})({2}))", type.name(), site, scope.rewrite(*factor));
    return scope.spliced(call, factors);
}

} // namespace

std::optional<std::string> checkedArithmetic(FunctionScope& scope, MemoryChecks& memory, const SyntaxNode& node) {
    const auto type = node.children.empty() ? std::nullopt : scope.types.of(node).value();
    if (!type || isFloating(type->scalar))
        return std::nullopt;
    if (const auto right = scope.types.of(node.children.back()).value();
        node.kind == "CompoundAssignOperator" && right && isFloating(right->scalar))
        return checkedFloatAssignment(scope, memory, node, *right, type->scalar);
    const bool isOperator = node.kind == "BinaryOperator" || node.kind == "CompoundAssignOperator";
    if (isOperator && (node.operation.starts_with('/') || node.operation.starts_with('%')))
        return checkedDivision(scope, memory, node);
    if (isOperator && type->lanes == 1 && (type->scalar == ScalarKind::Int || type->scalar == ScalarKind::Long))
        return checkedOverflow(scope, memory, node, type->scalar);
    if (node.operation == "FloatingToIntegral")
        return checkedConversion(scope, node, node.children.front(), type->scalar);
    const std::string function = scope.program.builtInOf(node);
    if (function.starts_with("convert_") && function.find("_sat") == function.npos)
        return checkedConversion(scope, node, node.children.back(), type->scalar);
    if (function == "mul24" || function == "mad24")
        return checked24Bits(scope, node, function, *type);
    return std::nullopt;
}

} // namespace clwb::instrumenting
