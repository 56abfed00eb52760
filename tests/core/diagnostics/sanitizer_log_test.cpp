#include "core/base/format.h"
#include "core/diagnostics/sanitizer_log.h"
#include "tests/core/generators.h"
#include "tests/core/support.h"

#include <map>
#include <tuple>

using namespace clwb;
using namespace clwb::test;

namespace {

std::string siteText(const std::string& label, std::size_t item, int line, const std::string& excerpt) {
    return formatted("\t{} Global({},0,0) Local(0,0,0) Group(0,0,0)\n\t  store i32 0, i32* %p\n"
                     "\tAt line {} (column 7) of input.cl:\n\t  {}\n\t\n",
                     label, item, line, excerpt);
}

std::string accessReport(const std::string& verb, const std::string& kernel, std::size_t item, int line,
                         const std::string& excerpt = "c[i] = a[i];") {
    return formatted("\nInvalid {} of size 4 at global memory address 0x{:x}\n\tKernel: {}\n", verb,
                     (std::uint64_t{3} << 48) + 4 * item, kernel) +
           siteText("Entity:", item, line, excerpt);
}

} // namespace

class SanitizerLogTest : public QObject {
    Q_OBJECT

private slots:
    void foldsLikeSanitizerReports() {
        QVERIFY(rc::check([] {
            using Kind = std::tuple<std::string, std::string, int>; // the kernel, the headline's start, the line
            std::map<Kind, std::vector<std::uint64_t>> items;
            std::string log;
            for (std::size_t reports = below(40); reports > 0; --reports) {
                const std::string kernel = *rc::gen::elementOf(Words{"add", "by_address"});
                const std::string verb = *rc::gen::elementOf(Words{"read", "write"});
                const int line = 9 + static_cast<int>(below(2));
                const std::size_t item = below(2000);
                items[{kernel, "Invalid " + verb, line}].push_back(item);
                log += accessReport(verb, kernel, item, line);
            }
            const SanitizerLog parsed = parseSanitizerLog(log);
            RC_ASSERT(!parsed.wasCut && parsed.findings.size() == items.size());
            for (const SanitizerFinding& finding : parsed.findings) {
                RC_ASSERT(finding.code == Code::InvalidAccess && finding.sites.size() == 1);
                const std::string start = finding.headline.substr(0, finding.headline.find(" of "));
                const std::vector<std::uint64_t> like = items.at({finding.kernel, start, finding.sites[0].line});
                RC_ASSERT(finding.count == like.size());
                RC_ASSERT(finding.sites[0].item == formatted("({}, 0, 0)", std::ranges::min(like)));
            }
        }));
    }

    void foldsARaceWhicheverSideComesFirst() {
        QVERIFY(rc::check([] {
            const std::size_t reports = 1 + below(20);
            std::string log;
            for (std::size_t i = 0; i < reports; ++i) {
                const int line = *rc::gen::element(4, 6);
                log += formatted("\nRead-write data race at local memory address 0x{:x}\n\tKernel: sum\n\t\n",
                                 (std::uint64_t{1} << 48) + below(1024)) +
                       siteText("First entity: ", i, line, "x") + siteText("Second entity:", i + 1, 10 - line, "y");
            }
            const std::vector<SanitizerFinding> findings = parseSanitizerLog(log).findings;
            RC_ASSERT(findings.size() == std::size_t{1});
            const SanitizerFinding& race = findings[0];
            RC_ASSERT(race.code == Code::DataRace && race.space == "local" && race.count == reports);
            RC_ASSERT(race.sites.size() == 2 && race.sites[0].line * race.sites[1].line == 4 * 6);
        }));
    }

    void readsTheSiteOfASanitizerReport_data() {
        table({{"plain", "4", "c[i] = 0;", "4"},
               {"a negative line", "-4", "c[i] = 0;", "0"},
               {"an excerpt that looks like a work-item", "4", "c[i] = i ? identity: 0;", "4"}});
    }
    void readsTheSiteOfASanitizerReport() {
        const SanitizerLog log = parseSanitizerLog(accessReport("write", "add", 2, std::stoi(cell(1)), cell(2)));
        const std::vector<SanitizerSite>& sites = log.findings.at(0).sites;
        QCOMPARE(sites.size(), std::size_t{1});
        QCOMPARE(sites[0].line, std::stoi(cell(3)));
        COMPARE_TEXT(sites[0].excerpt, sites[0].line > 0 ? cell(2) : "");
    }

    void callsOnlyABlankSanitizerLogClean() {
        QVERIFY(rc::check([] {
            const std::string text = anyTextOf({"\n", "\r", "\t", " ", "Kernel:", "Entity:", "At line ", "7", "FATAL",
                                                "[output cut", "suppressing further errors", anyBytes(2)});
            const SanitizerLog log = parseSanitizerLog(text);
            RC_ASSERT((log.findings.empty() && !log.wasCut) == trimmed(text).empty());
        }));
    }
};

QTEST_GUILESS_MAIN(SanitizerLogTest)
#include "sanitizer_log_test.moc"
