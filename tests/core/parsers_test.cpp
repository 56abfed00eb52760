#include "core/base/format.h"
#include "core/base/text.h"
#include "core/data/npy.h"
#include "core/diagnostics/build_log.h"
#include "core/diagnostics/sanitizer_log.h"
#include "core/host/chunks.h"
#include "core/host/comparison.h"
#include "core/protocol/framing.h"
#include "core/source/c_text.h"
#include "core/source/macro_table.h"
#include "core/source/wrapped_source.h"
#include "tests/core/support.h"

#include <QElapsedTimer>
#include <QTest>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

using namespace clwb;
using namespace clwb::test;

namespace {

using Shape = std::vector<std::uint64_t>;
using Words = std::vector<std::string>;

/// From 0 up to but without `end`, over the whole range from the first case on.
std::size_t below(std::size_t end) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, end));
}

std::string anyBytes(std::size_t count) {
    return *rc::gen::container<std::string>(count, rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<char>()));
}

std::string anyTextOf(const Words& pieces) {
    return joined(*rc::gen::container<Words>(rc::gen::elementOf(pieces)), "");
}

std::string repeated(const std::string& text, std::size_t times) {
    return joined(Words(times, text), "");
}

Shape anyShape() {
    Shape shape(below(4));
    std::ranges::generate(shape, [] { return below(5); });
    return shape;
}

