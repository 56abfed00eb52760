#include "core/trace/budget.h"
#include "core/trace/races.h"
#include "core/trace/unwritten_reads.h"
#include "tests/core/support.h"

#include <rapidcheck.h>

#include <random>

using namespace clwb;
using namespace clwb::test;

namespace {

enum SiteId : std::uint32_t {
    Load = 1,
    Store,
    Update,
    AtomicAdd,
    Swap,
    StoreOne,
    StoreX,
    StoreYW,
    LoadStruct,
    AsyncCopy,
    Barrier,
    SubGroupBarrier,
    Fence
};
const std::vector<Site> sites{{},
                              {.reads = true},
                              {.writes = true},
                              {.reads = true, .writes = true},
                              {.reads = true, .writes = true, .isAtomic = true},
                              {.reads = true, .writes = true, .isAtomic = true, .isCompareAndSwap = true},
                              {.writes = true, .storesConstant = true},
                              {.writes = true, .lanes = 4, .laneMask = 0b0001},
                              {.writes = true, .lanes = 4, .laneMask = 0b1010},
                              {.reads = true, .isRecord = true},
                              {.writes = true, .isCollective = true},
                              {.kind = SiteKind::Barrier},
                              {.kind = SiteKind::SubGroupBarrier},
                              {.kind = SiteKind::Fence}};

/// Region starts at byte 8 of Buffer.
enum ObjectId : std::uint32_t { Tile = 2, Buffer, Region, Lock };
const std::vector<Placement> placements{{},
                                        {},
                                        {AddressSpace::Local, Tile},
                                        {AddressSpace::Global, Buffer},
                                        {AddressSpace::Global, Buffer, 8},
                                        {AddressSpace::Global, Lock}};

constexpr std::uint32_t localFlag = 1, globalFlag = 2;

TraceEvent at(std::uint32_t site, std::uint32_t object, std::uint32_t offset, std::uint32_t bytes = 4) {
    return {site, object, offset, bytes};
}

TraceEvent barrier(std::uint32_t flags) {
    return {Barrier, 0, 0, flags};
}

TraceEvent subGroupBarrier(std::uint32_t subGroup) {
    return {SubGroupBarrier, 0, subGroup};
}

const TraceEvent fence{Fence};

using Item = std::vector<TraceEvent>;
using Group = std::vector<Item>;

/// Lays the groups' events out as a device does.
class Recorded {
public:
    explicit Recorded(const std::vector<Group>& groups, std::size_t eventsPerItem = 32) {
        trace = {sites, placements, {}, groups.front().size(), eventsPerItem, {}};
        for (const Group& group : groups) {
            trace.groups.push_back(10 * trace.groups.size());
            for (Item item : group) {
                m_slices.push_back({static_cast<std::uint32_t>(item.size())});
                item.resize(eventsPerItem);
                m_slices.insert(m_slices.end(), item.begin(), item.end());
            }
        }
        trace.slices = m_slices;
    }
    Recorded(const Recorded&) = delete;
    Recorded& operator=(const Recorded&) = delete;

    Trace trace;

private:
    std::vector<TraceEvent> m_slices;
};

RaceFindings racesIn(const std::vector<Group>& groups) {
    return findRaces(Recorded(groups).trace);
}

std::size_t raceCount(const std::vector<Group>& groups) {
    return racesIn(groups).races.size();
}

std::size_t unwrittenCount(const std::vector<Group>& groups) {
    return findUnwrittenReads(Recorded(groups).trace).size();
}

/// The slow and plain way to the same answers, for traces without fences and swaps.
class NaiveChecker {
public:
    explicit NaiveChecker(const std::vector<Group>& groups) {
        for (std::size_t group = 0; group < groups.size(); ++group)
            for (std::size_t item = 0; item < groups[group].size(); ++item)
                addItem(groups[group][item], {.group = group, .item = item});
    }

