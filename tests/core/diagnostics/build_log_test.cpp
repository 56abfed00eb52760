#include "core/base/format.h"
#include "core/base/text.h"
#include "core/diagnostics/build_log.h"
#include "core/diagnostics/opencl_errors.h"
#include "tests/core/generators.h"
#include "tests/core/support.h"

using namespace clwb;
using namespace clwb::test;

namespace {

const std::filesystem::path logs = sourceFolder / "tests/data/build-logs";

std::vector<Diagnostic> parsed(const std::string& name, bool failed) {
    return parseBuildLog(readFile(logs / (name + ".txt")), failed);
}

} // namespace

class BuildLogTest : public QObject {
    Q_OBJECT

private slots:
    void registersAndSpillsAreThoseOfTheKernel() {
        const char* log = "ptxas info    : Compiling entry function 'add2' for 'sm_90'\n"
                          "ptxas info    : Function properties for add2\n"
                          "ptxas         .     8 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads\n"
                          "ptxas info    : Used 255 registers, used 1 barriers, 2048 bytes smem\n"
                          "ptxas info    : Function properties for add\n"
                          "ptxas info    : Used 10 registers\n";
        COMPARE_TEXT(joined(registerUseIn(log, "add2")), "255 registers, 4 bytes spill stores, 12 bytes spill loads");
        COMPARE_TEXT(joined(registerUseIn(log, "add")), "10 registers");
    }

    void readsADriversLog_data() {
        const std::string pocl = "/home/user/.cache/pocl/kcache/tempfile_";
        const std::map<std::string, std::string> poclNames{{"crlf-utf8", "52By8x"},
                                                           {"in-macro", "NVNFT1"},
                                                           {"two-errors", "pBKQUq"},
                                                           {"undeclared", "scDa1m"},
                                                           {"warning", "ZjTULi"}};
        // @ stands for the driver's name of the main source. A log with no entry here fails the test.
        const std::map<std::string, std::string> places{{"bom", ""},
                                                        {"crlf-utf8", "error @:3:28"},
                                                        {"nvidia/crlf-utf8", "error @:3:28, error @:3:26"},
                                                        {"in-header", "error ./helper.h:3:16"},
                                                        {"in-macro", "error @:5:5"},
                                                        {"nvidia/in-macro", "error @:5:5, error @:5:5"},
                                                        {"oclgrind/in-macro", "error @:5:5, error @:5:5"},
                                                        {"link", "error "},
                                                        {"oclgrind/link", ""},
                                                        {"two-errors", "error @:3:32, error @:5:13"},
                                                        {"undeclared", "error @:4:19"},
                                                        {"warning", "warning @:3:14"},
                                                        {"rusticl/warning", ""}};
        table();
        for (const auto& entry : std::filesystem::recursive_directory_iterator(logs)) {
            if (entry.path().extension() != ".txt")
                continue;
            const std::string driver = entry.path().parent_path().filename(), stem = entry.path().stem(),
                              name = driver + "/" + stem;
            const std::string file = driver == "nvidia"                             ? "<kernel>"
                                     : driver == "pocl" && poclNames.contains(stem) ? pocl + poclNames.at(stem) + ".cl"
                                                                                    : "input.cl";
            addRow({name, QString::fromStdString(places.at(places.contains(name) ? name : stem))
                              .replace("@", file.c_str())
                              .toStdString()});
        }
    }
    void readsADriversLog() {
        std::vector<std::string> places;
        for (const Diagnostic& diagnostic : parsed(cell(0), cell(1).starts_with("error")))
            places.push_back(nameOf(diagnostic.severity) + " " + diagnostic.place());
        COMPARE_TEXT(joined(places), cell(1));
    }

    void keepsTheMessage_data() {
        table({{"pocl/in-macro", "use of undeclared identifier 'missing'"},
               {"nvidia/two-errors", "expected ';' at end of declaration", "get_global_id(0)"},
               {"rusticl/in-macro", "'missing'", "note: expanded from macro 'AT'"},
               {"pocl/link", "Cannot find symbol absent"},
               {"nvidia/link", "Unresolved extern function 'absent'"},
               {"rusticl/link", "reference to \"absent\""},
               {"pocl/bom", "does not say why"}});
    }
    void keepsTheMessage() {
        const Diagnostic first = parsed(cell(0), true).at(0);
        VERIFY_CONTAINS(first.message, cell(1));
        VERIFY_CONTAINS(first.detail, cell(2));
    }

