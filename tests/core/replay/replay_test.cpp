#include "core/base/text.h"
#include "core/expr/expression.h"
#include "core/replay/wording.h"
#include "core/studies/debugging.h"
#include "tests/core/runner_support.h"

#include <rapidcheck.h>

#include <random>

using namespace clwb;
using namespace clwb::test;

namespace {

/// The tests name its lines by their numbers.
const std::string privateSource = "typedef struct { float2 at; int id; } Body;\n"         // 1
                                  "int twice(int n) { return 2 * n; }\n"                  // 2
                                  "int bump(int *p, int by) {\n"                          // 3
                                  "    *p += twice(by);\n"                                // 4
                                  "    return *p;\n"                                      // 5
                                  "}\n"                                                   // 6
                                  "kernel void k(global const int *a, global int *c) {\n" // 7
                                  "    int id = get_global_id(0), late;\n"                // 8
                                  "    int2 v;\n"                                         // 9
                                  "    v.y = id;\n"                                       // 10
                                  "    Body b;\n"                                         // 11
                                  "    b.at = (float2)(0.5f, id);\n"                      // 12
                                  "    int t[4];\n"                                       // 13
                                  "    global const int *row = a + 3 * id;\n"             // 14
                                  "    int total = 0;\n"                                  // 15
                                  "    for (int j = 0; j < 3; ++j) {\n"                   // 16
                                  "        t[j] = row[j];\n"                              // 17
                                  "        total += t[j];\n"                              // 18
                                  "    }\n"                                               // 19
                                  "    late = bump(&total, 10);\n"                        // 20
                                  "    if (id % 2 == 1) {\n"                              // 21
                                  "        int id = -late;\n"                             // 22
                                  "        late = id;\n"                                  // 23
                                  "    }\n"                                               // 24
                                  "    int big[300], n = 0, m = 0;\n"                     // 25
                                  "    do {\n"                                            // 26
                                  "        while (m < 100 * (n + 1))\n"                   // 27
                                  "            big[m++] = n;\n"                           // 28
                                  "    } while (++n < 2);\n"                              // 29
                                  "    c[id] = late + big[150] - 1;\n"                    // 30
                                  "}\n";

const std::string pathSource = "typedef struct { int2 at; int id; } Pair;\n"           // 1
                               "kernel void k(global const int *a, global int *c) {\n" // 2
                               "    int m[2][2];\n"                                    // 3
                               "    Pair pairs[4], *first = pairs;\n"                  // 4
                               "    for (int j = 0; j < 4; ++j) {\n"                   // 5
                               "        pairs[j] = (Pair){(int2)(0, j), 7 + j};\n"     // 6
                               "        m[j / 2][j % 2] = 10 * j;\n"                   // 7
                               "    }\n"                                               // 8
                               "    c[get_global_id(0)] = m[1][1] + first->id;\n"      // 9
                               "}\n";

const std::string localSource = "kernel void k(global const int *a, global int *c, local int *spare) {\n" // 1
                                "    local int tile[2][4], count;\n"                                      // 2
                                "    int x = get_local_id(0), y = get_local_id(1);\n"                     // 3
                                "    tile[y][x] = a[4 * y + x];\n"                                        // 4
                                "    if (x + y == 0) count = 0;\n"                                        // 5
                                "    barrier(CLK_LOCAL_MEM_FENCE);\n"                                     // 6
                                "    int other = tile[1 - y][3 - x];\n"                                   // 7
                                "    atomic_inc(&count);\n"                                               // 8
                                "    barrier(CLK_LOCAL_MEM_FENCE);\n"                                     // 9
                                "    spare[4 * y + x] = count;\n"                                         // 10
                                "    int racy = spare[(4 * y + x + 1) % 8];\n"                            // 11
                                "    int unset = spare[9];\n"                                             // 12
                                "    c[4 * y + x] = other;\n"                                             // 13
                                "}\n";

const std::string buffers = "'buffers': [{'name': 'a', 'type': 'int', 'count': 24, 'fill': 'i'}, "
                            "{'name': 'c', 'type': 'int', 'count': 8}], ";

SourceLine line(int number) {
    return {"k.cl", number};
}

std::string cellsOf(const ValueGrid& grid) {
    std::vector<std::string> texts;
    for (const ValueGrid::Cell& cell : grid.cells)
        texts.push_back(cell.wentAnotherWay                               ? "-"
                        : cell.value.state == ShownValue::State::Set      ? cell.value.text
                        : cell.value.state == ShownValue::State::NeverSet ? "_"
                                                                          : "?");
    return joined(texts, " ");
}

/// An item's last step on a line.
Moment lastOn(const Replay& replay, std::size_t item, int number) {
    Moment moment{item, replay.stepCount(item) - 1};
    while (moment.step > 0 && replay.stepAt(moment).place.line != number)
        --moment.step;
    return moment;
}

std::string textAt(const Replay& replay, Moment moment, const std::string& path, std::size_t frame = 0) {
    const std::optional<ShownValue> value = replay.valueOf(moment, path, frame);
    return value ? value->text : "nothing";
}

std::string lineTextAt(const Replay& replay, Moment moment, int number) {
    for (const LineValues& values : replay.lineValuesAt(moment))
        if (values.place.line == number)
            return values.text;
    return "nothing";
}

void askEverything(const Replay& replay, Moment moment, std::size_t otherItem) {
    for (const ShownAccess& access : replay.stepAt(moment).accesses)
        replay.originOf(moment, access);
    replay.lineValuesAt(moment);
    for (const ShownFrame& frame : replay.stackAt(moment)) {
        for (const std::uint32_t object : frame.localObjects)
            replay.localMemoryAt(moment, object);
        if (!frame.variables.empty())
            replay.acrossGroup(moment, frame.variables.back().path);
    }
    replay.valueOf(moment, "p[1]");
    if (const std::optional<LoopTable> table = replay.loopAt(moment))
        RC_ASSERT(table->currentRow < table->rows.size());
    const auto exists = [&](Moment other) {
        return other.step < std::max<std::size_t>(1, replay.stepCount(other.item));
    };
    RC_ASSERT(exists(replay.inItem(moment, otherItem)) && exists(replay.start()));
    for (const Replay::Motion motion : {Replay::Motion::Into, Replay::Motion::Over, Replay::Motion::Out})
        for (const bool forward : {true, false})
            RC_ASSERT(exists(replay.moved(moment, motion, forward).value_or(replay.start())));
    replay.findingAt(moment.item, line(7));
}

} // namespace