    std::set<std::pair<std::uint32_t, std::uint32_t>> racingSites() const {
        std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
        for (const Access& a : m_accesses)
            for (const Access& b : m_accesses)
                if (conflict(a, b) && !areOrdered(a, b))
                    pairs.insert(std::minmax(a.site, b.site));
        return pairs;
    }

    std::map<std::uint32_t, std::uint64_t> unwrittenReadsBySite() const {
        std::map<std::uint32_t, std::uint64_t> counts;
        for (const Access& read : m_accesses) {
            if (!read.isLocal || !sites[read.site].reads)
                continue;
            std::uint64_t written = 0;
            for (const Access& write : m_accesses)
                if (write.isLocal && sites[write.site].writes && write.group == read.group && mayPrecede(write, read))
                    written |= write.bytes & read.bytes;
            if (sites[read.site].isRecord ? written == 0 : written != read.bytes)
                ++counts[read.site];
        }
        return counts;
    }

private:
    struct Access {
        std::size_t group = 0;
        std::size_t item = 0;
        std::size_t position = 0;
        std::uint32_t site = 0;
        bool isLocal = false;
        std::uint64_t bytes = 0; ///< a bit for each byte of the memory
        int barriers = 0;
        int localBarriers = 0;
        int globalBarriers = 0;
        int subGroupBarriers = 0;
    };

    void addItem(const Item& events, Access access) {
        for (const TraceEvent& event : events) {
            ++access.position;
            if (event.site == Barrier) {
                ++access.barriers;
                access.localBarriers += (event.bytes & localFlag) != 0 ? 1 : 0;
                access.globalBarriers += (event.bytes & globalFlag) != 0 ? 1 : 0;
            } else if (event.site == SubGroupBarrier) {
                ++access.subGroupBarriers;
            } else {
                const Site& site = sites[event.site];
                access.site = event.site;
                access.isLocal = event.object() == Tile;
                access.bytes = 0;
                for (std::uint32_t byte = 0; byte < event.bytes; ++byte)
                    if ((site.laneMask >> (byte * site.lanes / event.bytes) & 1) != 0)
                        access.bytes |= std::uint64_t{1}
                                        << (placements[event.object()].offsetBytes + event.offset + byte);
                m_accesses.push_back(access);
            }
        }
    }

    static bool conflict(const Access& a, const Access& b) {
        const Site &x = sites[a.site], &y = sites[b.site];
        return a.isLocal == b.isLocal && (a.bytes & b.bytes) != 0 && (x.writes || y.writes) &&
               !(x.isAtomic && y.isAtomic) && !x.isCollective && !y.isCollective;
    }

    /// A sub-group has two items.
    static bool areOrdered(const Access& a, const Access& b) {
        if (a.group != b.group)
            return a.isLocal;
        return a.item == b.item ||
               (a.isLocal ? a.localBarriers != b.localBarriers : a.globalBarriers != b.globalBarriers) ||
               (a.item / 2 == b.item / 2 && a.subGroupBarriers != b.subGroupBarriers);
    }

    static bool mayPrecede(const Access& write, const Access& read) {
        if (write.item == read.item)
            return write.position < read.position;
        return write.barriers < read.barriers || (write.barriers == read.barriers && !sites[write.site].reads);
    }

    std::vector<Access> m_accesses;
};

/// Groups of four items, which all pass the same barriers and make a few random accesses between them.
std::vector<Group> randomGroups(std::uint32_t seed, bool withAtomics) {
    std::mt19937 engine(seed);
    const auto below = [&](std::size_t limit) { return static_cast<std::uint32_t>(engine() % limit); };
    const std::vector<std::uint32_t> kinds{Load, Load, Store, Update, StoreOne, StoreX, StoreYW, LoadStruct, AsyncCopy};
    std::vector<Group> groups(1 + below(3), Group(4));
    for (Group& group : groups) {
        for (std::uint32_t stretches = 1 + below(6); stretches > 0; --stretches) {
            const std::uint32_t flags = below(6); // 4 and 5 stand for a sub-group's barrier
            for (std::uint32_t item = 0; item < group.size(); ++item) {
                for (std::uint32_t accesses = below(4) / 2 * (1 + below(2)); accesses > 0; --accesses) {
                    const bool isAtomic = withAtomics && below(4) == 0;
                    const std::uint32_t site = isAtomic ? std::uint32_t{AtomicAdd} : kinds[below(kinds.size())];
                    // Atomics in global memory would leave accesses unjudged.
                    const std::uint32_t object = isAtomic ? std::uint32_t{Tile} : Tile + below(3);
                    const std::uint32_t offset = below(40);
                    group[item].push_back(at(site, object, offset, sites[site].lanes << below(3)));
                }
                group[item].push_back(flags < 4 ? barrier(flags) : subGroupBarrier(item / 2));
            }
        }
    }
    return groups;
}

} // namespace

