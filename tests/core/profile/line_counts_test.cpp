#include "core/profile/profile_text.h"
#include "core/studies/variant_comparison.h"
#include "tests/core/support.h"

#include <nlohmann/json.hpp>
#include <rapidcheck.h>

using namespace clwb;
using recording_layout::Event;

namespace {

constexpr std::uint32_t accessSite = 1, branchSite = 2, tileObject = 2, bufferObject = 3;

/// Line 5 has an access, and line 6 a branch.
InstrumentedKernel kernelWith(Site access, std::uint64_t rowLength = 32, std::uint64_t elementBytes = 4) {
    access.line = 5;
    InstrumentedKernel kernel{.name = "k", .sites = {{}, access, {.kind = SiteKind::Branch, .line = 6}}};
    kernel.outline.types = {
        {},
        {.kind = ValueType::Kind::Number, .bytes = elementBytes},
        {.kind = ValueType::Kind::Array, .bytes = rowLength * elementBytes, .inner = 1, .length = rowLength},
        {.kind = ValueType::Kind::Array, .bytes = 32 * rowLength * elementBytes, .inner = 2, .length = 32}};
    kernel.objects = {{},
                      {},
                      {.name = "tile", .space = AddressSpace::Local, .elementBytes = elementBytes, .type = 3},
                      {.name = "a", .space = AddressSpace::Global, .parameter = 0, .elementBytes = 4, .type = 1}};
    return kernel;
}

Event accessTo(std::uint32_t object, std::uint64_t offset, std::uint32_t context = 0) {
    return {{accessSite, object, static_cast<std::uint32_t>(offset), context}};
}

struct Lane {
    std::vector<std::uint32_t> counts;
    std::vector<Event> events;
};

/// Of one group. Its buffer is a region that starts `regionStart` bytes into its allocation.
Profile profileOfLanes(const InstrumentedKernel& kernel, const std::vector<Lane>& lanes,
                       const HardwareModel& model = {}, std::uint64_t regionStart = 0) {
    CountedLaunch counted{.launch = {.global = {lanes.size(), 1, 1}, .local = {lanes.size(), 1, 1}},
                          .memories = {{}, {}, {.allocation = 1}, {.allocation = 2, .offsetBytes = regionStart}},
                          .groups = {{}},
                          .groupsInLaunch = 1,
                          .eventsPerSite = 4};
    for (const Lane& lane : lanes)
        counted.groups[0].items.push_back({lane.counts, lane.events});
    return profileOf(kernel, counted, model);
}

/// 32 lanes, each of which has all the events of its executions.
std::vector<Lane> lanesWith(const std::function<std::vector<Event>(std::uint64_t)>& eventsOf) {
    std::vector<Lane> lanes;
    for (std::uint64_t lane = 0; lane < 32; ++lane) {
        const std::vector<Event> events = eventsOf(lane);
        lanes.push_back({{0, static_cast<std::uint32_t>(events.size()), 0}, events});
    }
    return lanes;
}

} // namespace

/// What is hard to get from a real kernel. tests/cli/test_profile.py has the rest.
class LineCountsTest : public QObject {
    Q_OBJECT

    const Site read{.reads = true, .bytes = 4, .space = AddressSpace::Global};

private slots:
    void theAdvisedPaddingRemovesTheConflict_data() {
        QTest::addColumn<int>("rowLength");
        QTest::addColumn<int>("elementBytes");
        QTest::addColumn<int>("paddedLength");
        QTest::newRow("floats") << 32 << 4 << 33;
        QTest::newRow("short rows") << 16 << 4 << 17;
        QTest::newRow("bytes need a whole word") << 128 << 1 << 132;
        QTest::newRow("vectors") << 8 << 16 << 9;
    }

    void theAdvisedPaddingRemovesTheConflict() {
        QFETCH(int, rowLength);
        QFETCH(int, elementBytes);
        QFETCH(int, paddedLength);
        const auto column = [bytes = static_cast<std::uint64_t>(elementBytes)](int length) {
            const auto row = static_cast<std::uint64_t>(length);
            return profileOfLanes(
                kernelWith({.reads = true, .bytes = bytes, .space = AddressSpace::Local}, row, bytes),
                lanesWith([&](std::uint64_t lane) { return std::vector{accessTo(tileObject, lane * row * bytes)}; }));
        };
        const std::string message = column(rowLength).findings.at(0).message;
        QVERIFY2(message.ends_with("pad its rows to " + std::to_string(paddedLength)), message.c_str());
        const Profile padded = column(paddedLength);
        QCOMPARE(padded.lines[0].bankWays, padded.lines[0].leastBankWays);
        QVERIFY(padded.findings.empty());
    }

