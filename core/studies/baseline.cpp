#include "core/studies/baseline.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/model/earlier_results.h"
#include "core/model/names.h"
#include "core/report/status.h"
#include "core/report/verdict.h"

namespace clwb {
namespace {

void dropExpectations(Job& job) {
    job.sources.reference.reset();
    for (Values* expectation : expectationsIn(job.experiment))
        *expectation = {};
}

} // namespace

void expectResults(Job& job, Client& client, const Report& report, const CallOptions& options) {
    dropExpectations(job);
    for (std::size_t i = 0; i < report.results.size(); ++i) {
        const Result& result = report.results[i];
        job.data.push_back(DataFile::inMemory(std::string(earlierResultsPrefix) + result.name,
                                              SharedBytes::of(client.npyOf(i, result, options))));
        if (Values* expect = expectationOf(job.experiment, result.name))
            *expect = {.kind = Values::Kind::File, .file = job.data.back().name};
    }
}

Report runAgainst(Client& client, Job job, const std::string& otherDevice, const CallOptions& options) {
    Job other = job;
    dropExpectations(other);
    other.device = otherDevice;
    other.samples = 0;
    Report first = client.run(other, options);
    if (exitCodeOf(first.status) != 0) {
        first.diagnostics.push_back(
            {Severity::Note, Code::Usage,
             formatted("this happened on the device to compare with, {}", inQuotes(otherDevice))});
        return first;
    }
    try {
        expectResults(job, client, first, options);
    } catch (const Failure& failure) {
        return Report::of(failure);
    }
    Report report = client.runToVerdict(job, options);
    report.baseline = first.devices.front().name;
    report.comparedWithItself = report.deviceIndices == first.deviceIndices;
    if (report.status == Status::Passed)
        report.status = statusOf(report);
    return report;
}

} // namespace clwb
