#include "core/capture/build_options.h"
#include "core/capture/listing_file.h"
#include "core/capture/machine_paths.h"
#include "core/capture/source_changes.h"
#include "core/platform/files.h"
#include "tests/core/generators.h"

#include <QTest>

using namespace clwb;
using namespace clwb::capturing;
using namespace clwb::test;

namespace {

LogEntry anyCommand(EntryKind kind) {
    LogEntry entry{
        .state = EntryState::Unfinished, .kind = kind, .calledNs = static_cast<std::int64_t>(below(1ULL << 50))};
    if (below(2) == 0) {
        entry.state = EntryState::Finished;
        entry.startNs = entry.calledNs + 5;
        entry.durationNs = static_cast<std::int64_t>(below(1 << 30));
    }
    return entry;
}

Listing anyListing() {
    const std::vector<std::string> pieces{"a", "\"", "\\", "\n", "测", "}", "{}", " "};
    Listing listing;
    listing.command = {anyTextOf(pieces)};
    listing.end = ProcessEnd{static_cast<int>(below(256)), 0};
    listing.queues = {{"platform", anyTextOf(pieces), 7, true}};
    listing.builds = {{"clBuildProgram", anyTextOf(pieces), -11, anyTextOf(pieces)}};
    for (std::uint32_t number = 0, count = static_cast<std::uint32_t>(below(6)); number < count; ++number) {
        LogEntry& launch = listing.launches.emplace_back(anyCommand(EntryKind::Launch));
        launch.launch = number;
        launch.name = listing.indexOfName(anyTextOf(pieces));
        launch.dimensions = static_cast<std::uint8_t>(1 + below(3));
        std::fill_n(launch.global.begin(), launch.dimensions, below(1ULL << 60));
        std::fill_n(launch.local.begin(), launch.dimensions, below(2) * 64);
        if (below(2) == 0)
            listing.chosen[number] = {"0-k/experiment.json", "", ReplayOutcome::Varies, {anyTextOf(pieces)}};
        listing.transfers.emplace_back(anyCommand(EntryKind::Map)).bytes = below(1ULL << 40);
    }
    listing.failedCalls = {{.state = EntryState::Refused,
                            .kind = EntryKind::FailedCall,
                            .error = -5,
                            .name = listing.indexOfName("clFinish")}};
    return listing;
}

std::string refusalOfListing(const std::string& text) {
    try {
        parseCaptureListing(text);
        return {};
    } catch (const std::exception& error) {
        return error.what();
    }
}

} // namespace

class CaptureTextsTest : public QObject {
    Q_OBJECT

private slots:
    void optionsAreSortedByWhereAnExperimentTakesThem() {
        const BuildOptions wanted{{"/a b", "c"},
                                  {{"N", "2"}},
                                  {{"T", "unsigned int"}, {"F(x)", "x + 1"}},
                                  {"-DOCTAL=010", "-Dcl_khr_fp64=1", "-DFLAG", "-UGONE", "-cl-std=CL1.2"}};
        QVERIFY(parseBuildOptions("-I \"/a b\" -Ic -DN=1 -D N=2 -DT=\"unsigned int\"\n-D 'F(x)=x + 1' -DOCTAL=010 "
                                  "-Dcl_khr_fp64=1 -D FLAG -DGONE=1 -U GONE -cl-std=CL1.2 -D") == wanted);
    }

    void noMacroIsDefinedTwiceOrOverSeveralLines() {
        QVERIFY(rc::check([] {
            const BuildOptions options =
                parseBuildOptions(anyTextOf({" -D", " -U", " -I", " ", "\n", "A", "B", "=", "1", "\"", "'", "\\"}));
            std::set<std::string> names;
            for (const auto* macros : {&options.numbers, &options.quotedMacros})
                for (const auto& [name, value] : *macros) {
                    RC_ASSERT(names.insert(name).second);
                    RC_ASSERT((name + value).find('\n') == std::string::npos);
                }
            for (const std::string& word : options.words)
                if (word.starts_with("-D"))
                    RC_ASSERT(names.insert(word.substr(2, word.find('=') - 2)).second);
        }));
    }

    void pathsLoseTheirFoldersAndCodeStays() {
        QCOMPARE(withoutFolders(
                     "-I/usr/include/x/ -DP=/usr/a.h \"/usr/my files/k.cl\" /usr/k.cl:3: a/usr/b /no-such/c /usr"),
                 "-Ix/ -DP=a.h \"k.cl\" k.cl:3: a/usr/b /no-such/c /usr");
        QCOMPARE(sourceWithoutFolders("#line 1 \"/usr/src/k.cl\"\r\nx = a /usr/b; // from /usr/src/gen.py\n"),
                 "#line 1 \"k.cl\"\r\nx = a /usr/b; // from gen.py\n");
    }