class TraceTest : public QObject {
    Q_OBJECT

private slots:
    void aRaceNamesBothAccesses() {
        const RaceFindings found =
            racesIn({{{}, {}, {}}, {{at(Load, Tile, 8)}, {at(Load, Tile, 8)}, {at(Store, Tile, 8)}}});
        QCOMPARE(found.races.size(), 1U);
        const Race& race = found.races.front();
        QCOMPARE(std::tuple(race.access.site, race.access.group, race.access.item, race.access.offsetBytes),
                 std::tuple(+Load, 10UL, 0UL, 8UL));
        QCOMPARE(std::tuple(race.write.site, race.write.group, race.write.item), std::tuple(+Store, 10UL, 2UL));
        QCOMPARE(race.count, 2U);
        QVERIFY(!race.lacksFlag && !race.storesSameValue);
    }

    void aBarrierOrdersOnlyTheSpacesInItsFlags() {
        const auto handOver = [](std::uint32_t object, std::uint32_t flags) {
            return racesIn({{{at(Store, object, 0), barrier(flags)}, {barrier(flags), at(Load, object, 0)}}}).races;
        };
        QVERIFY(handOver(Tile, localFlag).empty());
        QVERIFY(handOver(Buffer, globalFlag).empty());
        QVERIFY(handOver(Tile, globalFlag).at(0).lacksFlag);
        QVERIFY(handOver(Buffer, localFlag).at(0).lacksFlag);
    }

    void nothingOrdersGroupsButEachHasItsOwnLocalMemory() {
        const TraceEvent both = barrier(localFlag | globalFlag);
        QCOMPARE(raceCount({{{at(Store, Buffer, 0), both}}, {{both, at(Load, Buffer, 0)}}}), 1U);
        QCOMPARE(raceCount({{{at(Store, Tile, 0)}}, {{at(Store, Tile, 0)}}}), 0U);
        QCOMPARE(unwrittenCount({{{at(Store, Tile, 0)}}, {{at(Load, Tile, 0)}}}), 1U);
    }

    void racesAreFoundByTheBytesBehindTheParameters() {
        QCOMPARE(raceCount({{{at(Store, Buffer, 8)}, {at(Load, Region, 3, 1)}}}), 1U);
        QCOMPARE(raceCount({{{at(Store, Buffer, 0)}, {at(Load, Region, 0)}}}), 0U);
        QCOMPARE(raceCount({{{at(StoreX, Buffer, 0, 16)}, {at(StoreYW, Buffer, 0, 16)}}}), 0U);
        QCOMPARE(raceCount({{{at(Load, Buffer, 8)}, {at(StoreYW, Buffer, 0, 16)}}}), 0U);
        QCOMPARE(raceCount({{{at(Load, Buffer, 12)}, {at(StoreYW, Buffer, 0, 16)}}}), 1U);
    }

