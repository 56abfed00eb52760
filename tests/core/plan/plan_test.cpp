#include "core/base/text.h"
#include "core/plan/queue_choice.h"
#include "core/plan/schedule.h"
#include "tests/core/support.h"

using namespace clwb;
using namespace clwb::test;

namespace {

const std::string buffers =
    "{'name': 'a', 'type': 'int', 'count': 64}, {'name': 'b', 'type': 'int', 'count': 64},"
    "{'name': 'f', 'type': 'float', 'count': 64, 'flags': ['READ_ONLY', 'HOST_NO_ACCESS']},"
    "{'name': 'lo', 'parent': 'a', 'count': 32}, {'name': 'hi', 'parent': 'a', 'first_element': 32, 'count': 32}";

/// With the buffers above, so that one more has the index 5.
Plan planOf(const std::string& buffer, const std::string& steps) {
    return makePlan(experimentOf("'params': {'n': 7}, 'buffers': [" + buffers + (buffer.empty() ? "" : ", " + buffer) +
                                 "], 'steps': [" + steps + "]"),
                    128);
}

KernelParameter parameter(const std::string& name, const std::string& kind, const std::string& type,
                          bool writable = false) {
    return {name, *parseName<ParameterKind>(kind), type, ElementType::parse(type), writable};
}

} // namespace

class PlanTest : public QObject {
    Q_OBJECT

private slots:
    void refusesAParam_data() {
        table({{"cycle", "'params': {'A': 'B', 'B': 'A'}", "/params/A: A depends on itself"},
               {"the index", "'params': {'i': 1}", "/params/i:"},
               {"param and define", "'params': {'A': 1}, 'defines': {'A': 1}", "/defines/A: A is both"},
               {"two lines", "'defines': {'A': 'x\\n#error'}", "/defines/A: the define A must be one line"}});
    }
    void refusesAParam() {
        VERIFY_CONTAINS(refusalOf([] { makePlan(experimentOf(cell(1)), 1); }), cell(2));
    }

    void refusesABuffer_data() {
        table({{"no type", "'count': 1", "/type:"},
               {"no count", "'type': 'int'", "/count: the count of x is missing"},
               {"zero count", "'type': 'int', 'count': 0", "/count:"},
               {"negative count", "'type': 'int', 'count': -1", "/count:"},
               {"fractional count", "'type': 'int', 'count': 1.5", "/count:"},
               {"bytes overflow", "'type': 'long16', 'count': '1 << 62'", "/count:", "too_large"},
               {"unknown parent", "'parent': 'z', 'count': 1", "/parent:"},
               {"own parent", "'parent': 'x', 'count': 1", "/parent:"},
               {"nested region", "'parent': 'lo', 'count': 1", "/parent:"},
               {"region too long", "'parent': 'a', 'first_element': 32, 'count': 33",
                "/count: x covers elements 32 to 64"},
               {"region past the end", "'parent': 'a', 'first_element': 64, 'count': 1", "/first_element:"},
               {"region with a fill", "'parent': 'a', 'count': 1, 'fill': 0", "/fill:"},
               {"region widens access", "'parent': 'f', 'count': 1, 'flags': 'READ_WRITE'", "/flags:", "illegal_flags"},
               {"region widens host access", "'parent': 'f', 'count': 1, 'flags': 'HOST_READ_ONLY'",
                "/flags:", "illegal_flags"},
               {"region with a host pointer", "'parent': 'a', 'count': 1, 'flags': 'USE_HOST_PTR'",
                "/flags:", "illegal_flags"},
               {"forbidden upload", "'type': 'int', 'count': 1, 'flags': 'HOST_READ_ONLY', 'upload': 'map'",
                "/upload:", "illegal_flags"},
               {"forbidden download", "'type': 'int', 'count': 1, 'flags': 'HOST_WRITE_ONLY', 'download': 'read'",
                "/download:", "illegal_flags"},
               {"fill overflows", "'type': 'uchar', 'count': 1, 'fill': 256", "/fill: the fill of x: 256 does not fit"},
               {"fill reads a buffer", "'type': 'int', 'count': 1, 'fill': 'a[i]'", "/fill:"},
               {"reversed range", "'type': 'int', 'count': 1, 'fill': {'random': [2, 1]}", "/fill:"},
               {"short list", "'type': 'int2', 'count': 2, 'expect': [1, 2]",
                "/expect: the expectation of x lists 2 values"},
               {"empty expectation", "'type': 'int', 'count': 1, 'expect': ''", "/expect:"},
               {"fraction for an integer", "'type': 'int', 'count': 1, 'expect': 0.5", "/expect:"},
               {"random expectation", "'type': 'int', 'count': 1, 'expect': {'random': [0, 1]}", "/expect:"},
               {"buffer without an index", "'type': 'int', 'count': 1, 'expect': 'a + 1'", "/expect:"}});
    }
    void refusesABuffer() {
        VERIFY_CONTAINS(refusalOf([] { planOf("{'name': 'x', " + cell(1) + "}", ""); }),
                        (cell(3).empty() ? "invalid_experiment" : cell(3)) + " /buffers/5" + cell(2));
    }