class ReplayTest : public QObject {
    Q_OBJECT

    Client m_client = clientOf();
    Job m_privateJob = jobOf(privateSource, buffers + "'steps': [{'launch': 'k', 'global': [8], 'local': [8]}]");
    std::shared_ptr<const Replay> m_private, m_local;

    void record(std::shared_ptr<const Replay>& replay, const Job& job, const RecordRequest& request) {
        const DebugOutcome outcome = recordOnDevice(m_client, job, request, {});
        QVERIFY2(outcome.replay, outcome.diagnostics.empty() ? "" : textOf(outcome.diagnostics[0]).c_str());
        replay = outcome.replay;
    }

    Moment firstOn(int number) const { return m_private->findingAt(5, line(number)).value(); }

private slots:
    void initTestCase() {
        record(m_private, m_privateJob, {.item = Triple{5, 0, 0}});
        record(m_local,
               jobOf(localSource, buffers + "'steps': [{'launch': 'k', 'global': [4, 2], 'local': [4, 2], "
                                            "'args': {'spare': {'local_bytes': 40}}}]"),
               {.item = Triple{1, 0, 0}});
    }

    void variablesShowWhatIsSetAndWhatIsNot() {
        const Replay& replay = *m_private;
        QCOMPARE(replay.start(), (Moment{5, 0}));
        const Moment inLoop = firstOn(17);
        COMPARE_TEXT(textAt(replay, inLoop, "late"), "never set");
        COMPARE_TEXT(textAt(replay, inLoop, "v"), "(?, 5)");
        COMPARE_TEXT(textAt(replay, inLoop, "b"), "{at: (0.5, 5), id: ?}");
        COMPARE_TEXT(textAt(replay, inLoop, "b.at.y"), "5");
        COMPARE_TEXT(textAt(replay, inLoop, "t"), "{15, ?, ?, ?}");
        COMPARE_TEXT(textAt(replay, inLoop, "row"), "a + 15");
        for (const char* path : {"t[4]", "t[-1]", "v.z", "b.", "big", "t[", ""})
            COMPARE_TEXT(textAt(replay, inLoop, path), "nothing");
        QVERIFY(replay.valueOf(inLoop, "t[0]")->hasChanged);
        QVERIFY(!replay.valueOf(inLoop, "t[1]")->hasChanged && !replay.valueOf(inLoop, "total")->hasChanged);
        COMPARE_TEXT(replay.stepAt(inLoop).text(), "t[0] = 15   a[15] → 15");
    }