std::size_t productOf(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::string littleEndian(std::size_t value, std::size_t bytes) {
    std::string text;
    for (; text.size() < bytes; value /= 256)
        text += static_cast<char>(value % 256);
    return text;
}

std::string npyFile(std::size_t version, const std::string& descr, bool isFortran, const Shape& shape,
                    const std::string& values) {
    std::string sizes;
    for (const std::uint64_t size : shape)
        sizes += std::to_string(size) + ", ";
    const std::string header = formatted("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", descr,
                                         isFortran ? "True" : "False", sizes);
    return "\x93NUMPY" + littleEndian(version, 2) + littleEndian(header.size(), version == 1 ? 2 : 4) + header + values;
}

std::string npyValues(const NpyHeader& header, std::string_view file) {
    return npyArray(header, header.fields.front(), {file}).all();
}

Json anyObject(int depth = 2) {
    Json object = Json::object();
    for (std::size_t keys = below(4); keys > 0; --keys) {
        const std::vector<Json> values{nullptr,
                                       *rc::gen::arbitrary<bool>(),
                                       *rc::gen::arbitrary<std::int64_t>(),
                                       *rc::gen::arbitrary<std::uint64_t>(),
                                       *rc::gen::arbitrary<double>(),
                                       anyBytes(below(40)) + std::string(below(300), '\x7f'),
                                       Json::binary(std::vector<std::uint8_t>(below(300), 0x5f))};
        const std::string key = anyBytes(below(4));
        object[key] = depth > 0 && below(4) == 0 ? Json::array({anyObject(depth - 1)}) : values[below(values.size())];
    }
    return object;
}

/// The messages that come out when the stream arrives in pieces of the sizes that `pieceBytes` gives.
std::vector<Json> messagesIn(std::string_view stream, const std::function<std::size_t()>& pieceBytes) {
    FrameReader reader;
    std::vector<Json> messages;
    while (!stream.empty()) {
        const std::string_view piece = stream.substr(0, pieceBytes());
        stream.remove_prefix(piece.size());
        reader.append(piece);
        while (const auto message = reader.take())
            messages.push_back(*message);
    }
    return messages;
}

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

/// Changes some values of an array that is longer than a chunk, most of them near the chunk's end.
template <class T>
void checkComparison(ScalarKind kind, const Tolerance& tolerance, const std::function<T()>& anyValue,
                     const std::function<bool(T, T)>& agrees) {
    std::vector<T> want(chunkScalars + 4 + below(50));
    for (std::size_t i = 0; i < want.size(); ++i)
        want[i] = static_cast<T>(i % 100);
    std::vector<T> got = want;
    for (std::size_t changes = below(12); changes > 0; --changes) {
        const std::size_t at = below(3) == 0 ? below(want.size()) : chunkScalars - 3 + below(6);
        want[at] = anyValue();
        got[at] = anyValue();
    }
    Shape wrong;
    for (std::size_t i = 0; i < want.size(); ++i)
        if (!agrees(got[i], want[i]))
            wrong.push_back(i);

    const Comparison comparison({{kind}, got.size(), reinterpret_cast<std::byte*>(got.data())},
                                [&](std::uint64_t first, std::uint64_t count, std::byte* to) {
                                    std::memcpy(to, &want[first], count * sizeof(T));
                                },
                                {tolerance});
    const Result result = comparison.summarize();
    Shape sampled, forward, backward;
    for (const Mismatch& mismatch : result.mismatchSample)
        sampled.push_back(mismatch.index);
    for (auto at = comparison.findMismatch(0, true); at; at = comparison.findMismatch(*at + 1, true))
        forward.push_back(*at);
    for (auto at = comparison.findMismatch(got.size() - 1, false); at; at = comparison.findMismatch(*at - 1, false))
        backward.insert(backward.begin(), *at);
    RC_ASSERT(result.compared == got.size());
    RC_ASSERT(result.mismatches == wrong.size());
    RC_ASSERT(std::accumulate(result.mismatchMap.begin(), result.mismatchMap.end(), std::size_t{0}) == wrong.size());
    RC_ASSERT(sampled == wrong);
    RC_ASSERT(forward == wrong);
    RC_ASSERT(backward == wrong);
}

template <class T>
void checkIntegers(ScalarKind kind) {
    using Limits = std::numeric_limits<T>;
    checkComparison<T>(
        kind, {.abs = 5.0}, [] { return *rc::gen::element<T>(0, 1, Limits::min(), Limits::max() - 1, Limits::max()); },
        [](T got, T want) { return Int128{std::max(got, want)} - std::min(got, want) <= 5; });
}

template <class T>
void checkFloats(ScalarKind kind) {
    using Limits = std::numeric_limits<T>;
    const double abs = 0.25 * static_cast<double>(below(3)), rel = 0.25 * static_cast<double>(below(3));
    const auto anyValue = [] {
        return below(4) == 0 ? *rc::gen::element<T>(Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity())
                             : static_cast<T>(below(12)) / 4 - 1;
    };
    checkComparison<T>(kind, {abs, rel}, anyValue, [&](double got, double want) {
        if (std::isnan(want))
            return std::isnan(got);
        return std::isinf(want) ? got == want : std::abs(got - want) <= abs + rel * std::abs(want);
    });
}

} // namespace

class ParsersTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheNpyFilesThatItWrites() {
        QVERIFY(rc::check([] {
            const auto kind = static_cast<ScalarKind>(below(namesOf(ScalarKind{}).size()));
            const Shape shape = anyShape();
            const std::string values = anyBytes(productOf(shape) * sizeOf(kind));
            const std::string file = npyPrefix(kind, shape) + values;
            const NpyHeader header = parseNpyHeader(file);
            RC_ASSERT(header.fields.front().kind == kind && header.shape == shape && header.dataOffset % 64 == 0);
            RC_ASSERT(npyValues(header, file) == values);
        }));
    }

    void readsNpyInAnyOrderOfAxesAndBytes() {
        QVERIFY(rc::check([](bool isFortran, bool isBigEndian) {
            const std::string code = *rc::gen::elementOf(Words{"u1", "i2", "f4", "f8", "c8", "c16"});
            const std::size_t size = std::stoul(code.substr(1)), scalar = code[0] == 'c' ? size / 2 : size;
            const Shape shape{1 + below(4), 1 + below(4), 1 + below(4)};
            const std::string values = anyBytes(productOf(shape) * size);
            std::string stored = values;
            std::size_t from = 0;
            for (std::size_t i = 0; i < shape[0]; ++i)
                for (std::size_t j = 0; j < shape[1]; ++j)
                    for (std::size_t k = 0; k < shape[2]; ++k, from += size) {
                        const std::size_t to = isFortran ? (i + shape[0] * (j + shape[1] * k)) * size : from;
                        for (std::size_t b = 0; b < size; ++b)
                            stored[to + (isBigEndian ? b ^ (scalar - 1) : b)] = values[from + b];
                    }
            const std::string file = npyFile(1 + below(3), (isBigEndian ? ">" : "<") + code, isFortran, shape, stored);
            RC_ASSERT(npyValues(parseNpyHeader(file), file) == values);
        }));
    }

    void refusesEveryTruncatedNpyFile() {
        QVERIFY(rc::check([] {
            const Shape shape = anyShape();
            const std::string file = npyFile(1 + below(3), "<i2", false, shape, anyBytes(productOf(shape) * 2));
            RC_ASSERT(parseNpyHeader(file).shape == shape);
            for (std::size_t size = 0; size < file.size(); ++size)
                RC_ASSERT_THROWS_AS(parseNpyHeader(file.substr(0, size)), std::runtime_error);
        }));
    }

    void findsTheSameMessagesInAnySplitOfAStream() {
        QVERIFY(rc::check([] {
            std::vector<Json> messages(below(4));
            std::string stream;
            for (Json& message : messages) {
                message =
                    below(2) == 0
                        ? anyObject()
                        : Json{{"body",
                                {{"key", 1}, {"payload", std::string(below(300), static_cast<char>(below(256)))}}}};
                stream += frame(message);
            }
            RC_ASSERT(messagesIn(stream, [] { return std::string::npos; }) == messages);
            RC_ASSERT(messagesIn(stream, [] { return std::size_t{1}; }) == messages);
            RC_ASSERT(messagesIn(stream, [] { return 1 + below(100); }) == messages);
        }));
    }

    void keepsDamageToTheMessageThatHasIt() {
        QVERIFY(rc::check([] {
            const Json first = anyObject();
            std::string second = frame(anyObject());
            const std::size_t at = below(std::min<std::size_t>(second.size(), 24));
            second[at] = static_cast<char>(second[at] ^ (1 + below(255)));
            FrameReader reader;
            reader.append(frame(first) + second);
            RC_ASSERT(reader.take() == std::optional(first));
            std::optional<Json> damaged;
            try {
                damaged = reader.take();
            } catch (const std::runtime_error&) {
                return;
            }
            // A length that grew waits for more bytes. A change in the content may still be a message.
            RC_ASSERT((damaged ? at >= 8 && damaged->is_object() : at >= 4 && at < 8));
        }));
    }

    void refusesMessagesThatNestWithoutEnd_data() {
        table({{"texts", "\x7f", "string in pieces"},
               {"bytes", "\x5f", "string in pieces"},
               {"arrays", "\x81", "nested deeper"},
               {"open arrays", "\x9f", "nested deeper"},
               {"tags", "\xc6", "invalid byte"}});
    }
    void refusesMessagesThatNestWithoutEnd() {
        const std::string content = "\xa1\x61k" + std::string(1 << 20, cell(1)[0]);
        FrameReader reader;
        reader.append("CLWB" + littleEndian(content.size(), 4) + content);
        std::string refusal;
        try {
            reader.take();
        } catch (const std::runtime_error& error) {
            refusal = error.what();
        }
        VERIFY_CONTAINS(refusal, cell(2));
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

    void foldsLikeSanitizerReports() {
        QVERIFY(rc::check([] {
            using Kind = std::tuple<std::string, std::string, int>; // the kernel, the headline's start, the line
            std::map<Kind, Shape> items;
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
                const Shape like = items.at({finding.kernel, start, finding.sites[0].line});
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

    void findsTokensAndTheirLinesBetweenComments() {
        QVERIFY(rc::check([] {
            const Words tokens{"x1", "42", "(", "}", "+=", "->", "*", "\"/* \\\" //\"", "'\\''"};
            const Words gaps{" ", "\n", "\r\n", " /* \" \n */", " // ' /*\n", " \\\n", "\n#define A \\\n {\n"};
            std::string source;
            std::vector<std::pair<std::string, int>> wanted, found;
            for (std::size_t count = below(30); count > 0; --count) {
                wanted.emplace_back(*rc::gen::elementOf(tokens), 1 + std::ranges::count(source, '\n'));
                source += wanted.back().first + *rc::gen::elementOf(gaps);
            }
            if (below(2) == 0) {
                std::erase(source, '\r');
                std::ranges::replace(source, '\n', '\r');
            }
            const CText text(source);
            for (const Token& token : text.code)
                found.emplace_back(token.text, token.line);
            RC_ASSERT(found == wanted);
        }));
    }

    void expandsMacrosInEveryWayTheyAreDefined_data() {
        table({{"an alias", "#define A B\n#define B <x/y.h>", "A", "<x/y.h>"},
               {"two definitions", "#define A 1\n#define A 2\n#define B A+A", "B", "1+1, 2+2"},
               {"a default that the host replaces", "#ifndef HOST\n#define HOST 1\n#endif", "HOST", "7"},
               {"pasting", "#define J(a, b) a ## b\n#define K(a) J(v, a)", "K(HOST) J(v, HOST)", "v7 vHOST"},
               {"quoting", "#define Q(x) #x\n#define R(x) Q(x)", "R(a/HOST.h) Q(HOST)", "\"a/7.h\" \"HOST\""},
               {"a macro that names itself", "#define A A B\n#define B A", "A", "A A"},
               {"growth without bound", "#define D(x) x x x x x x x x", "D(D(D(D(D(D(D(D(1))))))))", ""}});
    }
    void expandsMacrosInEveryWayTheyAreDefined() {
        const std::string source = cell(1) + "\n" + cell(2);
        const CText text(source);
        MacroTable macros;
        macros.addOptions("-DHOST=7");
        macros.addSource(text);
        Words found;
        for (const Expansion& expansion : macros.expansionsOf(text.code))
            found.push_back(expansion.text);
        COMPARE_TEXT(joined(found), cell(3));
    }

    void expandsAMacroWhateverOtherLinesDefine() {
        QVERIFY(rc::check([] {
            const Words pieces{
                "\n#define A", "\n#define B(", "\n#if ", "\n#endif", "\nA", "B", "(", ")", ",", " ", "#"};
            const std::string source = "#define H \"h.h\"\nH\n" + anyTextOf(pieces);
            const CText text(source);
            MacroTable macros;
            macros.addSource(text);
            for (const Expansion& expansion : macros.expansionsOf(text.code))
                RC_ASSERT(expansion.text.starts_with("\"h.h\""));
            RC_ASSERT(macros.expansionsOf(Tokens(text.code).first(1)).at(0).origin == "\"h.h\"");
        }));
    }

    void findsTheMembersOfAStruct() {
        QVERIFY(rc::check([] {
            Words wanted, found;
            std::string body;
            for (std::size_t count = below(6); count > 0; --count) {
                const std::string type = *rc::gen::elementOf(Words{"float4", "unsigned int", "struct Inner"});
                const std::size_t dimensions = below(3);
                body += formatted("{} m{}{}{};", type, count, repeated("[N[0] + 1]", dimensions),
                                  repeated(" __attribute__((aligned(8)))", below(2)));
                wanted.push_back(formatted("{} m{} {}", type, count, dimensions));
            }
            const std::string source = "typedef int Other; typedef struct Tag {" + body + "} T; typedef T Alias;";
            const CText text(source);
            for (const Declarator& member :
                 membersOf(text.code, *rc::gen::elementOf(Words{"struct Tag", "T", "Alias"})))
                found.push_back(formatted("{} {} {}", joined({member.typeWords.begin(), member.typeWords.end()}, " "),
                                          member.name.text, member.arrayDimensions));
            RC_ASSERT(found == wanted);
        }));
    }

    void findsAFunctionWhateverFollowsIt() {
        QVERIFY(rc::check([] {
            const std::string source =
                "void f(int a, int b) { if (a) { g(b); } }" +
                anyTextOf({"(", ")", "{", "}", "[", "\"", "\\", "/*", "#", "\n", "g ", "typedef ", ";", anyBytes(1)});
            const CText text(source);
            const FunctionText function = functionsIn(text.code).at(0);
            RC_ASSERT(function.name == "f" && splitAt(function.parameters, ",").size() == 2);
            RC_ASSERT(clwb::textOf(function.body) == "if ( a ) { g ( b ) ; }");
        }));
    }

    void unwrapsCodeToTheSameLinesAndColumns() {
        QVERIFY(rc::check([] {
            const std::string code = "int a;" + anyTextOf({"kernel void k() {}", "\n", "\r\n", " ", "f(1, (2));",
                                                           "/* ) */", "// )\n", "printf(\"%d)\\n\", ')');", "核"});
            const std::vector<std::pair<std::string, std::string>> wrappers{{"R\"x(", ")x\""},
                                                                            {"const char *s = R\"CL(", ")CL\";"},
                                                                            {"STRINGIFY(", ")"},
                                                                            {"std::string s = OCL(", ");"}};
            const auto& [opening, closing] = wrappers[below(wrappers.size())];
            const std::string before = anyTextOf({"\n", "\r", "// R\"(\n", "/* kernel void */"});
            RC_ASSERT(unwrappedSource(before + opening + code + closing) ==
                      before + std::string(opening.size(), ' ') + code + std::string(closing.size(), ' '));
        }));
    }

    void unwrappingKeepsTheLinesOrNamesOne() {
        QVERIFY(rc::check([] {
            const std::string text = anyTextOf({"R\"(", ")\"", "STRINGIFY(", "(", ")", "\"", "\\", "\\n", "\n", "\r",
                                                "#if A", "#", "char ", "x", ";", "/*", "//", anyBytes(1)});
            RC_ASSERT(unwrappedSource("kernel void k();" + text) == "kernel void k();" + text);
            try {
                RC_ASSERT(splitLines(unwrappedSource(text)).size() == splitLines(text).size());
            } catch (const std::runtime_error& error) {
                RC_ASSERT(std::string_view(error.what()).starts_with("it is wrapped as a C++ string, and line "));
            }
        }));
    }

    void readsEachUnfinishedTypedefOnce() {
        const std::string source = repeated("typedef { ", 50'000) + "typedef struct { int x; } T;";
        const CText text(source);
        QElapsedTimer timer;
        timer.start();
        QCOMPARE(membersOf(text.code, "T").size(), std::size_t{1});
        QVERIFY(timer.elapsed() < 5000);
    }

    void comparesIntegersAsALoopDoes() {
        QVERIFY(rc::check([] {
            checkIntegers<std::uint8_t>(ScalarKind::UChar);
            checkIntegers<std::int32_t>(ScalarKind::Int);
            checkIntegers<std::int64_t>(ScalarKind::Long);
        }));
    }

    void comparesFloatsAsALoopDoes() {
        QVERIFY(rc::check([] {
            checkFloats<float>(ScalarKind::Float);
            checkFloats<double>(ScalarKind::Double);
        }));
    }
};

QTEST_GUILESS_MAIN(ParsersTest)
#include "core/source/wrapped_source.h"
#include "parsers_test.moc"