    void refusesAName_data() {
        table({{"of a buffer", "a"}, {"of a param", "n"}, {"with a space", "a b"}, {"empty", ""}});
    }
    void refusesAName() {
        VERIFY_CONTAINS(refusalOf([] { planOf("{'type': 'int', 'count': 1, 'name': '" + cell(1) + "'}", ""); }),
                        "/buffers/5/name:");
    }

    void refusesAStep_data() {
        table({{"no global size", "'launch': 'k'", "bad_work_size /steps/0/global:"},
               {"four dimensions", "'launch': 'k', 'global': [1, 1, 1, 1]", "bad_work_size /steps/0/global:"},
               {"zero items", "'launch': 'k', 'global': 0", "bad_work_size /steps/0/global:"},
               {"dimensions differ", "'launch': 'k', 'global': [4, 4], 'local': 2", "bad_work_size /steps/0/local:"},
               {"no such queue", "'upload': 'a', 'queue': 1", "/steps/0/queue:"},
               {"waits for itself", "'upload': 'a', 'id': 's', 'after': ['s']", "/steps/0/after:"},
               {"copy of another size", "'copy': 'lo', 'to': 'b'", "/steps/0/to: lo has 128 bytes"},
               {"copy of another type", "'copy': 'f', 'to': 'b'", "does not convert"},
               {"copy onto itself", "'copy': 'a', 'to': 'a'", "overlapping_sub_buffers /steps/0/to:"},
               {"name in use", "'clone': 'a', 'as': 'b'", "/steps/0/as:"},
               {"forbidden snapshot", "'snapshot': 'f', 'via': 'read', 'as': 's'", "illegal_flags /steps/0/via:"},
               {"edit without a value", "'host_edit': 'a'", "/steps/0/value:"}});
    }
    void refusesAStep() {
        VERIFY_CONTAINS(refusalOf([] { planOf("", "{" + cell(1) + "}"); }), cell(2));
    }

    void binds_data() {
        table({{"param of its name", "n", "value", "short", "", "0700"},
               {"expression", "n", "value", "char", "'n': '-n'", "f9"},
               {"integer to float", "x", "value", "float", "'x': 1", "0000803f"},
               {"highest ulong", "x", "value", "ulong", "'x': 18446744073709551615", "ffffffffffffffff"},
               {"padded 3-vector", "x", "value", "uchar3", "'x': [1, 2, 3]", "01020300"},
               {"one value for all lanes", "x", "value", "uchar2", "'x': 5", "0505"},
               {"buffer of its name", "b", "global", "int", "", "buffer 1"},
               {"vector view of scalars", "x", "constant", "int4", "'x': 'hi'", "buffer 4"},
               {"null", "a", "global", "int", "'a': null", "null"},
               {"local", "x", "local", "int", "'x': {'local_bytes': 'n * sizeof(int)'}", "local 28"}});
    }
    void binds() {
        const Plan plan = planOf("", "{'launch': 'k', 'global': 1, 'args': {" + cell(4) + "}}");
        const BoundArgument bound =
            bindArguments(plan, plan.steps[0], {{"k", {parameter(cell(1), cell(2), cell(3))}}}).at(0);
        const QByteArray bytes(reinterpret_cast<const char*>(bound.value.data()), std::ssize(bound.value));
        COMPARE_TEXT(bound.buffer       ? "buffer " + std::to_string(*bound.buffer)
                     : bound.localBytes ? "local " + std::to_string(bound.localBytes)
                     : bytes.isEmpty()  ? "null"
                                        : bytes.toHex().toStdString(),
                     cell(5));
    }

