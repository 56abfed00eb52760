#include "core/base/text.h"
#include "core/host/c_generator.h"
#include "core/host/comparison.h"
#include "core/host/markers.h"
#include "core/plan/rounding.h"
#include "tests/core/support.h"

using namespace clwb;
using namespace clwb::test;

namespace {

/// A buffer x with these keys, filled as the engine would; its fill stands for what a device returned.
struct Subject {
    explicit Subject(const std::string& keys)
        : plan(makePlan(experimentOf("'params': {'K': 3}, 'buffers': [{'name': 'x', " + keys + "}]"), 1)),
          buffer(plan.buffers[0]), array(buffer.type, buffer.count) {
        if (buffer.fill)
            fillArray(array.values(), source(buffer.fill));
        else
            poison(array.values());
    }

    ValueSource source(const PlannedValues& values) {
        return makeValueSource(
            plan, values, buffer, [this](std::size_t) { return array.values(); }, compiler);
    }

    Comparison comparison() {
        const PlannedValues& expect = buffer.expect.values;
        return {array.values(),
                source(expect),
                {withDefaults(buffer.expect.tolerance, buffer.type.scalar), !buffer.fill,
                 !buffer.fill && !expect.inputs.empty()}};
    }

    Plan plan;
    PlannedBuffer buffer;
    HostArray array;
    CCompiler compiler;
};

std::string keysOf(const std::string& type, const std::string& count, const std::string& rest) {
    return "'type': '" + type + "', 'count': " + count + ", " + rest;
}

} // namespace

class ValuesTest : public QObject {
    Q_OBJECT

private slots:
    void fills_data() {
        // The random values come from a separate implementation of FNV-1a and SplitMix64. They must never change.
        table({{"random by name", "int", "4", "{'random': [0, 65534]}", "23439, 30176, 31046, 24760"},
               {"random by seed", "char", "4", "{'random': [-128, 127], 'seed': 7}", "56, 38, 12, 26"},
               {"random doubles", "double", "2", "{'random': [0, 1], 'seed': 7}",
                "0.7215081806049702, 0.6497043364684557"},
               {"constant", "ulong", "1", "18446744073709551615", "18446744073709551615"},
               {"list", "float2", "2", "[1, 'K', 'nan', '-inf']", "1, 3, nan, -inf"},
               {"padding is hidden", "float3", "2", "'i'", "0, 1, 2, 3, 4, 5"},
               {"half rounds to even", "half", "3", "[2049, 2051, 65504]", "2048, 2052, 65504"},
               {"compiled half", "half", "2", "'i + 0.5'", "0.5, 1.5"},
               {"signed index", "long", "3", "'(i - 3) / 2 * K + (1 << 40)'",
                "1099511627773, 1099511627773, 1099511627776"},
               {"int wraps", "long", "2", "'(int)i + 2147483647'", "2147483647, -2147483648"},
               {"functions", "float", "4", "'clamp(sqrt(i * i), 1, 2)'", "1, 1, 2, 2"},
               {"float division by zero", "float", "2", "'1.0f / i'", "inf, 1"},
               {"widest shift", "long", "2", "'(long)1 << (i + 61)'", "2305843009213693952, 4611686018427387904"}});
    }
    void fills() {
        const Subject x(keysOf(cell(1), cell(2), "'fill': " + cell(3)));
        std::vector<std::string> values;
        for (std::uint64_t i = 0; i < x.buffer.scalars(); ++i)
            values.push_back(x.array.values().at(i).text());
        COMPARE_TEXT(joined(values), cell(4));
    }

    void keepsRandomValuesInRange_data() {
        table({{"integers include both ends", "short", "[-2, 2]", "-2", "2"},
               {"one value", "int", "[5, 5]", "5", "5"},
               {"all of a type", "uchar", "[0, 255]", "0", "255"},
               {"floats leave out the top", "float", "[16777216, 16777220]", "16777216", "16777218"},
               {"halves too", "half", "[-2052, -2048]", "-2052", "-2050"}});
    }
    void keepsRandomValuesInRange() {
        const Subject x(keysOf(cell(1), "20000", "'fill': {'random': " + cell(2) + "}"));
        std::set<double> seen;
        for (std::uint64_t i = 0; i < x.buffer.count; ++i)
            seen.insert(x.array.values().at(i).real());
        QCOMPARE(*seen.begin(), std::stod(cell(3)));
        QCOMPARE(*seen.rbegin(), std::stod(cell(4)));
    }