    void anInnerVariableHidesAnOuterOne() {
        COMPARE_TEXT(textAt(*m_private, firstOn(23), "id"), "-68");
        COMPARE_TEXT(textAt(*m_private, firstOn(30), "id"), "5");
        const std::vector<ShownValue> variables = m_private->stackAt(firstOn(23)).at(0).variables;
        QCOMPARE(std::ranges::count(variables, std::string("id"), &ShownValue::name), 1);
    }

    void aLargeArrayIsRightAtEveryStep() {
        const Replay& replay = *m_private;
        std::optional<Moment> moment = firstOn(27);
        for (int m = 0; m < 200; ++m) {
            moment = replay.nextStop(*moment, {{line(28), ""}}, true);
            QVERIFY(moment);
            const std::string element = "big[" + std::to_string(m) + "]";
            COMPARE_TEXT(textAt(replay, *moment, element), std::to_string(m / 100));
            COMPARE_TEXT(textAt(replay, *moment, "big[" + std::to_string(m + 1) + "]"), "never set");
            VERIFY_CONTAINS(replay.stepAt(*moment).text(), element + " = ");
        }
    }

    void theStackHasEachCallersVariables() {
        const Replay& replay = *m_private;
        std::vector<std::string> frames;
        for (const ShownFrame& frame : replay.stackAt(firstOn(2)))
            frames.push_back(frame.function + ":" + std::to_string(frame.place.line));
        COMPARE_TEXT(joined(frames), "twice:2, bump:4, k:20");
        COMPARE_TEXT(textAt(replay, firstOn(2), "p", 1), "&total");
        COMPARE_TEXT(textAt(replay, firstOn(2), "total", 2), "48");
        COMPARE_TEXT(textAt(replay, firstOn(5), "p[0]"), "68");
        COMPARE_TEXT(replay.stepAt(firstOn(5)).text(), "returns 68");
        COMPARE_TEXT(replay.stepAt(lastOn(replay, 5, 20)).text(), "late = 68");
    }

    void stepsGoBothWays() {
        using enum Replay::Motion;
        const Replay& replay = *m_private;
        QCOMPARE(replay.moved(firstOn(20), Into, true), firstOn(3));
        QCOMPARE(replay.moved(firstOn(20), Over, true), firstOn(21));
        QCOMPARE(replay.moved(firstOn(21), Over, false), firstOn(20));
        QCOMPARE(replay.moved(firstOn(4), Over, true), firstOn(5));
        QCOMPARE(replay.moved(firstOn(4), Out, true), lastOn(replay, 5, 20));
        QCOMPARE(replay.moved(firstOn(5), Out, false), firstOn(20));
        QVERIFY(!replay.moved(replay.start(), Into, false) && !replay.moved(firstOn(20), Out, true));
        QVERIFY(!replay.moved({5, replay.stepCount(5) - 1}, Over, true));
    }

    void breakpointsStopWhereTheirConditionsHold_data() {
        table({{"total > 20", "31"},
               {"j == 2 && t[j] == 17", "48"},
               {"j > 0 && t[j - 1] == 15", "31"},
               {"v.y == get_global_id(0) && b.at.x < 1", "15"},
               {"get_local_id(0) == 4", "no stop"},
               {"late == 0", "no stop"},
               {"totl > 1", "there is no variable 'totl' at line 18: did you mean 'total'?"},
               {"v > 1", "'v' has the type int2, and a condition can use only scalars, such as v.x or t[3]"},
               {"t[7]", "there is no 't[7]'"},
               {"j +", "it ends where a number or a name should follow"}});
    }
    void breakpointsStopWhereTheirConditionsHold() {
        std::string outcome;
        try {
            const std::optional<Moment> stop = m_private->nextStop(m_private->start(), {{line(18), cell(0)}}, true);
            outcome = stop ? textAt(*m_private, *stop, "total") : "no stop";
        } catch (const ExpressionError& error) {
            outcome = error.what();
        }
        COMPARE_TEXT(outcome, cell(1));
    }