    void refusesAnArgument_data() {
        table({{"no value", "value", "int", "", "has no value"},
               {"overflow", "value", "uint", "'x': -1", "does not fit uint"},
               {"fraction", "value", "int", "'x': 0.5", "not a whole number"},
               {"too large for a float", "value", "float", "'x': 1e39", "too large"},
               {"too few lanes", "value", "int4", "'x': [1, 2, 3]", "list of 4"},
               {"buffer for a value", "value", "int", "'x': 'a'", "is a buffer"},
               {"struct", "value", "struct s", "'x': 1", "pass its fields as separate parameters"},
               {"no buffer", "global", "int", "", "nothing is bound"},
               {"another type", "global", "uint", "'x': 'a'", "set reinterpret"},
               {"buffer for local", "local", "int", "'x': 'a'", "local_bytes"},
               {"elements for bytes", "local", "int", "'x': {'local_bytes': 7}", "multiply by sizeof(int)"},
               {"buffer for an image", "image", "image2d_t", "'x': 'a'", "a is a buffer"},
               {"repeat in pixels", "sampler", "sampler_t", "'x': {'sampler': {'addressing': 'repeat'}}", "normalized"},
               {"unknown parameter", "value", "int", "'x': 1, 'xx': 1", "has no parameter 'xx'"}});
    }
    void refusesAnArgument() {
        const Plan plan = planOf("", "{'launch': 'k', 'global': 1, 'args': {" + cell(3) + "}}");
        const std::string refusal = refusalOf([&] {
            bindArguments(plan, plan.steps[0], {{"k", {parameter("x", cell(1), cell(2))}}});
        });
        VERIFY_CONTAINS(refusal, "argument_mismatch /steps/0/args/x");
        VERIFY_CONTAINS(refusal, cell(4));
    }

    void ordersTwoLaunches_data() {
        table({{"read after write", "'in': 'b', 'out': 'a'}", "'in': 'a', 'out': null}", "waits"},
               {"write after read", "'in': 'a', 'out': null}", "'in': 'b', 'out': 'a'}", "waits"},
               {"both read", "'in': 'a', 'out': null}", "'in': 'a', 'out': 'b'}", ""},
               {"separate regions", "'in': 'b', 'out': 'lo'}", "'in': 'b', 'out': 'hi'}", ""},
               {"parent after region", "'in': 'b', 'out': 'hi'}", "'in': 'a', 'out': null}", "waits"},
               {"wait removed", "'in': 'b', 'out': 'a'}", "'in': 'a', 'out': null}, 'after': []", "unordered_steps"},
               {"region with its parent", "'in': 'b', 'out': null}", "'in': 'a', 'out': 'lo'}",
                "overlapping_sub_buffers"}});
    }
    void ordersTwoLaunches() {
        const std::string launch = "{'launch': 'k', 'global': 1, 'args': {";
        const Schedule schedule =
            makeSchedule(planOf("", launch + cell(1) + "}, " + launch + cell(2) + "}"),
                         {{"k", {parameter("in", "global", "int"), parameter("out", "global", "int", true)}}}, {true});
        std::string outcome = schedule.steps[1].waits.empty() ? "" : "waits";
        for (const Diagnostic& warning : schedule.warnings)
            outcome += nameOf(warning.code);
        COMPARE_TEXT(outcome, cell(3));
    }

    void choosesDevices_data() {
        table({{"a GPU first", "{}", "2"},
               {"by kind", "{'device': 'CPU'}", "0"},
               {"second match", "{'device': 'pocl #2'}", "1"},
               {"other", "{'device': 'cpu'}, {'device': 'other'}", "01"},
               {"no other", "{}, {'device': 'other'}", "2"},
               {"no match", "{'device': 'pocl #3'}", "no_device /queues/0/device"},
               {"two platforms", "{}, {'device': 'cpu'}", "invalid_experiment /queues/1/device"}});
    }
    void choosesDevices() {
        const std::vector<DeviceSummary> machine{
            {"core", "PoCL", DeviceKind::Cpu}, {"core", "PoCL", DeviceKind::Cpu}, {"card", "Vendor", DeviceKind::Gpu}};
        std::string chosen;
        const std::string refusal = refusalOf([&] {
            for (const std::size_t device :
                 chooseQueues(experimentOf("'queues': [" + cell(1) + "]"), machine, "").devices)
                chosen += std::to_string(device);
        });
        COMPARE_TEXT(chosen.empty() ? refusal.substr(0, refusal.find(':')) : chosen, cell(2));
    }
};

QTEST_GUILESS_MAIN(PlanTest)
#include "plan_test.moc"