    void compares_data() {
        // The last column: compared, mismatches, unwritten.
        table({{"longs are exact", "long", "1", "'fill': 9007199254740993, 'expect': 9007199254740992", "1 1 0"},
               {"integers take abs", "int", "3", "'fill': [1, 7, 8], 'expect': 2, 'tolerance': {'abs': 5}", "3 1 0"},
               {"integers take no rel", "int", "1", "'fill': 100, 'expect': 101, 'tolerance': {'rel': 0.5}", "1 1 0"},
               {"abs does not wrap around", "ulong", "1", "'fill': 'ULONG_MAX', 'expect': 0, 'tolerance': {'abs': 2}",
                "1 1 0"},
               {"abs does not hide poison", "int", "1", "'expect': 0, 'tolerance': {'abs': 1e10}", "1 1 1"},
               {"float default", "float", "2", "'fill': [1.000015, 1.000025], 'expect': 1", "2 1 0"},
               {"double default", "double", "2", "'fill': [1.000000000001, 1.00000000001], 'expect': 1", "2 1 0"},
               {"half default", "half", "2", "'fill': [1.002, 1.01], 'expect': 1", "2 1 0"},
               {"tiny values", "float", "2", "'fill': 0, 'expect': 1e-30", "2 2 0"},
               {"an outlier widens nothing", "float", "3", "'fill': [1e30, 1, 2], 'expect': [1e30, 1, 1]", "3 1 0"},
               {"only zeros", "float", "2", "'fill': ['-0.0', 1e-30], 'expect': 0", "2 1 0"},
               {"cancellation", "float", "2", "'fill': [100, 1e-5], 'expect': [100, 0]", "2 0 0"},
               {"abs", "float", "2", "'fill': [1.5, 1.75], 'expect': 1, 'tolerance': {'abs': 0.5, 'rel': 0}", "2 1 0"},
               {"ulp", "float", "2", "'fill': [16777218, 16777220], 'expect': 16777216, 'tolerance': {'ulp': 1}",
                "2 1 0"},
               {"ulp and sign", "float", "1", "'fill': -1, 'expect': 1, 'tolerance': {'ulp': 1000}", "1 1 0"},
               {"infinity is not near", "float", "1", "'fill': 'inf', 'expect': 'FLT_MAX', 'tolerance': {'ulp': 4}",
                "1 1 0"},
               {"NaN", "float", "3",
                "'fill': ['nan', 'nan', 1], 'expect': ['nan', 1, 'nan'], 'tolerance': {'abs': 1e300}", "3 2 0"},
               {"infinities", "double", "3", "'fill': ['inf', '-inf', 1], 'expect': ['inf', 'inf', 'inf']", "3 2 0"},
               {"last lane of a 3-vector", "float3", "2", "'fill': [0, 1, 2, 3, 4, 9], 'expect': 'i'", "6 1 0"},
               {"integer poison", "int", "2", "'expect': 0", "2 2 2"},
               {"poison is no expected NaN", "float", "2", "'expect': ['nan', 'nan']", "2 2 2"},
               {"half poison", "half", "1", "'expect': ['nan']", "1 1 1"},
               {"expected poison", "int", "4", "'expect': 'i < 1 ? 0 : x[i]'", "1 1 1"},
               {"expected short poison", "uchar", "4", "'expect': 'x[i]'", "0 0 0"},
               {"poison with its sign changed", "float", "4", "'expect': '-x[i]'", "0 0 0"}});
    }
    void compares() {
        const Result result = Subject(keysOf(cell(1), cell(2), cell(3))).comparison().summarize();
        COMPARE_TEXT(std::to_string(result.compared) + " " + std::to_string(result.mismatches) + " " +
                         std::to_string(result.unwritten),
                     cell(4));
    }

