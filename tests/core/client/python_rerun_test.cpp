#include "core/platform/files.h"
#include "tests/core/runner_support.h"

#include <QTemporaryDir>

using namespace clwb;

/// One interpreter serves many runs, and none of them may see what an earlier one left.
class PythonRerunTest : public QObject {
    Q_OBJECT

    static Job jobWith(const std::string& reference, const std::string& factor = "2") {
        Job job = test::jobOf(
            "kernel void k(global int *a, global int *c, int K) { int i = get_global_id(0); c[i] = a[i] * K; }",
            "'params': {'K': 2, 'F': 1, 'N': 64, 'UNUSED': 0}, 'buffers': ["
            "{'name': 'a', 'type': 'int', 'count': 64, 'fill': 'i * F'}, {'name': 'c', 'type': 'int', 'count': 'N'}],"
            "'steps': [{'launch': 'k', 'global': [64]}]");
        job.sources.reference = {"r.py", reference};
        job.samples = 0;
        job.experiment.set("K", factor);
        return job;
    }

    const std::string m_right = "import os\nprint(os.getpid())\ndef reference(a, K): return {'c': a * K}\n";
    Client m_client = test::clientOf();

private slots:
    void afterAChange_data() {
        test::table({{"UNUSED", "5", "passed", "a, the reference"},
                     {"K", "3", "passed", "a"},
                     {"F", "10", "passed", ""},
                     {"N", "65", "build_failed", ""}});
    }

    void afterAChange() {
        Job job = jobWith(m_right);
        const Report before = m_client.run(job);
        COMPARE_STATUS(before, "passed");
        job.experiment.set(test::cell(0), test::cell(1));
        const Report after = m_client.run(job);
        COMPARE_STATUS(after, test::cell(2));
        COMPARE_TEXT(joined(after.reused), test::cell(3));
        QVERIFY(!before.output.empty());
        COMPARE_TEXT(after.output, before.output);
    }

    void anEditIsSeen() {
        COMPARE_STATUS(m_client.run(jobWith(m_right)), "passed");
        COMPARE_STATUS(m_client.run(jobWith("def reference(a, K): return {'c': a + K}")), "mismatch");
        COMPARE_STATUS(m_client.run(jobWith("def other(): pass")), "build_failed");
        COMPARE_STATUS(m_client.run(jobWith(m_right)), "passed");
    }

    void globalsAndInputsStartAfresh() {
        const std::string reference = "seen = []\ndef reference(a, K):\n    seen.append(K)\n    a *= sum(seen)\n"
                                      "    return {'c': a}\n";
        for (const char* factor : {"2", "3", "4"})
            COMPARE_STATUS(m_client.run(jobWith(reference, factor)), "passed");
    }

    void aChangedModuleOrFileIsReadAgain() {
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.path().toStdString();
        const Job job =
            jobWith("import sys\nsys.path.append('" + path.string() + "')\nimport own\n" +
                    "def reference(a): return {'c': a * own.K + int(open('" + path.string() + "/offset').read())}\n");
        for (const auto& [factor, offset, status] :
             {std::array{"2", "0", "passed"}, std::array{"3", "0", "mismatch"}, std::array{"2", "0", "passed"}}) {
            writeFileAtomically(path / "own.py", std::string("K = ") + factor);
            if (!std::filesystem::exists(path / "offset"))
                writeFileAtomically(path / "offset", offset);
            COMPARE_STATUS(m_client.run(job), status);
        }
        COMPARE_TEXT(joined(m_client.run(job).reused), "a, the reference");
        writeFileAtomically(path / "offset", "1");
        COMPARE_STATUS(m_client.run(job), "mismatch");
    }

    void aCheckRunsNoneOfTheFile() {
        const QTemporaryDir folder;
        const std::string trace = folder.filePath("ran").toStdString();
        const Job job = jobWith("open('" + trace + "', 'w')\n" + m_right);
        COMPARE_STATUS(m_client.check(job), "built");
        QVERIFY(!std::filesystem::exists(trace));
        COMPARE_STATUS(m_client.run(job), "passed");
        QVERIFY(std::filesystem::exists(trace));
    }

    void aCheckFindsErrorsOfSyntax() {
        for (const auto& [code, line, column] :
             {std::tuple("x = 1\ns = 'é' +* 2", 2, 11), std::tuple("\n\nreturn 1", 3, 1)}) {
            const Report report = m_client.check(jobWith(code));
            COMPARE_STATUS(report, "build_failed");
            const Diagnostic& error = report.diagnostics.back();
            QVERIFY(error.message.starts_with("SyntaxError"));
            QCOMPARE(error.line, line);
            QCOMPARE(error.column, column);
        }
    }

    void aRunAfterACrashGetsANewInterpreter() {
        COMPARE_STATUS(m_client.run(jobWith("import os\nos._exit(0)")), "crashed");
        COMPARE_STATUS(m_client.run(jobWith(m_right)), "passed");
    }
};

QTEST_APPLESS_MAIN(PythonRerunTest)
#include "python_rerun_test.moc"