    void atomicsRaceOnlyWithPlainAccessesThatAreNoGuess() {
        const Item guessAndSwap{at(Load, Buffer, 0), at(Swap, Buffer, 0)};
        QCOMPARE(raceCount({{{at(AtomicAdd, Buffer, 0)}, {at(Swap, Buffer, 0)}}}), 0U);
        QCOMPARE(raceCount({{guessAndSwap, guessAndSwap}, {guessAndSwap, {at(Load, Buffer, 0)}}}), 0U);
        QCOMPARE(raceCount({{{at(AtomicAdd, Buffer, 0)}, {at(Load, Buffer, 0)}}}), 1U);
        QCOMPARE(raceCount({{guessAndSwap, {at(Store, Buffer, 0)}}}), 2U);
    }

    void storesOfOneLiteralAreToldApart() {
        QVERIFY(racesIn({{{at(StoreOne, Buffer, 0)}, {at(StoreOne, Buffer, 0)}}}).races.at(0).storesSameValue);
        QVERIFY(!racesIn({{{at(StoreOne, Buffer, 0)}, {at(Store, Buffer, 0)}}}).races.at(0).storesSameValue);
    }

    void aSubGroupsBarrierOrdersOnlyThatSubGroup() {
        const auto withReaderIn = [](std::uint32_t subGroup) {
            return raceCount(
                {{{at(Store, Tile, 0), subGroupBarrier(0)}, {subGroupBarrier(subGroup), at(Load, Tile, 0)}}});
        };
        QCOMPARE(withReaderIn(0), 0U);
        QCOMPARE(withReaderIn(1), 1U);
    }

    void whatALockMayOrderIsLeftUnjudged() {
        const Item locked{at(Swap, Lock, 0), at(Update, Buffer, 0), fence, at(AtomicAdd, Lock, 0)};
        const RaceFindings found = racesIn({{locked, locked}, {locked, locked}});
        QVERIFY(found.races.empty());
        QCOMPARE(found.unjudged.at(Update), 4U);
        const Item withoutFence{at(Swap, Lock, 0), at(Update, Buffer, 0), at(AtomicAdd, Lock, 0)};
        QCOMPARE(raceCount({{withoutFence}, {withoutFence}}), 1U);
    }

    void theLastGroupMayReadWhatTheOthersPublished() {
        const auto publish = [](std::uint32_t offset) {
            return Item{at(Store, Buffer, offset), fence, at(AtomicAdd, Lock, 0), barrier(localFlag)};
        };
        const RaceFindings found =
            racesIn({{publish(0), {barrier(localFlag)}}, {publish(4), {barrier(localFlag), at(Load, Buffer, 0)}}});
        QVERIFY(found.races.empty());
        QCOMPARE(found.unjudged.at(Load), 1U);
        QCOMPARE(
            raceCount({{publish(0), {barrier(localFlag)}}, {publish(4), {at(Load, Buffer, 0), barrier(localFlag)}}}),
            1U);
    }

    void anUpdateReadsFirst() {
        QCOMPARE(unwrittenCount({{{at(AtomicAdd, Tile, 0)}, {at(AtomicAdd, Tile, 0)}}}), 1U);
        QCOMPARE(unwrittenCount({{{at(Store, Tile, 0), at(Update, Tile, 0)}}}), 0U);
        QCOMPARE(unwrittenCount({{{at(Load, Tile, 0), at(Store, Tile, 0)}}}), 1U);
    }

    void aStructNeedsOnlyOneWrittenByte() {
        QCOMPARE(unwrittenCount({{{at(Store, Tile, 0, 1), at(LoadStruct, Tile, 0, 8)}}}), 0U);
        QCOMPARE(unwrittenCount({{{at(Store, Tile, 8, 1), at(LoadStruct, Tile, 0, 8)}}}), 1U);
        QCOMPARE(unwrittenCount({{{at(Store, Tile, 0, 1), at(Load, Tile, 0, 8)}}}), 1U);
    }

    void anAsyncCopyWritesForTheWholeGroup() {
        const std::vector<Group> groups{{{at(AsyncCopy, Tile, 0, 64), at(Load, Tile, 0)}, {at(Load, Tile, 60)}}};
        QCOMPARE(unwrittenCount(groups), 0U);
        QCOMPARE(raceCount(groups), 0U);
    }

