#include "core/instrument/swizzles.h"

#include "core/base/text.h"

#include <numeric>

namespace clwb::instrumenting {
namespace {

std::vector<unsigned> chosenLanes(const std::vector<unsigned>& lanes, std::string_view accessor) {
    std::vector<unsigned> chosen;
    const auto choose = [&](std::size_t position) {
        if (position < lanes.size())
            chosen.push_back(lanes[position]);
    };
    const std::size_t half = (lanes.size() + 1) / 2;
    if (accessor == "lo" || accessor == "hi" || accessor == "even" || accessor == "odd") {
        for (std::size_t i = 0; i < half; ++i)
            choose(accessor == "lo" ? i : accessor == "hi" ? half + i : accessor == "even" ? 2 * i : 2 * i + 1);
    } else if (accessor.starts_with('s')) {
        for (const char digit : accessor.substr(1))
            choose(std::string_view("0123456789abcdef").find(digit));
    } else {
        for (const char letter : accessor)
            choose(std::string_view("xyzwrgba").find(letter) % 4);
    }
    return chosen;
}

} // namespace

LanesOf lanesOf(const ProgramIndex& program, const SyntaxNode& lvalue) {
    LanesOf result{&lvalue.withoutParentheses()};
    std::vector<std::string> accessors;
    while (!result.isThroughPointer) {
        const SyntaxNode& node = *result.whole;
        const bool isSubscript = node.kind == "ArraySubscriptExpr" && program.types.of(node.children[0]).value() &&
                                 program.types.of(node.children[1]).value();
        if (node.kind != "ExtVectorElementExpr" && !isSubscript)
            break;
        const std::string text = program.textOf(node);
        if (!isSubscript)
            accessors.push_back(lowered(trimmed(text.substr(text.find_last_of(".>") + 1))));
        result.isExact = result.isExact && !isSubscript;
        result.isThroughPointer = program.types.of(node.children[0]).isPointer();
        result.whole = result.isThroughPointer ? &node.children[0] : &node.children[0].withoutParentheses();
    }
    const auto vector =
        (result.isThroughPointer ? program.types.targetOf(*result.whole) : program.types.of(*result.whole)).value();
    if (!vector)
        return result;
    std::vector<unsigned> lanes(vector->lanes);
    std::iota(lanes.begin(), lanes.end(), 0U);
    for (auto accessor = accessors.rbegin(); accessor != accessors.rend(); ++accessor)
        lanes = chosenLanes(lanes, *accessor);
    result.lanes = vector->storedLanes();
    result.mask = 0;
    for (const unsigned lane : lanes)
        result.mask |= 1U << lane;
    return result;
}

} // namespace clwb::instrumenting