    void seesUnwrittenShortValuesThatEqualThePoison_data() { table({{"char"}, {"uchar"}, {"short"}, {"ushort"}}); }
    void seesUnwrittenShortValuesThatEqualThePoison() {
        Subject x(keysOf(cell(0), "65536", "'expect': 'i'"));
        keepPoisonUnexpected(x.array.values(), x.source(x.buffer.expect.values), 0);
        QCOMPARE(x.comparison().summarize().unwritten, 65536U);
    }

    void findsMismatchesAcrossChunksAndThreads() {
        Subject x(keysOf("int3", "600000", "'fill': 'i', 'expect': 'i'"));
        const std::vector<std::uint64_t> wrong{0, chunkScalars - 1, chunkScalars, 1000001, 1799999};
        std::int64_t sum = std::int64_t{1800000} * 1799999 / 2;
        for (const std::uint64_t index : wrong) {
            storeScalar(ScalarKind::Int, -1, x.array.values().scalarAt(index));
            sum -= static_cast<std::int64_t>(index) + 1;
        }
        const Comparison comparison = x.comparison();
        const Result result = comparison.summarize();
        QCOMPARE(result.mismatches, wrong.size());
        QVERIFY(result.sum == Number(sum) && result.mismatchMap.front() == 1 && result.mismatchMap.back() == 1);
        for (std::size_t k = 1; k < wrong.size(); ++k) {
            QCOMPARE(result.mismatchSample.at(k).index, wrong[k]);
            QCOMPARE(comparison.findMismatch(wrong[k - 1] + 1, true), wrong[k]);
            QCOMPARE(comparison.findMismatch(wrong[k] - 1, false), wrong[k - 1]);
        }
        QVERIFY(!comparison.findMismatch(1800000, true));
        const Page page = comparison.page(1799998, 10);
        QCOMPARE(page.rows.size(), 2U);
        QVERIFY(!page.rows[0].mismatch && page.rows[1].mismatch && page.rows[1].got == Number(-1) &&
                page.rows[1].want == Number(1799999));
        QVERIFY(comparison.page(UINT64_MAX, 10).rows.empty());
    }

    void refusesAnExpression_data() {
        table({{"index past the end", "x[i + 1]", "reads x[64] when i is 63"},
               {"negative index", "x[i - 1]", "reads x[-1] when i is 0"},
               {"real index", "x[i * 0.5]", "is not valid C"},
               {"shift past an int", "1 << i", "shifts a 32-bit value by 32 when i is 32"},
               {"negative shift", "i >> (i - 1)", "shifts a 64-bit value by -1"},
               {"statement", "0; abort()", "';' stands"},
               {"block", "({ 1; })", "'{' stands"},
               {"other function", "exit(1)", "no function 'exit'"},
               {"comment", "1 /* */", "'*' stands"},
               {"directive", "1\\n#include <x>", "'#' stands"},
               {"assignment", "x[i] = 1", "'=' stands"},
               {"address", "*(&i)", "'*' stands"},
               {"generated name", "out[0]", "no buffer 'out'"}});
    }
    void refusesAnExpression() {
        const std::string refusal = refusalOf(
            [] { Subject(keysOf("int", "64", "'fill': 0, 'expect': '" + cell(1) + "'")).comparison().summarize(); });
        VERIFY_CONTAINS(refusal, "invalid_experiment /buffers/0/expect");
        VERIFY_CONTAINS(refusal, cell(2));
    }

    void keepsNamesAndSizesOutOfTheGeneratedCode() {
        const auto sourceOf = [](const std::string& buffer, const std::string& param, const std::string& value) {
            const Plan plan =
                makePlan(experimentOf("'params': {'" + param + "': " + value + "}, 'buffers': [{'name': '" + buffer +
                                      "', " + keysOf("int", value, "'expect': '" + buffer + "[i] * " + param + "'}]")),
                         1);
            return generateC(plan, plan.buffers[0].expect.values, plan.buffers[0]).source;
        };
        COMPARE_TEXT(sourceOf("out", "return", "5"), sourceOf("a", "N", "1000"));
    }
};

QTEST_GUILESS_MAIN(ValuesTest)
#include "values_test.moc"
