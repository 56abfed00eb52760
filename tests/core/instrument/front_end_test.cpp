#include "core/instrument/parser.h"
#include "core/instrument/preprocessor.h"
#include "tests/core/support.h"

#include <rapidcheck.h>

using namespace clwb;

/// From a user's files to the text and the syntax tree that the rewriter takes, with the real Clang.
class FrontEndTest : public QObject {
    Q_OBJECT

    static ProgramText programOf(const std::string& source, const std::string& options = {},
                                 const std::string& header = {}, const Named<std::string>& defines = {}) {
        const Experiment experiment{.sources = {"k.cl"}, .options = options};
        return {collectSources(experiment, test::readerOf({{"k.cl", source}, {"my headers/头.h", header}})), defines};
    }

    /// Each line that is not blank, as "file:line text".
    static std::string listingOf(const PreprocessedProgram& program) {
        std::vector<std::string> listed;
        for (const std::string_view line : splitLines(program.text)) {
            const SourceLine& from = program.lines.at(listed.size());
            listed.push_back(from.file + ":" + std::to_string(from.line) + " " + joined(splitWords(line), " "));
        }
        return joined(listed, "\n");
    }

    static SyntaxNode treeOf(const std::string& source, const std::string& options = {},
                             const DeviceMacros& macros = {}) {
        const Clang clang;
        return parseProgram(clang, preprocess(clang, programOf(source, options), macros), options, macros);
    }

    static const SyntaxNode* findNode(const SyntaxNode& node, const std::string& kind, const std::string& name = {}) {
        if (node.kind == kind && node.name == name && node.hasText())
            return &node;
        for (const SyntaxNode& child : node.children)
            if (const SyntaxNode* found = findNode(child, kind, name))
                return found;
        return nullptr;
    }

    static Diagnostic refusalOf(const std::string& source, const std::string& header = {}) {
        try {
            const Clang clang;
            parseProgram(clang, preprocess(clang, programOf(source, {}, header), {}), {}, {});
        } catch (const Failure& failure) {
            return failure.diagnostic;
        }
        return {.message = "accepted"};
    }

private slots:
    void asksOnlyForMacrosThatTheDeviceMayDefine_data() {
        // The source, the options, and the names: with "=" if the value is needed.
        test::table({{"kernel void k() { barrier(CLK_LOCAL_MEM_FENCE); }", "", ""},
                     {"#ifndef K_H\n#define K_H\n#endif", "", ""},
                     {"#ifndef TILE\n#define TILE 16\n#endif\n#if TILE > 8\n#endif", "", ""},
                     {"#ifndef M_PI\n#define M_PI 3.14\n#endif", "", "M_PI"},
                     {"#if defined(A) || defined B\n#elif C > 1\n#endif", "", "A B C="},
                     {"#if A\r#endif\r#ifdef B\r\n#endif", "", "A= B"},
                     {"#if A && \\\n B /* C */ // D\n#endif", "", "A= B="},
                     {"#if use_local\n#endif", "-Duse_local=1", ""},
                     {"#if LEVEL\n#endif", "-DLEVEL=__OPENCL_VERSION__", "__OPENCL_VERSION__="},
                     {"#define NEW(v) (__OPENCL_VERSION__ >= v)\n#if NEW(200)\n#endif", "", "__OPENCL_VERSION__="},
                     {"#define A B\n#define B A\n#if A + __LINE__\n#endif", "", ""},
                     {"", "-cl-std=CL3.0", "__opencl_c_generic_address_space"}});
    }
    void asksOnlyForMacrosThatTheDeviceMayDefine() {
        std::vector<std::string> names;
        for (const auto& [name, question] : macroQuestionsOf(programOf(test::cell(0), test::cell(1))))
            names.push_back(name + (question == MacroQuestion::Value ? "=" : ""));
        COMPARE_TEXT(joined(names, " "), test::cell(2));
    }

