#include "core/report/diagnostic.h"
#include "ui/model/capture_request.h"
#include "ui/model/indexed_listing.h"

#include <QTest>
#include <rapidcheck.h>

using namespace clwb;
using namespace clwb::ui;

class CaptureModelTest : public QObject {
    Q_OBJECT

private slots:
    void argumentsAreSplitAsByAShell() {
        QCOMPARE(splitArguments(" a  'b c'\"d\" \"\" e\\ f \"\\\"\\n\" '\\' $X 捕获 "),
                 QStringList({"a", "b cd", "", "e f", "\"\\n", "\\", "$X", "捕获"}));
        QVERIFY_THROWS_EXCEPTION(Failure, splitArguments("a \"b"));
    }

    void joinedArgumentsSplitIntoTheSameWords() {
        QVERIFY(rc::check([] {
            const auto word = rc::gen::container<std::string>(rc::gen::elementOf(std::string("a-= \t\n'\"\\$*")));
            QStringList words;
            for (const std::string& text : *rc::gen::container<std::vector<std::string>>(word))
                words.append(QString::fromStdString(text));
            RC_ASSERT(bool(splitArguments(joinArguments(words)) == words));
        }));
    }

    void everyLaunchIsOnOneTrackThatCanBeSearched() {
        QVERIFY(rc::check([] {
            capturing::Listing listing;
            listing.queues = {{}, {.outOfOrder = true}, {}};
            for (std::uint32_t number = 0, count = *rc::gen::inRange(0U, 60U); number < count; ++number)
                listing.launches.push_back({.launch = number,
                                            .name = listing.indexOfName(*rc::gen::element<std::string>("a", "b")),
                                            .queue = *rc::gen::inRange(0U, 2U),
                                            .startNs = *rc::gen::inRange(0, 1000),
                                            .durationNs = *rc::gen::inRange(-1, 200)});
            std::vector<int> seen(listing.launches.size());
            for (const IndexedListing indexed(listing); const QueueLane& lane : indexed.lanes)
                for (const TimeTrack& track : lane.tracks) {
                    RC_ASSERT(std::ranges::is_sorted(track.bars, {}, &TimeBar::startNs));
                    RC_ASSERT(std::ranges::is_sorted(track.bars, {}, &TimeBar::endNs));
                    for (const TimeBar& bar : track.bars)
                        seen[bar.index] += listing.launches[bar.index].queue == lane.queue ? 1 : 2;
                }
            RC_ASSERT(std::ranges::count(seen, 1) == std::ssize(seen));
        }));
    }
};

QTEST_GUILESS_MAIN(CaptureModelTest)
#include "capture_model_test.moc"