    void placesTheMessagesOfAmdsOlderCompiler() {
        const auto found = parseBuildLog(R"("/tmp/OCL 1.cl", line 3: warning: variable "unused" was declared but never
          referenced
          int unused;
              ^

"/tmp/OCL 1.cl", line 14: error: identifier "missing" is undefined
          c[0] = missing;
                 ^

"./helper.h", line 1: catastrophic error:
          cannot open source file "gone.h"

2 errors detected in the compilation of "/tmp/OCL 1.cl".
Frontend phase failed compilation.
)",
                                         true);
        std::vector<std::string> texts;
        for (const Diagnostic& diagnostic : found)
            texts.push_back(nameOf(diagnostic.severity) + " " + diagnostic.place() + " " + diagnostic.message);
        COMPARE_TEXT(joined(texts, "\n"),
                     "warning /tmp/OCL 1.cl:3 variable \"unused\" was declared but never referenced\n"
                     "error /tmp/OCL 1.cl:14 identifier \"missing\" is undefined\n"
                     "error ./helper.h:1 cannot open source file \"gone.h\"");
        VERIFY_CONTAINS(found.at(1).detail, "c[0] = missing;");
    }

    void doesNotReadAnExcerptAsAMessage() {
        QCOMPARE(parseBuildLog("k.cl:1:1: warning: odd\r\nerror: x = 1;\r\n^\r\n", false).size(), 1U);
    }

    void findsAnyPlaceInBothForms() {
        QVERIFY(rc::check([](bool severityFirst) {
            const auto file = *rc::gen::element<std::string>("<kernel>", "C:\\My Files\\k.cl", "/tmp/向量 1.cl");
            const int line = *rc::gen::inRange(1, 1000000), column = *rc::gen::inRange(1, 1000);
            const auto message = *rc::gen::element<std::string>("bad", "expected ':' here: 1:2: warning: no");
            const std::string place = file + ":" + std::to_string(line) + ":" + std::to_string(column);
            const auto found =
                parseBuildLog((severityFirst ? "error: " + place + ": " : place + ": error: ") + message, true);
            RC_ASSERT(found.size() == 1U);
            RC_ASSERT(found[0].place() == place && found[0].message == message);
        }));
    }

    void givesAnErrorForAnyFailedBuild() {
        QVERIFY(rc::check([] {
            const auto parts = *rc::gen::container<std::vector<std::string>>(
                rc::gen::element<std::string>("error:", "warning: ", "note: ", ": ", ":1", ":99999999999", "\n", "\r",
                                              "^", " ", "k.cl", "\xff", "\"", "\", line 1", "          "));
            const auto found = parseBuildLog(joined(parts, ""), true);
            RC_ASSERT(std::ranges::count(found, Severity::Error, &Diagnostic::severity) > 0);
        }));
    }

    void explainsAnErrorCode() {
        VERIFY_CONTAINS(explainOpenClError("clCreateBuffer", "a", -61),
                        "clCreateBuffer for a failed with CL_INVALID_BUFFER_SIZE (-61): the size");
        COMPARE_TEXT(openClErrorName(-9999), "error -9999");
    }

    void findsEveryMessageOfABuildLog() {
        QVERIFY(rc::check([](bool isPocl) {
            std::vector<Diagnostic> wanted(below(6));
            std::string log;
            for (Diagnostic& message : wanted) {
                message = {.severity = below(2) == 0 ? Severity::Error : Severity::Warning,
                           .code = Code::CompilerMessage,
                           .message = *rc::gen::elementOf(Words{"expected ';'", "a: error: b"}),
                           .file = *rc::gen::elementOf(Words{"k.cl", "/my kernels/a:b.h", "<source>"}),
                           .line = 1 + static_cast<int>(below(9999)),
                           .column = 1 + static_cast<int>(below(200)),
                           .detail = *rc::gen::elementOf(Words{"", "error: goto error;\n^~~~"})};
                const std::string place = formatted("{}:{}:{}", message.file, message.line, message.column);
                const std::string severity = nameOf(message.severity);
                log += formatted("{}: {}: {}\n{}\n", isPocl ? severity : place, isPocl ? place : severity,
                                 message.message, message.detail);
            }
            RC_ASSERT(parseBuildLog(log, false) == wanted);
        }));
    }
};

QTEST_GUILESS_MAIN(BuildLogTest)
#include "build_log_test.moc"
