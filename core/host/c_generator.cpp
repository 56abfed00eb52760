#include "core/host/c_generator.h"

#include "core/base/format.h"
#include "core/base/hash.h"

#include <algorithm>
#include <bit>

namespace clwb {
namespace {

using Kind = Expression::Kind;

constexpr std::string_view preludeText = R"(#include <math.h>
#include <stdint.h>
static inline int64_t ceil_div(int64_t n, int64_t m) { return (n + m - 1) / m; }
static inline int64_t round_up(int64_t n, int64_t m) { return ceil_div(n, m) * m; }
static inline int64_t padded(int64_t index) { return index + index / 3; }
static inline const char *member(const void *first, int64_t index, int64_t lanes, int64_t stride, int64_t size) {
    return (const char *)first + index / lanes * stride + index % lanes * size;
}
static inline int64_t checked(int64_t index, int64_t length, int64_t input, int64_t i, int64_t *fault) {
    if (index >= 0 && index < length) return index;
    if (fault[0] < 0 && fault[3] == 0) { fault[0] = input; fault[1] = index; fault[2] = i; }
    return 0;
}
static inline void misfit(int64_t i, int64_t *fault) {
    if (fault[0] < 0 && fault[3] == 0) { fault[2] = i; fault[3] = -1; }
}
static inline int shift(int64_t by, int64_t bits, int64_t i, int64_t *fault) {
    if (by >= 0 && by < bits) return by;
    if (fault[0] < 0 && fault[3] == 0) { fault[1] = by; fault[2] = i; fault[3] = bits; }
    return 0;
}
)";

/// Arithmetic on decimal integer literals alone, such as 1 << 40, which C would overflow in int.
bool isIntegerConstant(const Expression& expression) {
    if (expression.kind == Kind::Literal)
        return expression.text.find_first_not_of("0123456789") == std::string::npos;
    return (expression.kind == Kind::Unary || expression.kind == Kind::Binary) &&
           std::ranges::all_of(expression.operands, isIntegerConstant);
}

std::string integerLiteral(Int128 value) {
    if (value > INT64_MAX)
        return formatted("{}ul", value);
    return value < 0 ? formatted("({} - 1)", value + 1) : formatted("{}", value);
}

class Generator {
public:
    Generator(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target)
        : m_plan(plan), m_values(values), m_target(target) {}

    GeneratedCode generate() {
        const std::string value = converted(m_target.type.scalar, emit(m_values.expression));
        for (std::size_t k = 0; k < m_values.inputs.size(); ++k)
            m_declarations += formatted("    const {} *in{} = arrays[{}];\n",
                                        cTypeOf(m_plan.buffers[m_values.inputs[k]].type.scalar), k, k);
        const std::string definition =
            formatted("({} *restrict out, int64_t first, int64_t count, const void *const *arrays,\n"
                      "    const int64_t *lengths, const void *params, int64_t *restrict fault) {{\n{}"
                      "    for (int64_t k = 0; k < count; ++k) {{\n"
                      "        const int64_t i = first + k;\n"
                      "        out[k] = {};\n    }}\n}}\n",
                      cTypeOf(m_target.type.scalar), m_declarations, value);
        m_code.symbol = formatted("clwb_values_{:016x}", hashText(definition));
        m_code.source = "void " + m_code.symbol + definition;
        return std::move(m_code);
    }

private:
    std::string param(const Number& value) {
        const std::size_t index = m_code.params.size();
        const char* type = !value.isInteger() ? "double" : value.integer() > INT64_MAX ? "uint64_t" : "int64_t";
        m_code.params.push_back(value.isInteger() ? static_cast<std::uint64_t>(value.integer())
                                                  : std::bit_cast<std::uint64_t>(value.real()));
        m_declarations += formatted("    const {0} p{1} = ((const {0} *)params)[{1}];\n", type, index);
        return formatted("p{}", index);
    }

    std::string element(const Expression& expression) {
        const std::size_t buffer = *m_plan.findBuffer(expression.text);
        const auto k = std::ranges::find(m_values.inputs, buffer) - m_values.inputs.begin();
        const PlannedBuffer& input = m_plan.buffers[buffer];
        const Expression& at = expression.operands[0];
        // The common a[i] is known to be in range, and so the loop can be vectorised.
        const bool inRange = at.kind == Kind::Name && at.text == "i" && input.scalars() >= m_target.scalars();
        const std::string index =
            inRange ? "i" : formatted("checked({0} | 0, lengths[{1}], {1}, i, fault)", emit(at), k);
        if (input.origin == PlannedBuffer::Origin::Field)
            return formatted("(*(const {} *)member(in{}, {}, {}, {}, sizeof *in{}))", cTypeOf(input.type.scalar), k,
                             index, input.type.lanes, m_plan.buffers[input.root].type.sizeBytes(), k);
        return formatted("in{}[{}({})]", k, input.type.storedLanes() != input.type.lanes ? "padded" : "", index);
    }