    void aConditionFollowsAPath() {
        std::shared_ptr<const Replay> recorded;
        record(recorded, jobOf(pathSource, buffers + "'steps': [{'launch': 'k', 'global': [8]}]"), {.item = Triple{}});
        QVERIFY(recorded);
        const Replay& replay = *recorded;
        const auto stopsAt = [&](const std::string& condition) {
            const std::optional<Moment> stop = replay.nextStop(replay.start(), {{line(7), condition}}, true);
            return stop ? textAt(replay, *stop, "j") : "no stop";
        };
        COMPARE_TEXT(stopsAt("m[j / 2][j % 2] == 30"), "3");
        COMPARE_TEXT(stopsAt("pairs[j].at.y == 2"), "2");
        COMPARE_TEXT(stopsAt("first->id == 7 && m[0][pairs[1].id - 7] == 10"), "1");
    }

    void aBreakpointIsFoundBackwards() {
        QCOMPARE(m_private->nextStop(firstOn(30), {{line(18), "j == 0"}, {line(9), ""}}, false), firstOn(18));
    }

    void linesShowOnlyTheCurrentPass() {
        const Replay& replay = *m_private;
        const Moment lastPass = lastOn(replay, 5, 17);
        COMPARE_TEXT(lineTextAt(replay, lastPass, 16), "j = 2   true");
        COMPARE_TEXT(lineTextAt(replay, lastPass, 17), "t[2] = 17   a[17] → 17");
        COMPARE_TEXT(lineTextAt(replay, lastPass, 18), "nothing");
        COMPARE_TEXT(lineTextAt(replay, firstOn(21), 18), "total = 48");
        COMPARE_TEXT(lineTextAt(replay, firstOn(21), 5), "nothing");
    }

    void aLoopsHeadNamesThePartThatRan() {
        std::vector<std::string> texts;
        for (std::optional<Moment> at = firstOn(16); at; at = m_private->nextStop(*at, {{line(16), ""}}, true))
            texts.push_back(lineTextAt(*m_private, *at, 16));
        COMPARE_TEXT(joined(texts, "|"),
                     "start: j = 0|j = 0   condition: true|increment: j = 1|j = 1   condition: true|"
                     "increment: j = 2|j = 2   condition: true|increment: j = 3|j = 3   condition: false");
    }

    void aVariableLeadsToTheStepThatLastSetIt() {
        QCOMPARE(m_private->lastSettingOf(firstOn(20), "total"), lastOn(*m_private, 5, 18));
        QCOMPARE(m_private->lastSettingOf(firstOn(21), "total"), lastOn(*m_private, 5, 4)); // through a pointer
        QCOMPARE(m_private->lastSettingOf(firstOn(21), "t[0]"), firstOn(17));
        QVERIFY(!m_private->lastSettingOf(firstOn(21), "missing"));
    }

    void aLoopIsATable() {
        const LoopTable table = m_private->loopAt(lastOn(*m_private, 5, 18)).value();
        QCOMPARE(std::tuple(table.place.line, table.passes, table.rows.size(), table.currentRow),
                 std::tuple(16, 3UL, 3UL, 2UL));
        COMPARE_TEXT(joined(table.columns), "t, total, j, row[j]");
        COMPARE_TEXT(joined(table.rows[1].cells), "t[1] = 16, 31, 1, a[16] → 16");
        QVERIFY(!m_private->loopAt(firstOn(20)));
    }