    void takesOnlyNumbersFromTheProbe() {
        const MacroQuestions questions = macroQuestionsOf(programOf("#if A + B + C + D\n#endif"));
        const DeviceMacros wanted{{"A", "(-2147483647-1)"}, {"B", std::nullopt}, {"C", "C"}, {"D", "D"}};
        QVERIFY(readMacroProbe(questions, "((-2147483647-1))\n\n(__builtin_inff())\n()\n") == wanted);
        VERIFY_CONTAINS(test::refusalOf([&] { readMacroProbe(questions, "(1)\n\n(2"); }), "about its macro C");
    }

    void anyTextGivesQuestionsThatAreNames() {
        const std::vector<std::string> pieces =
            splitWords("#if #ifdef #elif #define defined ( ) A B cl_x 1 , ## /* */ // \\ \" ' @");
        QVERIFY(rc::check([&] {
            std::string text = *rc::gen::container<std::string>(rc::gen::element('#', ' ', '\n'));
            for (const auto& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
                text += piece == "@" ? "\n" : piece + " ";
            for (const auto& question : macroQuestionsOf(programOf(text)))
                RC_ASSERT(isIdentifier(question.first) && question.first != "defined");
        }));
    }

    void linesComeFromTheUsersFiles() {
        const ProgramText program =
            programOf("\xef\xbb\xbf// one\r\n#include \"my headers/头.h\"\r\n\r\nint c = __LINE__ + SUM + OPTION;\r\n",
                      "-D OPTION=7", "#pragma once\n/* two\nlines */\nint h;", {{"SUM", "(1 + 2)"}});
        // The driver's text starts with a line for SUM, so that is what __LINE__ counts there too.
        COMPARE_TEXT(listingOf(preprocess(Clang(), program, {})),
                     "my headers/头.h:4 int h;\nk.cl:4 int c = 5 + (1 + 2) + 7;");
    }

    void onlyTheDeviceDecidesConditions() {
        const ProgramText program = programOf(
            "#if defined(__clang__) || defined(__SPIR__) || defined(__ENDIAN_LITTLE__) || defined(cl_khr_fp16)\nhost\n"
            "#elif __OPENCL_C_VERSION__ == 110 && defined(cl_khr_fp64)\n"
            "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nM_PI_F NULL as_float(x) CL_VERSION_1_2 "
            "cl_khr_fp64\n#endif");
        DeviceMacros macros;
        for (const auto& question : macroQuestionsOf(program))
            macros[question.first] = std::nullopt;
        macros["__OPENCL_C_VERSION__"] = "110";
        macros["cl_khr_fp64"] = "cl_khr_fp64";
        COMPARE_TEXT(listingOf(preprocess(Clang(), program, macros)),
                     "k.cl:4 #pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                     "k.cl:5 M_PI_F NULL as_float(x) CL_VERSION_1_2 cl_khr_fp64");
    }

    void onlyALoopsPragmaHasItsMacrosExpanded() {
        const ProgramText program = programOf("#define ON 1\n#define U 4\n#pragma OPENCL FP_CONTRACT ON\n"
                                              "#pragma unroll\n#pragma unroll U\n_Pragma(\"unroll (U * 2)\")\n");
        COMPARE_TEXT(listingOf(preprocess(Clang(), program, {})),
                     "k.cl:3 #pragma OPENCL FP_CONTRACT ON\nk.cl:4 #pragma unroll\nk.cl:5 #pragma unroll 4\n"
                     "k.cl:6 #pragma unroll (4 * 2)");
    }

    void anExpressionInsideAsFloatHasItsOwnPlace() {
        const std::string source = "kernel void k(global int *a) { float f = as_float(a[1]); }";
        const SyntaxNode tree = treeOf(source);
        const SyntaxNode* subscript = findNode(tree, "ArraySubscriptExpr");
        QVERIFY(subscript);
        COMPARE_TEXT(source.substr(subscript->begin, subscript->end - subscript->begin), "a[1]");
    }

    void aCallOfToGlobalBeginsAtItsName() {
        const std::string source = "kernel void k(global int *a) { int *p = a; a[0] = to_global((p))[1]; }";
        const SyntaxNode tree = treeOf(source, "-cl-std=CL2.0");
        const SyntaxNode& value = findNode(tree, "BinaryOperator")->children.back();
        COMPARE_TEXT(source.substr(value.begin, value.end - value.begin), "to_global((p))[1]");
    }

    void parsesWhatDriversTake_data() {
        test::table({{"kernel void k(global half *a, global double *b) { a[0] = a[1] * as_half((short)b[0]); }"},
                     {"kernel void k(global int *a) { a[0] = sub_group_shuffle(sub_group_reduce_add(a[1]), 0); }"},
                     {"kernel void k(global int *a) { a[0] = intel_sub_group_shuffle(as_int(1.f), 0); }"},
                     {"kernel_exec(64, float) void k(global int *a) { a[0] = __OPENCL_VERSION__; }"},
                     {"kernel void k(global atomic_int *a) { atomic_fetch_add(a, work_group_reduce_add(1)); }"},
                     {"void f(int *p) {}\nkernel void k(global int *a) { f(a); }"},
                     {"kernel void k(global int *a) { a[0] = get_global_linear_id(); }", "-cl-std=CL3.0"}});
    }
    void parsesWhatDriversTake() { QVERIFY(findNode(treeOf(test::cell(0), test::cell(1)), "FunctionDecl", "k")); }

    void theDeviceSaysWhetherPointersAreGeneric() {
        for (const bool isGeneric : {false, true}) {
            const DeviceMacros macros{
                {genericSpaceMacro, isGeneric ? std::optional<std::string>(genericSpaceMacro) : std::nullopt}};
            const SyntaxNode tree = treeOf("void f(int *p) {}", "-cl-std=CL3.0", macros);
            VERIFY_CONTAINS(findNode(tree, "ParmVarDecl", "p")->type, isGeneric ? "__generic int" : "__private int");
        }
    }

    void whatCannotBeReadGetsItsReasonAndLine_data() {
        test::table(
            {{"\n#include \"my headers/头.h\"", "\n\nvoid f() { vendor_only(); }", "my headers/头.h:3", "vendor_only"},
             {"\n#include <vendor.h>", "", "k.cl:2:10", "'vendor.h' file not found"},
             {"#define HAS(x) cl_khr_##x\n#if HAS(fp64)\n#endif", "", "k.cl:2:5", "the name cl_khr_fp64"}});
    }
    void whatCannotBeReadGetsItsReasonAndLine() {
        const Diagnostic refusal = refusalOf(test::cell(0), test::cell(1));
        VERIFY_CONTAINS(refusal.message, test::cell(3));
        COMPARE_TEXT(refusal.place(), test::cell(2));
        QCOMPARE(refusal.code, Code::NoSanitizer);
    }

    void aStopAndTheTimeLimitEndClang() {
        std::string source = "#define A0 0\n";
        for (int i = 1; i <= 40; ++i)
            source += QString("#define A%1 A%2 + A%2\n").arg(i).arg(i - 1).toStdString();
        const ProgramText endless = programOf(source + "#if A40\n#endif");
        VERIFY_CONTAINS(test::refusalOf([&] { preprocess(Clang({}, std::chrono::milliseconds(200)), endless, {}); }),
                        "timed_out");
        std::stop_source stop;
        const Clang clang(stop.get_token());
        stop.request_stop();
        VERIFY_CONTAINS(test::refusalOf([&] { preprocess(clang, endless, {}); }), "cancelled");
    }

    void warnsOfVariablesThatWereNeverSet() {
        const auto warnings = findUninitializedReads(
            Clang(), programOf("kernel void k(global float *a) {\n float sum;\n sum += a[0];\n int unused, x;\n"
                               " if (a[1] > 0)\n  x = 1;\n a[x] = sum;\n float c;\n a[2] = sincos(sum, &c) + c;\n}"));
        std::vector<std::string> places;
        for (const Diagnostic& warning : warnings)
            places.push_back(nameOf(warning.code) + " " + warning.place());
        std::ranges::sort(places);
        COMPARE_TEXT(joined(places), "uninitialized_read k.cl:3:2, uninitialized_read k.cl:5:6");
    }
};

QTEST_GUILESS_MAIN(FrontEndTest)
#include "front_end_test.moc"