    /// min, max, clamp and abs work on any type, as they do in OpenCL C, and evaluate each operand once.
    std::string call(const std::string& name, const std::vector<std::string>& operands) {
        if (name == "clamp")
            return call("min", {call("max", {operands[0], operands[1]}), operands[2]});
        const std::size_t n = m_temporaries++;
        if (name == "min" || name == "max")
            return formatted("({{ __auto_type x{0} = {1}; __auto_type y{0} = {2}; y{0} {3} x{0} ? y{0} : x{0}; }})", n,
                             operands[0], operands[1], name == "min" ? '<' : '>');
        if (name == "abs" || name == "labs" || name == "llabs")
            return formatted("({{ __auto_type x{0} = {1}; x{0} < 0 ? -x{0} : x{0}; }})", n, operands[0]);
        // C's tests answer with any number that is not 0, and OpenCL's with 1.
        return formatted("({}{}({}))", name.starts_with("is") || name == "signbit" ? "!!" : "", name, joined(operands));
    }

    /// Where C leaves the result undefined, a compiler may make up the very value that a faulty kernel gives.
    std::string binary(const std::string& symbol, const std::string& left, const std::string& right) {
        const bool shifts = symbol == "<<" || symbol == ">>";
        if (!shifts && symbol != "/" && symbol != "%")
            return formatted("({} {} {})", left, symbol, right);
        const std::size_t n = m_temporaries++;
        const std::string result =
            shifts ? formatted("x{0} {1} shift(y{0} | 0, 8 * sizeof(+x{0}), i, fault)", n, symbol)
                   : formatted("if (y{0} == 0 && (__typeof__(x{0} + y{0}))0.5 == 0) __builtin_trap(); x{0} {1} y{0}", n,
                               symbol);
        return formatted("({{ __auto_type x{0} = {1}; __auto_type y{0} = {2}; {3}; }})", n, left, right, result);
    }

    /// The same goes for a real number that an integer type cannot hold.
    std::string converted(ScalarKind kind, const std::string& value) {
        if (isFloating(kind))
            return formatted("(({}){})", cTypeOf(kind), value);
        return formatted(
            "({{ __auto_type x{0} = {1}; if ((__typeof__(x{0}))0.5 != 0 && !(x{0} > {2}.0L && x{0} < {3}.0L)) "
            "misfit(i, fault); ({4})x{0}; }})",
            m_temporaries++, value, lowestOf(kind) - 1, highestOf(kind) + 1, cTypeOf(kind));
    }

    std::string emit(const Expression& expression) {
        if (isIntegerConstant(expression))
            return integerLiteral(m_plan.scope.evaluate(expression).integer());
        if (expression.kind == Kind::Index)
            return element(expression);
        std::vector<std::string> operands;
        for (const Expression& operand : expression.operands)
            operands.push_back(emit(operand));
        switch (expression.kind) {
        case Kind::Literal:
            return expression.text;
        case Kind::Unary:
            return formatted("({} {})", expression.text, operands[0]);
        case Kind::Binary:
            return binary(expression.text, operands[0], operands[1]);
        case Kind::Conditional:
            return formatted("({} ? {} : {})", operands[0], operands[1], operands[2]);
        case Kind::Call:
            return call(expression.text, operands);
        case Kind::Cast:
            return converted(expression.type.scalar, operands[0]);
        default:
            return expression.text == "i" ? "i" : param(m_plan.scope.evaluate(expression));
        }
    }

    const Plan& m_plan;
    const PlannedValues& m_values;
    const PlannedBuffer& m_target;
    std::string m_declarations;
    std::size_t m_temporaries = 0;
    GeneratedCode m_code;
};

} // namespace

std::string_view GeneratedCode::prelude() {
    return preludeText;
}

GeneratedCode generateC(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target) {
    try {
        return Generator(plan, values, target).generate();
    } catch (const ExpressionError& error) {
        refuse(values.pointer, formatted("{}: {}", values.what, error.what()));
    }
}

const char* cTypeOf(ScalarKind kind) {
    constexpr std::array names{"int8_t",  "uint8_t",  "int16_t",  "uint16_t", "int32_t", "uint32_t",
                               "int64_t", "uint64_t", "_Float16", "float",    "double"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace clwb
