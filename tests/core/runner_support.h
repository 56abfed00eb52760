#pragma once

#include "core/client/client.h"
#include "core/client/runner_process.h"
#include "core/report/verdict.h"
#include "tests/core/support.h"

#define COMPARE_STATUS(report, wanted)                                                                                 \
    QVERIFY2(nameOf((report).status) == (wanted), clwb::test::summaryOf(report).c_str())

namespace clwb::test {

inline Client clientOf(const Environment& environment = {}, std::vector<std::string> command = {CLWB_PATH, "serve"}) {
    return Client(std::make_unique<RunnerProcess>(RunnerCommand{std::move(command), environment}));
}

/// The verdict pass alone, of an experiment with these keys. It stays on the CPU even when run without ctest.
inline Job jobOf(const std::string& source, const std::string& keys) {
    Job job{.experiment = experimentOf("'source': 'k.cl', " + keys), .device = "cpu", .samples = 0};
    job.sources = collectSources(job.experiment, readerOf({{"k.cl", source}}));
    return job;
}

/// The verdict and every diagnostic.
inline std::string summaryOf(const Report& report) {
    const Verdict verdict = verdictOf(report);
    std::string text = verdict.headline + ": " + verdict.detail;
    for (const Diagnostic& diagnostic : report.diagnostics)
        text += "\n" + textOf(diagnostic);
    return text;
}

} // namespace clwb::test