    void aSourceKeepsItsLinesAndAllThatIsNoPath() {
        QVERIFY(rc::check([] {
            const std::string text = anyTextOf({"/", "//", "/*", "usr", "x", "#", " ", "\"", "\n", "\r\n", "-I"});
            const std::string cut = sourceWithoutFolders(text);
            RC_ASSERT(splitLines(cut).size() == splitLines(text).size());
            RC_ASSERT(cut == text || text.find("/usr/") != std::string::npos);
        }));
    }

    void aListingReadsBackAsItWasWritten() {
        QVERIFY(rc::check([] {
            const Listing listing = anyListing(), read = parseCaptureListing(listingText(listing));
            RC_ASSERT(bool(read.launches == listing.launches && read.transfers == listing.transfers &&
                           read.failedCalls == listing.failedCalls));
            RC_ASSERT(
                bool(read.chosen == listing.chosen && read.queues == listing.queues && read.builds == listing.builds));
            RC_ASSERT(read.names == listing.names && read.command == listing.command);
            RC_ASSERT(read.end.value().exitCode == listing.end.value().exitCode);
        }));
    }

    void aStoredListingOfFormat1OpensWhole() {
        const std::filesystem::path folder = CLWB_SOURCE_DIR "/tests/data/stored/capture-1";
        const Listing listing = loadListing(folder);
        QCOMPARE(countsText(listing), "2 launches of 1 kernel, 1 transfer and 1 failed call; 1 launch is kept");
        QCOMPARE(listing.chosen.at(0), (ChosenLaunch{"0-scale/experiment.json", "", ReplayOutcome::Same}));
        QCOMPARE(listing.launches.at(1).durationNs, 18848);
        QCOMPARE(listing.builds.at(0).error, -11);
        QCOMPARE(listing.queues.at(0).platform, "Portable Computing Language");
        QCOMPARE(listing.command, (Words{"python3", "app.py"}));
    }

    void aDamagedListingIsRefusedOrHasValidIndices() {
        QVERIFY(rc::check([] {
            std::string text = listingText(anyListing());
            text.replace(below(text.size()), below(3),
                         std::vector<std::string>{"", "9", "-1", "\"", "[", "null"}[below(6)]);
            if (!refusalOfListing(text).empty())
                return;
            const Listing read = parseCaptureListing(text);
            for (const LogEntry& launch : read.launches)
                RC_ASSERT(launch.name < read.names.size() && launch.queue < read.queues.size());
        }));
    }

    void aListingIsRefusedWithItsCause() {
        const std::string start =
            R"({"format": 1, "queues": [{}], "launches": [{"number": 0, "kernel": "k", "global": [1], )";
        QCOMPARE(refusalOfListing("\xEF\xBB\xBF" + start + "\"queue\": 0}]}\r\n"), "");
        QCOMPARE(refusalOfListing(start + R"("experiment": "../e.json"}]})"),
                 "an experiment lies outside the capture's folder");
        for (const char* member : {"\"called_ns\": 1e27", "\"queue\": 4294967296", "\"local\": [-1]", "\"error\": 0.5"})
            QCOMPARE(refusalOfListing(start + member + "}]}"), "a value is not a whole number of the expected size");
        QCOMPARE(refusalOfListing(start + R"("queue": 1}]})"), "a command names a queue that is not listed");
        QCOMPARE(refusalOfListing(R"({"format": 2, "launches": [{}]})"),
                 "it has format '2', and this version reads format 1");
        QCOMPARE(refusalOfListing(R"({"format": 1, "source": "k.cl"})"), "it is not the listing of a capture");
        QCOMPARE(refusalOfListing(std::string(100'000, '[')), "it is nested too deeply");
    }

    void anEditOfALongSourceIsAPatch() {
        const TemporaryFolder folder;
        std::string source;
        for (int line = 1; line <= 30'000; ++line)
            source += std::to_string(line) + "\n";
        std::filesystem::create_directory(folder.path() / "captured");
        writeScratchFile(folder.path() / "captured/kernel.cl", source);
        const FileReader read = [&](const std::filesystem::path&) { return source; };
        QCOMPARE(changesSinceCapture(folder.path(), read), "");
        source.replace(source.find("\n500\n") + 1, 3, "new");
        QCOMPARE(changesSinceCapture(folder.path(), read),
                 "--- kernel.cl\n+++ kernel.cl\n@@ -497,7 +497,7 @@\n 497\n 498\n 499\n-500\n+new\n 501\n 502\n 503\n");
    }
};

QTEST_GUILESS_MAIN(CaptureTextsTest)
#include "capture_texts_test.moc"
