#include "core/plan/plan_values.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/wording.h"

#include <algorithm>
#include <cmath>

namespace clwb {
namespace {

using Kind = Expression::Kind;

/// How many arguments a function of math.h, or one of the few others, takes.
std::map<std::string, std::size_t> knownFunctions() {
    std::map<std::string, std::size_t> functions;
    const auto add = [&](std::size_t arguments, std::string_view names, bool withFloatForm) {
        for (const std::string& name : splitWords(names)) {
            functions[name] = arguments;
            if (withFloatForm)
                functions[name + "f"] = arguments;
        }
    };
    add(1,
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor ilogb lgamma llrint "
        "llround log log10 log1p log2 logb lrint lround nearbyint rint round sin sinh sqrt tan tanh tgamma trunc",
        true);
    add(2, "atan2 copysign fdim fmax fmin fmod hypot ldexp nextafter pow remainder scalbn", true);
    add(3, "fma", true);
    add(1, "abs labs llabs isfinite isinf isnan isnormal signbit", false);
    add(2, "min max round_up ceil_div", false);
    add(3, "clamp", false);
    return functions;
}

void checkCalls(const Expression& expression) {
    static const auto functions = knownFunctions();
    if (expression.kind == Kind::Call) {
        const auto found = functions.find(expression.text);
        if (found == functions.end()) {
            std::vector<std::string> names;
            for (const auto& function : functions)
                names.push_back(function.first);
            const auto nearest = nearestWord(expression.text, names);
            throw ExpressionError(
                formatted("there is no function {}: {}", inQuotes(expression.text),
                          nearest ? formatted("did you mean '{}'?", *nearest) : "use those of math.h"));
        }
        if (found->second != expression.operands.size())
            throw ExpressionError(formatted("{} takes {}", expression.text, counted(found->second, "argument")));
    }
    for (const Expression& operand : expression.operands)
        checkCalls(operand);
}

std::vector<std::size_t> checkedInputs(const Plan& plan, const Expression& expression, ValueUse use) {
    checkCalls(expression);
    for (const std::string& name : expression.names(Kind::Name)) {
        if (plan.findBuffer(name))
            throw ExpressionError(formatted("{0} is a buffer: write {0}[i] for one of its values", name));
        if (name != "i")
            plan.scope.evaluate({.kind = Kind::Name, .text = name});
    }
    std::vector<std::size_t> inputs;
    for (const std::string& name : expression.names(Kind::Index)) {
        if (use == ValueUse::Fill)
            throw ExpressionError(
                formatted("a fill sees no buffer: write {}'s own formula in place of {}[…]", name, name));
        const auto input = plan.findBuffer(name);
        if (!input)
            throw ExpressionError(
                formatted("there is no buffer {}: {}", inQuotes(name), choiceHint(name, plan.bufferNames())));
        if (const auto fields = plan.fieldsOf(*input); !fields.empty())
            throw ExpressionError(formatted("{} holds structs: index one of its fields, as in {}[i]", name,
                                            plan.buffers[fields.front()].name));
        inputs.push_back(*input);
    }
    std::ranges::sort(inputs);
    return inputs;
}

void addNumber(PlannedValues& planned, const Plan& plan, const Expr& text, ScalarKind kind) {
    const Number value = plan.scope.number(text, planned.pointer, planned.what);
    if (const auto why = whyNotRepresentable(kind, value))
        refuse(planned.pointer, formatted("{}: {}; change the value or the type", planned.what, *why));
    planned.numbers.push_back(isFloating(kind) ? Number(value.real()) : Number(*value.whole()));
}

void planRandom(PlannedValues& planned, const Plan& plan, const Values& values, const PlannedBuffer& target) {
    planned.kind = PlannedValues::Kind::Random;
    planned.seed = values.seed.value_or(hashText(target.name));
    addNumber(planned, plan, values.low, target.type.scalar);
    addNumber(planned, plan, values.high, target.type.scalar);
    const Number &low = planned.numbers[0], &high = planned.numbers[1];
    const bool isRange = low.isInteger() ? low.integer() <= high.integer()
                                         : low.real() < high.real() && std::isfinite(high.real() - low.real());
    if (!isRange)
        refuse(planned.pointer, formatted("{}: {} to {} is not a range; give two finite numbers, the lower first",
                                          planned.what, low.text(), high.text()));
}

} // namespace

PlannedValues planValues(const Plan& plan, const Values& values, ValueUse use, const PlannedBuffer& target,
                         const std::string& owner, const std::string& pointer) {
    constexpr std::array nouns{"the fill of", "the expectation of", "the new value of"};
    PlannedValues planned{.pointer = pointer, .what = formatted("{} {}", nouns[static_cast<std::size_t>(use)], owner)};
    switch (values.kind) {
    case Values::Kind::None:
        break;
    case Values::Kind::Random:
        if (use != ValueUse::Fill)
            refuse(pointer, formatted("{} cannot be random: give a number, a list or an expression", planned.what));
        planRandom(planned, plan, values, target);
        break;
    case Values::Kind::File:
        planned.kind = PlannedValues::Kind::File;
        planned.file = values.file;
        planned.reading = values.reading;
        planned.isExpectation = use == ValueUse::Expectation;
        break;
    case Values::Kind::List:
        if (values.list.size() != target.scalars())
            refuse(pointer, formatted("{} lists {}, and {} has {}: list them all, or use an expression", planned.what,
                                      counted(values.list.size(), "value"), target.name, grouped(target.scalars())));
        planned.kind = PlannedValues::Kind::List;
        for (const Expr& text : values.list)
            addNumber(planned, plan, text, target.type.scalar);
        break;
    case Values::Kind::Expression:
        try {
            planned.expression = Expression::parse(values.expression);
            planned.inputs = checkedInputs(plan, planned.expression, use);
        } catch (const ExpressionError& error) {
            refuseExpression(pointer, planned.what, values.expression, error);
        }
        planned.kind = planned.expression.isNumber() ? PlannedValues::Kind::Constant : PlannedValues::Kind::Compiled;
        if (planned.kind == PlannedValues::Kind::Constant)
            addNumber(planned, plan, values.expression, target.type.scalar);
    }
    return planned;
}

Expectation planExpectation(const Plan& plan, const Values& values, const Tolerance& tolerance,
                            const PlannedBuffer& target, const std::string& owner, const std::string& at) {
    return {planValues(plan, values, ValueUse::Expectation, target, owner, at + "/expect"), tolerance};
}

} // namespace clwb
