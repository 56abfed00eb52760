#include "core/base/limits.h"
#include "core/expr/evaluator.h"
#include "tests/core/support.h"

#include <rapidcheck.h>

using namespace clwb;
using namespace clwb::test;

namespace {

Number valueOf(const std::string& text) {
    const Scope scope{.values = {{"N", 100}, {"X", 0.5}}, .alignmentBytes = 128};
    return scope.number(text, "/at", "it");
}

} // namespace

class EvaluatorTest : public QObject {
    Q_OBJECT

private slots:
    void evaluates_data() {
        table({{"precedence", "1 + 2 * 3 << 1", "14"},
               {"left to right", "100 - 10 - 1", "89"},
               {"division truncates", "-7 / 2", "-3"},
               {"remainder keeps the sign", "-7 % 3", "-1"},
               {"equality before bits", "6 & 3 == 3", "0"},
               {"mixed types", "N * X + 0.25", "50.25"},
               {"past 2^53", "9007199254740992 + 1", "9007199254740993"},
               {"64-bit literals", "1 << 40", "1099511627776"},
               {"lowest long", "-9223372036854775808", "-9223372036854775808"},
               {"highest ulong", "ULONG_MAX - 1", "18446744073709551614"},
               {"hex, octal and suffixes", "0xFFu + 010 + 1UL", "264"},
               {"hex float", "0x1p-2", "0.25"},
               {"exponent", "1e3 + 1E-1", "1000.1"},
               {"float literal", "0.1f", "0.10000000149011612"},
               {"short circuit", "0 && 1 / 0 || 1", "1"},
               {"untaken branch", "N ? 1 : 1 / 0", "1"},
               {"branches share a type", "(1 ? 1 : 2.0) / 2", "0.5"},
               {"cast wraps", "(uchar)300", "44"},
               {"cast truncates", "(int)-2.9", "-2"},
               {"C type names", "(unsigned short)-1", "65535"},
               {"round_up", "round_up(N, 64)", "128"},
               {"ceil_div", "ceil_div(N, 64)", "2"},
               {"min is real if either is", "min(1, 2.0) / 2", "0.5"},
               {"sizeof a 3-vector", "sizeof(float3)", "16"},
               {"align", "align(int)", "32"},
               {"float division by zero", "-1.0 / 0", "-inf"},
               {"blanks", " \t1\r\n+ 1 ", "2"}});
    }
    void evaluates() { COMPARE_TEXT(valueOf(cell(1)).text(), cell(2)); }

    void refuses_data() {
        table({{"sum overflows", "LONG_MAX + 1", "does not fit"},
               {"product overflows", "ULONG_MAX * ULONG_MAX", "does not fit"},
               {"quotient overflows", "LONG_MIN / -1", "does not fit"},
               {"negation overflows", "-LONG_MIN", "does not fit"},
               {"shift overflows", "1 << 63", "does not fit"},
               {"literal overflows", "18446744073709551616", "does not fit"},
               {"cast overflows", "(int)1e10", "does not fit int"},
               {"wide shift", "1 << 64", "0 to 63"},
               {"division by zero", "N % 0", "divides by zero"},
               {"real remainder", "X % 2", "needs integers"},
               {"decimal comma", "0,5", "with a point"},
               {"bad octal", "08", "not a number"},
               {"misspelt param", "n", "did you mean 'N'"},
               {"misspelt function", "roundup(1, 2)", "did you mean 'round_up'"},
               {"zero multiple", "round_up(1, 0)", "m from 1"},
               {"empty", " ", "is missing"},
               {"open bracket", "(1", "')' should follow"},
               {"assignment", "N = 1", "'=' stands"},
               {"increment", "N++", "'++' stands"},
               {"buffer", "a[0]", "only an expectation"}});
        addRow({"too long", repeated("1", limits::expressionLength + 1), "longer than the limit"});
        addRow({"too many brackets", repeated("(", 1000) + "1" + repeated(")", 1000), "nested deeper"});
        addRow({"too many signs", repeated("!", 1000) + "1", "nested deeper"});
        addRow({"too many conditions", repeated("1?1:", 1000) + "1", "nested deeper"});
    }
    void refuses() {
        const std::string refusal = refusalOf([] { valueOf(cell(1)); });
        VERIFY_CONTAINS(refusal, "invalid_experiment /at: it");
        VERIFY_CONTAINS(refusal, cell(2));
    }