    void aLoopThatBeginsWithAnotherHasItsPasses() {
        const LoopTable outer = m_private->loopAt(firstOn(29)).value();
        QCOMPARE(outer.passes, 2U);
        COMPARE_TEXT(joined(outer.rows[1].cells), "big[199] = 1, 2, 200");
        const LoopTable inner = m_private->loopAt(lastOn(*m_private, 5, 28)).value();
        QCOMPARE(std::tuple(inner.passes, inner.currentRow), std::tuple(100UL, 99UL));
    }

    void aVariableIsShownAcrossTheGroup() {
        const Replay& replay = *m_private;
        COMPARE_TEXT(cellsOf(replay.acrossGroup(lastOn(replay, 5, 18), "t[1]")), "1 4 7 10 13 16 19 22");
        COMPARE_TEXT(replay.acrossGroup(firstOn(30), "big").cells[0].value.text, textAt(replay, firstOn(30), "big"));
        const ValueGrid inBranch = replay.acrossGroup(firstOn(23), "late");
        COMPARE_TEXT(cellsOf(inBranch), "- -32 - -50 - -68 - -86");
        QCOMPARE(replay.inItem(firstOn(23), 3), inBranch.cells[3].moment);
        QCOMPARE(replay.inItem(firstOn(23), 4), replay.findingAt(4, line(21)));
    }

    void anItemThatWasCutDidNotGoAnotherWay() {
        Recording recording = m_private->recording();
        recording.items[3].events.resize(20);
        recording.items.pop_back();
        const Replay replay(m_private->kernel(), recording);
        COMPARE_TEXT(cellsOf(replay.acrossGroup(firstOn(23), "late")), "- -32 - ? - -68 - ?");
        VERIFY_CONTAINS(extentText(recording, 3), "ran out of room");
        COMPARE_TEXT(extentText(recording, 5), "");
    }

    void aLaterPartInfersItsCallers() {
        std::shared_ptr<const Replay> later;
        const std::uint64_t first = m_private->numberOf(lastOn(*m_private, 5, 2));
        record(later, m_privateJob, {.item = Triple{5, 0, 0}, .onlyThisItem = true, .firstStep = first});
        QVERIFY(later);
        const Moment start = later->start();
        QCOMPARE(later->numberOf(start), first);
        QCOMPARE(later->stackAt(start).size(), 3U);
        QCOMPARE(later->stepAt(start).depth, 2U);
        COMPARE_TEXT(textAt(*later, start, "total", 2), "not recorded");
        COMPARE_TEXT(textAt(*later, start, "c", 2), "c");
        COMPARE_TEXT(textAt(*later, lastOn(*later, 0, 30), "total"), "68");
    }

    void localMemoryChangesAtBarriers() {
        const Replay& replay = *m_local;
        const std::vector<std::uint32_t> objects = replay.stackAt(lastOn(replay, 1, 4)).at(0).localObjects;
        QCOMPARE(objects.size(), 3U);
        const auto gridAt = [&](int number, std::size_t object) {
            return replay.localMemoryAt(lastOn(replay, 1, number), objects[object]);
        };
        COMPARE_TEXT(cellsOf(gridAt(4, 1)), "_ 1 _ _ _ _ _ _");
        const ValueGrid tile = gridAt(6, 1);
        COMPARE_TEXT(cellsOf(tile), "0 1 2 3 4 5 6 7");
        QCOMPARE(tile.columns, 4U);
        COMPARE_TEXT(tile.cells[6].value.name, "tile[1][2]");
        QCOMPARE(tile.cells[6].moment, lastOn(replay, 6, 4));
        // An atomic leaves no value, but the read after the next barrier tells it.
        COMPARE_TEXT(cellsOf(gridAt(7, 2)) + cellsOf(gridAt(8, 2)) + cellsOf(gridAt(9, 2)), "0?8");
        COMPARE_TEXT(cellsOf(gridAt(13, 0)), "_ 8 _ _ _ _ _ _ _ _");
        COMPARE_TEXT(textAt(replay, lastOn(replay, 1, 7), "tile[1][3]"), "7");
    }

    void localMemoryHidesWhatUnrecordedItemsMayHaveWritten() {
        Recording recording = m_local->recording();
        recording.items = {recording.items[1]};
        const Replay replay(m_local->kernel(), recording);
        const Moment moment = lastOn(replay, 0, 7);
        COMPARE_TEXT(cellsOf(replay.localMemoryAt(moment, replay.stepAt(moment).accesses.at(0).object)),
                     "? 1 ? ? ? ? 6 ?");
    }

