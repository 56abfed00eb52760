#include "core/studies/junit.h"

#include "core/base/format.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace clwb {
namespace {

/// XML cannot hold invalid UTF-8, most control characters, U+FFFE or U+FFFF, even escaped, and pugixml passes them on.
std::string withXmlCharactersOnly(const std::string& bytes) {
    std::string text = Json::parse(jsonText(bytes)); // which replaces invalid UTF-8 with U+FFFD
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
    for (const std::string_view noCharacter : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
        for (auto at = text.find(noCharacter); at != text.npos; at = text.find(noCharacter, at))
            text.replace(at, noCharacter.size(), "?");
    return text;
}

void addAttribute(pugi::xml_node node, const char* name, const std::string& value) {
    node.append_attribute(name) = withXmlCharactersOnly(value).c_str();
}

/// The element by which JUnit marks a case with this status. Empty for one that passed.
std::string problemElementOf(Status status, bool strict) {
    if (status == Status::Passed)
        return {};
    if (status == Status::Unverified)
        return strict ? "failure" : "skipped";
    return exitCodeOf(status) == 1 ? "failure" : "error";
}

void addTestCase(pugi::xml_node suite, const LabelledRun& run, bool strict) {
    const Report& report = run.report;
    pugi::xml_node testCase = suite.append_child("testcase");
    addAttribute(testCase, "classname", "clwb");
    addAttribute(testCase, "name", run.label);
    addAttribute(testCase, "time", formatted("{:.3f}", run.seconds));
    if (const std::string element = problemElementOf(report.status, strict); !element.empty()) {
        std::string details;
        for (const Diagnostic& diagnostic : report.diagnostics)
            details += formatted("{}: {}: {}\n", diagnostic.place(), nameOf(diagnostic.severity), diagnostic.message);
        const pugi::xml_node problem = testCase.append_child(element.c_str());
        addAttribute(problem, "type", nameOf(report.status));
        addAttribute(problem, "message", verdictOf(report).detail);
        problem.text() = withXmlCharactersOnly(details).c_str();
    }
    if (!report.output.empty())
        testCase.append_child("system-out").text() = withXmlCharactersOnly(report.output).c_str();
}

} // namespace

std::string junitOf(const RunList& list, bool strict) {
    pugi::xml_document document;
    const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    addAttribute(declaration, "version", "1.0");
    addAttribute(declaration, "encoding", "UTF-8");
    pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
    const auto casesWith = [&](std::string_view element) {
        return std::ranges::count_if(
            list.runs, [&](const LabelledRun& run) { return problemElementOf(run.report.status, strict) == element; });
    };
    double seconds = 0;
    for (const LabelledRun& run : list.runs) {
        addTestCase(suite, run, strict);
        seconds += run.seconds;
    }
    addAttribute(suite, "name", "clwb");
    suite.append_attribute("tests") = list.runs.size();
    suite.append_attribute("failures") = casesWith("failure");
    suite.append_attribute("errors") = casesWith("error");
    suite.append_attribute("skipped") = casesWith("skipped");
    addAttribute(suite, "time", formatted("{:.3f}", seconds));
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

} // namespace clwb