    void sectorsCountFromTheStartOfTheAllocation() {
        const auto lanes = lanesWith([](std::uint64_t lane) { return std::vector{accessTo(bufferObject, 4 * lane)}; });
        QCOMPARE(profileOfLanes(kernelWith(read), lanes, {}, 64).lines[0].sectorsPerRequest, 4);
        QCOMPARE(profileOfLanes(kernelWith(read), lanes, {}, 16).lines[0].sectorsPerRequest, 5);
    }

    void aLoopMadeWithGotoHasARequestForEachPass() {
        const Profile profile = profileOfLanes(
            kernelWith(read), lanesWith([](std::uint64_t lane) {
                return std::vector{accessTo(bufferObject, 4 * lane), accessTo(bufferObject, 4096 + 8 * lane)};
            }));
        QCOMPARE(profile.lines[0].accesses.at(0).requests, 2);
        QCOMPARE(profile.lines[0].sectorsPerRequest, (4 + 8) / 2);
    }

    void requestsThatLackLanesAreLeftOut() {
        // The even lanes run all 100 passes, and the odd ones every second pass, so their 4 events reach further.
        auto lanes = lanesWith([](std::uint64_t lane) {
            std::vector<Event> events;
            for (std::uint32_t pass = 0; events.size() < 4; pass += lane % 2 == 0 ? 1 : 2)
                events.push_back(accessTo(bufferObject, 32 * lane, pass));
            return events;
        });
        for (std::size_t lane = 0; lane < lanes.size(); ++lane)
            lanes[lane].counts[accessSite] = lane % 2 == 0 ? 100 : 50;
        const LineProfile line = profileOfLanes(kernelWith(read), lanes).lines[0];
        QCOMPARE(line.sectorsPerRequest, (32 + 16) / 2);
        QCOMPARE(line.accesses.at(0).requests, 100);
        QCOMPARE(line.traffic.globalRead, 4U * (1600 + 800));
    }

    void aGenericPointerCountsForTheSpaceThatItPointsTo() {
        Site generic = read;
        generic.space = AddressSpace::Generic;
        auto lanes = lanesWith([](std::uint64_t lane) {
            return std::vector{accessTo(bufferObject, 4 * lane, 0), accessTo(tileObject, 8 * lane, 1)};
        });
        for (Lane& lane : lanes)
            lane.counts[accessSite] = 3; // the third access is to private memory, and has no event
        const LineProfile line = profileOfLanes(kernelWith(generic), lanes).lines[0];
        QCOMPARE(line.traffic.globalRead, 128U);
        QCOMPARE(line.traffic.localRead, 128U);
        QCOMPARE(line.sectorsPerRequest, 4);
        QCOMPARE(line.bankWays, 2);
    }

    void damagedEventsStillGiveAProfileThatCanBeSentAndShown() {
        QVERIFY(rc::check([](const std::vector<std::vector<std::array<std::uint32_t, 4>>>& words, std::uint8_t count,
                             std::uint8_t modelSize, bool isLocal) {
            std::vector<Lane> lanes;
            for (const auto& wordsOfLane : words) {
                Lane& lane = lanes.emplace_back();
                lane.counts.assign(wordsOfLane.size() % 5, count);
                // Most are kept near the valid sites and objects, since the rest are dropped at once.
                for (const auto& word : wordsOfLane)
                    lane.events.push_back(
                        word[3] % 8 == 0 ? Event{word}
                                         : Event{{word[0] & 0xfff00003, word[1] & 0xfffff007, word[2], word[3] % 3}});
            }
            const Site site{.reads = true,
                            .lanes = 4,
                            .laneMask = 5,
                            .space = isLocal ? AddressSpace::Local : AddressSpace::Generic};
            const Profile profile =
                profileOfLanes(kernelWith(site), lanes, {modelSize, modelSize, modelSize, modelSize});
            ProfileReply sent, received;
            sent.profile = profile;
            fromJson(parseJson(jsonText(toJson(sent))), received);
            RC_ASSERT(toJson(received).dump() == toJson(sent).dump());
            RC_ASSERT(tableOf(profile, {}).columns.front().cells.size() == 2U);
        }));
    }

    void registersAreTakenFromTheKernelsOwnResources() {
        const CompiledCode code{
            .resources = {"k2: 9 registers, 0 B of local memory",
                          "k: 32 registers, 8 bytes spill stores, 4 KiB of local memory, groups of up to 1,024",
                          "plain: 4 KiB of local memory"}};
        COMPARE_TEXT(registersIn(code, "k"), "32 registers, 8 bytes spill stores");
        COMPARE_TEXT(registersIn(code, "plain"), "");
    }
};

QTEST_GUILESS_MAIN(LineCountsTest)
#include "line_counts_test.moc"