    void takesTheLongestChain() { QVERIFY(valueOf("1" + repeated("+1", 2047)) == Number(2048)); }

    void overflowsExactlyWhereCDoes() {
        QVERIFY(rc::check([](std::int64_t a, std::int64_t b) {
            const auto agrees = [&](const char* symbol, bool undefined, std::int64_t value) {
                Number got;
                const bool refused =
                    refusalOf([&] { got = valueOf(std::to_string(a) + symbol + std::to_string(b)); }) != "accepted";
                return undefined ? refused : !refused && got == Number(value);
            };
            RC_PRE(a != INT64_MIN);
            std::int64_t sum = 0, difference = 0, product = 0;
            const bool sumOverflows = __builtin_add_overflow(a, b, &sum);
            const bool differenceOverflows = __builtin_sub_overflow(a, b, &difference);
            const bool productOverflows = __builtin_mul_overflow(a, b, &product);
            RC_ASSERT(agrees(" + ", sumOverflows, sum) && agrees(" - ", differenceOverflows, difference) &&
                      agrees(" * ", productOverflows, product));
            RC_ASSERT(agrees(" / ", b == 0, b ? a / b : 0) && agrees(" % ", b == 0, b ? a % b : 0));
        }));
    }

    void bindsAsCDoes() {
// The compiler's own reading of the text is the oracle.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wparentheses"
#define AGREES(expression) (scope.number(#expression, "", "") == Number(expression))
        QVERIFY(rc::check([](short first, short second, short third) {
            const std::int64_t a = first, b = second, c = third;
            const double x = first / 8.0;
            const Scope scope{.values = {{"a", a}, {"b", b}, {"c", c}, {"x", x}}};
            RC_ASSERT(AGREES(a + b * c - a / (c | 1) % 7) && AGREES(a | b ^ c & a));
            RC_ASSERT(AGREES(a >> 1 + (b & 3) < c) && AGREES(a < b == b <= c));
            RC_ASSERT(AGREES(a || b && !c) && AGREES(-a - ~b * +c));
            RC_ASSERT(AGREES(a > 0 ? b : c > 0 ? a : x) && AGREES(x * b / 3 + (int)x));
        }));
#pragma GCC diagnostic pop
    }

    void survivesAnyText() {
        QVERIFY(rc::check([] {
            const auto text =
                *rc::gen::container<std::string>(rc::gen::elementOf(std::string("019.exfNX+-*/%<>=!&|?:(),[] \xff")));
            const std::string refusal = refusalOf([&] { valueOf(text); });
            RC_ASSERT(refusal == "accepted" || refusal.starts_with("invalid_experiment /at"));
        }));
    }

    void resolvesParamsInAnyOrder() {
        const Experiment experiment = experimentOf("'params': {'A': 'B * T', 'B': 3}, 'defines': {'T': '2 + 2', "
                                                   "'REAL': 'float', 'F': '0.5f', 'D': '4.0 / 2'}");
        const Scope scope = Scope::of(experiment.params, experiment.defines, 1);
        QVERIFY(scope.values.at("A") == Number(12));
        QVERIFY((scope.macros == Named<std::string>{{"T", "4"}, {"REAL", "float"}, {"F", "0.5f"}, {"D", "2.0"}}));
    }
};

QTEST_GUILESS_MAIN(EvaluatorTest)
#include "evaluator_test.moc"