    void aReadLeadsToItsOrigin() {
        const Replay& replay = *m_local;
        const auto originOn = [&](int number) {
            const Moment moment = lastOn(replay, 1, number);
            return replay.originOf(moment, replay.stepAt(moment).accesses.at(0));
        };
        QCOMPARE(originOn(7).moment, lastOn(replay, 6, 4));
        COMPARE_TEXT(originOn(7).remark, "");
        QCOMPARE(originOn(11).moment, lastOn(replay, 2, 10));
        COMPARE_TEXT(originOn(11).remark, "No barrier orders the write before the read.");
        QVERIFY(!originOn(12).moment && !originOn(12).earlier);
        VERIFY_CONTAINS(originOn(12).remark, "Nothing wrote spare[9]");
        const WatchedMemory earlier = originOn(4).earlier.value();
        QCOMPARE(std::tuple(earlier.name, earlier.offsetBytes, earlier.bytes, earlier.before),
                 std::tuple(std::string("a"), 4UL, 4UL, std::optional(StepPass{})));
    }

    /// A wild kernel may overwrite its own trace. The sanitizers' build sees any index that is out of range.
    void damagedEventsDoNoHarm() {
        QVERIFY(rc::check([&](std::uint32_t seed) {
            std::mt19937 random(seed);
            const auto next = [&] { return static_cast<std::uint32_t>(random()); };
            const Replay& original = next() % 2 == 0 ? *m_private : *m_local;
            Recording recording = original.recording();
            recording.firstStep = next() % 4 == 0 ? next() % 50 : 0;
            for (RecordedItem& item : recording.items) {
                item.events.resize(std::min<std::size_t>(item.events.size(), next() % 200));
                item.header.events = next() % 2 == 0 ? next() : 0;
                item.header.watchedStep = item.header.findingSteps[next() % 6] = next() % 40;
                item.header.findingCodes[next() % 6] = next() % 100 | (next() % 40) << 20;
                for (std::uint32_t damage = next() % 30; damage > 0 && !item.events.empty(); --damage) {
                    recording_layout::Event& event = item.events[next() % item.events.size()];
                    if (damage % 3 == 0)
                        event = item.events[next() % item.events.size()];
                    else if (damage % 3 == 1)
                        event.words[next() % 4] = next();
                    else
                        event.words[next() % 4] ^= 1U << next() % 32;
                }
            }
            const Replay replay(original.kernel(), recording);
            const std::size_t item = next() % 9;
            for (int i = 0; i < 8; ++i)
                askEverything(replay, {item, next() % (replay.stepCount(item) + 2)}, next() % 9);
        }));
    }

    void itemsAreParsed() {
        QCOMPARE(parseItem(" (5, 2) "), (Triple{5, 2, 0}));
        for (const char* text : {"", "-1", "1,", "1,2,3,4", "1.5", "x", "(1", "99999999999999999999"})
            QVERIFY2(!parseItem(text), text);
        QVERIFY(rc::check([](const Triple& id) { RC_ASSERT(parseItem(itemText(id, 3)) == id); }));
    }

    void aDifferenceFromThePlainRunNamesItsLikelyCause() {
        Recording recording{.launch = {.local = {64, 1, 1}, .choseLocalSize = true}};
        VERIFY_CONTAINS(comparisonText(recording), "not compared");
        recording.comparison = {8, 1, PlainDifference{"c", 3, ScalarKind::Float, 1.0, 1.0000001}};
        VERIFY_CONTAINS(comparisonText(recording), "the size of a rounding error");
        recording.comparison->first->plain = 2.0;
        VERIFY_CONTAINS(comparisonText(recording), "in 1 of 8 values: c[3] is 1 here and 2 there");
        VERIFY_CONTAINS(comparisonText(recording),
                        "there. The experiment gives no local size, and the recording used 64");
        VERIFY_CONTAINS(comparisonText(recording), "set a local size");
    }
};

QTEST_GUILESS_MAIN(ReplayTest)
#include "replay_test.moc"
