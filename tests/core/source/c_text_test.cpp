#include "core/base/format.h"
#include "core/source/c_text.h"
#include "core/source/macro_table.h"
#include "core/source/wrapped_source.h"
#include "tests/core/generators.h"
#include "tests/core/support.h"

#include <QElapsedTimer>

using namespace clwb;
using namespace clwb::test;

class CTextTest : public QObject {
    Q_OBJECT

private slots:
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
};

QTEST_GUILESS_MAIN(CTextTest)
#include "c_text_test.moc"
