#include "clworkbench/clworkbench.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/client/client.h"
#include "core/client/runner_process.h"
#include "core/platform/shared_library.h"
#include "core/report/report_json.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>

namespace clworkbench {
namespace {

namespace fs = std::filesystem;

fs::path findRunner() {
    std::error_code ignored;
    return (fs::canonical(clwb::ownLibrary(), ignored).parent_path() / CLWB_FROM_LIBRARY).lexically_normal();
}

// Found while loading: the library's path may be relative, and the caller may change folder later.
const fs::path runner = findRunner();

} // namespace

struct Report::State {
    clwb::Report report;
};

Report::Report(std::shared_ptr<const State> state) : m_state(std::move(state)) {}

bool Report::passed() const {
    return m_state->report.status == clwb::Status::Passed;
}

std::string Report::status() const {
    return clwb::nameOf(m_state->report.status);
}

int Report::exitCode() const {
    return clwb::exitCodeOf(m_state->report.status);
}

std::string Report::verdict() const {
    const auto [headline, detail] = clwb::verdictOf(m_state->report);
    return detail.empty() ? headline : headline + ": " + detail;
}

std::vector<Diagnostic> Report::diagnostics() const {
    std::vector<Diagnostic> all;
    for (const clwb::Diagnostic& one : m_state->report.diagnostics)
        all.push_back({clwb::nameOf(one.severity), clwb::nameOf(one.code), one.place(), one.message});
    return all;
}

std::vector<Result> Report::results() const {
    std::vector<Result> all;
    for (const clwb::Result& one : m_state->report.results)
        all.push_back({one.name, one.count, one.compared, one.mismatches});
    return all;
}

std::vector<Kernel> Report::kernels() const {
    std::vector<Kernel> all;
    for (const clwb::KernelTiming& one : m_state->report.kernels)
        all.push_back({one.name, std::optional<std::chrono::nanoseconds>(one.medianNs)});
    return all;
}

std::string Report::json() const {
    return clwb::jsonText(clwb::toJson(m_state->report));
}

struct Experiment::State {
    fs::path file;
    std::map<std::string, std::string> settings;
    std::string device;
    std::optional<std::size_t> samples;
    clwb::CallOptions options;
    clwb::Client client{std::make_unique<clwb::RunnerProcess>(clwb::RunnerCommand{{runner, "serve"}})};

    /// Throws a Failure.
    clwb::Job load() const {
        using namespace clwb;
        if (samples > limits::samples)
            refuse(Code::Usage, {}, formatted("there can be at most {} samples, not {}", limits::samples, *samples));
        if (options.timeout && !(options.timeout->count() > 0))
            refuse(Code::Usage, {}, "the timeout must be longer than 0 seconds");
        Job job{.experiment = loadExperiment(file), .device = device, .samples = samples};
        for (const auto& [name, value] : settings)
            job.experiment.set(name, value);

        job.sources = collectSources(job.experiment, diskReader(file.parent_path()));
        job.data = collectData(job.experiment, diskDataReader(file.parent_path()));
        return job;
    }
};

Experiment::Experiment(fs::path file) : m_state(std::make_unique<State>()) {
    m_state->file = std::move(file);
}

Experiment::Experiment(Experiment&&) noexcept = default;
Experiment& Experiment::operator=(Experiment&&) noexcept = default;
Experiment::~Experiment() = default;

Experiment& Experiment::set(std::string name, std::string value) {
    m_state->settings[std::move(name)] = std::move(value);
    return *this;
}

Experiment& Experiment::setDevice(std::string device) {
    m_state->device = std::move(device);
    return *this;
}

Experiment& Experiment::setSamples(std::size_t samples) {
    m_state->samples = samples;
    return *this;
}

Experiment& Experiment::setTimeout(std::chrono::duration<double> timeout) {
    m_state->options.timeout = timeout;
    return *this;
}

Report Experiment::run() {
    const auto outcome = std::make_shared<Report::State>();
    try {
        outcome->report = m_state->client.run(m_state->load(), m_state->options);
    } catch (const clwb::Failure& failure) {
        outcome->report = clwb::Report::of(failure);
    }
    return Report(outcome);
}

} // namespace clworkbench
