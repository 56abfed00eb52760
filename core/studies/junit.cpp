#include "core/studies/junit.h"

#include "core/base/format.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>

#include <map>

namespace clwb {
namespace {

/// XML can hold neither bytes that are not UTF-8 nor most control characters.
std::string escaped(const std::string& bytes) {
    std::string text;
    for (const std::string valid = Json::parse(jsonText(bytes)); const char c : valid)
        text += std::string_view("<>&\"\n\t").find(c) != std::string_view::npos
                    ? formatted("&#{};", int{c})
                    : std::string(1, c >= 0 && c < ' ' ? '?' : c);
    for (const std::string_view noCharacter : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
        for (auto at = text.find(noCharacter); at != text.npos; at = text.find(noCharacter, at))
            text.replace(at, noCharacter.size(), "?");
    return text;
}

} // namespace

std::string junitOf(const RunList& list) {
    std::string cases;
    std::map<std::string, int> counts;
    double seconds = 0;
    for (const LabelledRun& run : list.runs) {
        const Report& report = run.report;
        const std::string element = report.status == Status::Unverified ? "skipped"
                                    : exitCodeOf(report.status) == 1    ? "failure"
                                                                        : "error";
        std::string details;
        for (const Diagnostic& diagnostic : report.diagnostics)
            details += formatted("{}: {}: {}\n", diagnostic.place(), nameOf(diagnostic.severity), diagnostic.message);
        cases += formatted("    <testcase classname=\"clwb\" name=\"{}\" time=\"{:.3f}\">\n", escaped(run.label),
                           run.seconds);
        if (report.status != Status::Passed) {
            ++counts[element];
            cases += formatted("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n", element, nameOf(report.status),
                               escaped(verdictOf(report).detail), escaped(details));
        }
        if (!report.output.empty())
            cases += formatted("      <system-out>{}</system-out>\n", escaped(report.output));
        cases += "    </testcase>\n";
        seconds += run.seconds;
    }
    return formatted("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"clwb\" "
                     "tests=\"{}\" failures=\"{}\" "
                     "errors=\"{}\" skipped=\"{}\" time=\"{:.3f}\">\n{}  </testsuite>\n</testsuites>\n",
                     list.runs.size(), counts["failure"], counts["error"], counts["skipped"], seconds, cases);
}

} // namespace clwb