    void aWriteThatWasCutOffRaisesNoAlarm() {
        const Recorded cut({{{at(Store, Tile, 8), at(Store, Tile, 4), at(Store, Tile, 0), barrier(localFlag)},
                             {barrier(localFlag), at(Load, Tile, 0)}}},
                           2);
        QCOMPARE(cut.trace.cutItems(), 1U);
        QCOMPARE(cut.trace.longestItem(), 4U);
        QVERIFY(findUnwrittenReads(cut.trace).empty());
        QVERIFY(findRaces(cut.trace).races.empty());
    }

    void agreesWithANaiveChecker() {
        QVERIFY(rc::check([](std::uint32_t firstSeed, bool withAtomics) {
            for (std::uint32_t i = 0; i < 10; ++i) {
                const std::vector<Group> groups = randomGroups(firstSeed * 10 + i, withAtomics);
                const Recorded recorded(groups);
                const NaiveChecker naive(groups);
                std::set<std::pair<std::uint32_t, std::uint32_t>> racing;
                for (const Race& race : findRaces(recorded.trace).races)
                    racing.insert(std::minmax(race.access.site, race.write.site));
                RC_ASSERT(racing == naive.racingSites());
                std::map<std::uint32_t, std::uint64_t> unwritten;
                for (const UnwrittenRead& read : findUnwrittenReads(recorded.trace))
                    unwritten[read.first.site] += read.count;
                RC_ASSERT(unwritten == naive.unwrittenReadsBySite());
            }
        }));
    }

    void oneRaceIsFoundAmongManyScatteredAccesses() {
        // Each item stores to addresses of its own, which lie far apart and in no order.
        const auto addressOf = [](std::uint32_t index) { return index * 2654435761U << 2; };
        std::vector<Group> groups(3, Group(64));
        std::uint32_t index = 0;
        for (Group& group : groups)
            for (Item& item : group)
                for (int i = 0; i < 10; ++i, ++index)
                    item.push_back(at(Store, i % 2 == 0 ? Buffer : Lock, addressOf(index)));
        QCOMPARE(raceCount(groups), 0U);
        groups[2][5].push_back(at(Load, Buffer, addressOf(70) + 3, 1));
        const std::vector<Race> races = racesIn(groups).races;
        QCOMPARE(races.size(), 1U);
        QCOMPARE(std::tuple(races[0].access.item, races[0].write.group, races[0].write.item),
                 std::tuple(5UL, 0UL, 7UL));
    }

    void everyGroupIsTracedWhileItFits() {
        const TraceExtent extent = extentWithin(6400, {{10, 1, 1}, 64}, 9);
        QCOMPARE(extent.groups.size(), 10U);
        QCOMPARE(extent.eventsPerItem, 9U);
    }

    void aSampleHasBothEndsAndNeighbours() {
        const TraceExtent extent = extentWithin(6400, {{100, 50, 1}, 64}, 9);
        QCOMPARE(extent.groups.size(), 10U);
        for (const std::uint64_t group : {0U, 1U, 100U, 4999U})
            QVERIFY(std::ranges::binary_search(extent.groups, group));
    }

    void anEndlessItemGetsOnlyItsShare() {
        const TraceExtent extent = extentWithin(6400, {{100, 1, 1}, 64}, 1'000'000'000);
        QCOMPARE(extent.groups, (std::vector<std::uint64_t>{0, 99}));
        QCOMPARE(extent.eventsPerItem, 49U);
    }

    void aLongLoopIsTracedAtBothEnds() {
        QCOMPARE(passesToTrace(200, 1000).size(), 200U);
        const std::vector<std::uint64_t> passes = passesToTrace(200, eventsPerLoop);
        QCOMPARE(std::tuple(passes.size(), passes.front(), passes[1], passes.back()), std::tuple(8UL, 0UL, 1UL, 199UL));
    }
};

QTEST_GUILESS_MAIN(TraceTest)
#include "trace_test.moc"
