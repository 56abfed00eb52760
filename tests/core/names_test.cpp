#include "core/report/value_names.h"
#include "core/source/declarations.h"
#include "tests/core/support.h"

#include <QTest>
#include <rapidcheck.h>

using namespace clwb;

namespace {

/// The declaration of the name that follows the @ in the first text.
std::string declarationAt(std::vector<std::string> texts) {
    const std::size_t offset = texts[0].find('@');
    texts[0].erase(offset, 1);
    const auto found = findDeclarations({texts.begin(), texts.end()}, 0, offset);
    return found.empty() ? "none" : found.front().declaration.text;
}

} // namespace

class NamesTest : public QObject {
    Q_OBJECT

private slots:
    void valuesHaveTheNamesThatUsersKnow() {
        QCOMPARE(valueName({.name = "C", .count = 64, .shape = {8, 8}}, 28), "C[3, 4]");
        QCOMPARE(valueName({.name = "p.x", .count = 9}, 7), "p[7].x");
        QCOMPARE(valueName({.name = "v", .type = {ScalarKind::Int, 16}, .count = 9}, 27), "v[1].sb");
        const Result picture{
            .name = "p", .type = {ScalarKind::UChar, 4}, .count = 128, .shape = {2, 64}, .channels = "bgra"};
        QCOMPARE(shortValueName(picture, 145), "(36, 0).g");
        QCOMPARE(valueName({.name = "v", .count = 24, .shape = {6, 4}, .slices = 2, .channels = "r"}, 17),
                 "v(1, 1, 1)");
        QCOMPARE(valueName({.name = "u", .count = 12, .shape = {3, 4}, .snapshots = 3}, 9), "u[1] in snapshot 3");
        for (const char* text : {"(64, 0)", "(1, 2)", "(1, 1).x", "q(1, 1)", "512", "-1", ""})
            QVERIFY2(!scalarNamed(picture, text), text);
    }

    void everyNameReadsBack() {
        QVERIFY(rc::check([] {
            const auto upTo = [](std::uint64_t most) { return *rc::gen::inRange<std::uint64_t>(1, most + 1); };
            const bool isImage = *rc::gen::arbitrary<bool>();
            const std::uint64_t snapshots = upTo(3) - 1, slices = isImage ? upTo(3) : 1, columns = upTo(5),
                                rows = upTo(4) * slices * std::max<std::uint64_t>(1, snapshots);
            Result result{.name = isImage ? "p" : *rc::gen::element<std::string>("p", "p.x"),
                          .type = {ScalarKind::Float, *rc::gen::element(1U, 2U, 4U)},
                          .count = rows * columns,
                          .snapshots = snapshots,
                          .slices = slices};
            result.channels = isImage ? std::string("rgba").substr(0, result.type.lanes) : "";
            if (isImage || snapshots > 0 || *rc::gen::arbitrary<bool>())
                result.shape = {rows, columns};
            const std::uint64_t scalar = upTo(result.scalars()) - 1;
            RC_ASSERT(scalarNamed(result, valueName(result, scalar)).value_or(UINT64_MAX) == scalar);
            RC_ASSERT(scalarNamed(result, shortValueName(result, scalar)).value_or(UINT64_MAX) == scalar);
        }));
    }

    void findsTheDeclarationInScope_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("declaration");
        const auto row = [](const char* source, const char* declaration) {
            QTest::newRow(source) << source << declaration;
        };
        row("void f(float i) { { int i; } g(@i); }", "float i");
        row("void f(float i) { for (uint i = 0; i < 3; ++i) g(@i); }", "uint i");
        row("void f(float i) { for (uint i = 0;;) { } g(@i); }", "float i");
        row("void f(void) { g(@i); int i; }", "none");
        row("void f(int i) {} void g(void) { h(@i); }", "none");
        row("void f(void) { local float a = 1, *b, t[4][N + 1]; @t; }", "local float t[4][N + 1]");
        row("void f(int a) { if (a) return a; else a *= 2; switch (a) { case 1: @a; } }", "int a");
        row("int g(int); void f(void) { @g(1); } inline int g(int v) { return v; }", "inline int g(int v)");
        row("kernel __attribute__((reqd_work_group_size(1, 1, 1))) void @k(void) {}", "kernel void k(void)");
        row("typedef struct { int x; } A; typedef struct { float x; } B; void f(B *p) { p[0].@x; }", "float x");
        row("struct S { char x; }; struct T { long x; }; void f(struct T *p) { p->@x; }", "long x");
        row("enum { RED = 1, BLUE }; int c = @BLUE;", "enum { BLUE }");
        row("#define SQUARE(x) \\\n ((x) * (x))\nint a = @SQUARE(2);", "#define SQUARE(x) ((x) * (x))");
        row("real f(void) { @real r; }", "typedef double real");
    }

    void findsTheDeclarationInScope() {
        QFETCH(QString, source);
        QFETCH(QString, declaration);
        QCOMPARE(QString::fromStdString(declarationAt({source.toStdString(), "typedef double real;"})), declaration);
    }

    void anyTextGivesNamesThatStandInIt() {
        const auto piece =
            rc::gen::element<std::string>("int ", "a ", "b", "(", ")", "{", "}", "[", "]", ";", ",", "=", "*", ".", ":",
                                          "for ", "struct ", "enum ", "typedef ", "__attribute__", "\n#define ", "\n");
        QVERIFY(rc::check([&] {
            std::string text;
            for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece))
                text += part;
            for (const Declaration& declared : declarationsIn(text))
                RC_ASSERT(text.compare(declared.offset, declared.name.size(), declared.name) == 0);
            const std::size_t offset = *rc::gen::inRange<std::size_t>(0, text.size() + 1);
            for (const FoundDeclaration& found : findDeclarations({text}, 0, offset))
                RC_ASSERT(found.declaration.name == identifierAt(text, offset));
        }));
    }
};

QTEST_GUILESS_MAIN(NamesTest)
#include "names_test.moc"
