#include "core/client/client.h"

#include "core/base/format.h"
#include "core/data/npy.h"
#include "core/report/report_json.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace clwb {
namespace {

/// PoCL leaks memory and mappings with every program.
constexpr std::size_t buildsPerRunner = 200;

/// The engine does not know what its machine is called here.
template <class Answer>
Answer fromHost(Answer answer, const std::string& host) {
    for (Diagnostic& diagnostic : answer.diagnostics)
        if (const Code code = diagnostic.code;
            !host.empty() && (code == Code::NoCompiler || code == Code::NoDevice || code == Code::FileError ||
                              code == Code::DriverLeftOut))
            diagnostic.message = formatted("on {}, {}", host, diagnostic.message);
    if constexpr (std::is_same_v<Answer, DeviceListing>) {
        for (ListedPlatform& platform : answer.platforms)
            for (ListedDevice& device : platform.devices)
                device.summary.host = host;
    } else {
        for (DeviceSummary& device : answer.devices)
            device.host = host;
    }
    return answer;
}

} // namespace

Client::Client(std::unique_ptr<Transport> transport) : m_transport(std::move(transport)) {}

std::optional<Client> Client::another() const {
    std::unique_ptr<Transport> transport = m_transport->another();
    return transport ? std::optional<Client>(std::move(transport)) : std::nullopt;
}

template <class Read>
auto Client::call(Action action, const Json& body, const CallOptions& options, Read read) {
    if (!m_transport->isAlive()) {
        m_hasValues = m_isTainted = false;
        m_builds = 0;
    }
    const Json reply = m_transport->call(action, body, options);
    try {
        return read(reply);
    } catch (const std::exception& error) {
        m_transport->retire();
        throw Failure(Status::Crashed,
                      {.code = Code::Crashed,
                       .message = formatted("the runner's reply is malformed ({}): run again", error.what())});
    }
}

DeviceListing Client::listDevices(bool withImageFormats, const CallOptions& options) {
    try {
        return fromHost(call(Action::ListDevices, {{"image_formats", withImageFormats}}, options, listingFromJson),
                        host());
    } catch (const Failure& failure) {
        return {.diagnostics = {failure.diagnostic}};
    }
}

Report Client::report(Action action, const Json& body, const CallOptions& options) {
    try {
        Report report = fromHost(call(action, body, options, reportFromJson), host());
        m_builds += report.build && !report.build->cached ? 1 : 0;
        if (report.status == Status::DriverError) // on a GPU, the context is now unusable
            m_transport->retire();
        return report;
    } catch (const Failure& failure) {
        return Report::of(failure);
    }
}

Report Client::check(const Job& job, const CallOptions& options) {
    return report(Action::Check, toJson(job), options);
}

Report Client::compile(const Job& job, const CallOptions& options) {
    return report(Action::Compile, toJson(job), options);
}

Report Client::measureCeilings(const std::string& device, const CallOptions& options) {
    return report(Action::MeasureCeilings, toJson(Job{.device = device}), options);
}

Report Client::run(const Job& job, const CallOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    Report result = runToVerdict(job, options);
    refine(result, options.after(std::chrono::steady_clock::now() - start));
    return result;
}

void Client::refine(Report& ran, const CallOptions& options, std::chrono::nanoseconds slice) {
    if (!std::exchange(ran.timingIsPending, false) || !m_transport->isAlive())
        return;
    Report timed = report(Action::Time, {{"slice_ns", slice.count()}}, options);
    ran.timingIsPending = timed.timingIsPending;
    if (timed.status != Status::Built)
        ran.fail({timed.status, timed.diagnostics.at(0)});
    else if (!timed.kernels.empty())
        ran.kernels = std::move(timed.kernels);
}

Report Client::runToVerdict(const Job& job, const CallOptions& options) {
    // Replacing the runner drops the last run's values, so it waits until they are replaced anyway.
    if (m_isTainted || job.sanitize || m_builds >= buildsPerRunner)
        m_transport->retire();
    Report result = report(Action::Run, toJson(job), options);
    m_hasValues = !result.results.empty();
    m_isTainted = job.sanitize ||
                  result.status == Status::KernelFault; // it has only Oclgrind, or a write may have passed the guard
    return result;
}

MemoryStudy Client::measureMemory(const MemoryRequest& request, const CallOptions& options) {
    try {
        MemoryStudy study =
            fromHost(call(Action::MeasureMemory, toJson(request), options, memoryStudyFromJson), host());
        if (study.status == Status::DriverError)
            m_transport->retire();
        return study;
    } catch (const Failure& failure) {
        return {.status = failure.status, .diagnostics = {failure.diagnostic}};
    }
}

bool Client::hasValues() {
    return m_hasValues && m_transport->isAlive();
}

std::optional<Page> Client::page(const ResultRange& range, const CallOptions& options) {
    try {
        return hasValues() ? std::optional(call(Action::Page, toJson(range), options, pageFromJson)) : std::nullopt;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

std::optional<std::uint64_t> Client::findMismatch(const ResultRange& range, const CallOptions& options) {
    const auto read = [](const Json& reply) {
        return reply.is_null() ? std::nullopt : std::optional(reply.get<std::uint64_t>());
    };
    try {
        return hasValues() ? call(Action::FindMismatch, toJson(range), options, read) : std::nullopt;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

std::optional<Overview> Client::overview(const OverviewRequest& request, const CallOptions& options) {
    try {
        return hasValues() ? std::optional(call(Action::Overview, toJson(request), options, overviewFromJson))
                           : std::nullopt;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

std::string Client::npyOf(std::size_t index, const Result& result, const CallOptions& options) {
    constexpr std::uint64_t scalarsAtOnce = std::uint64_t{1} << 20;
    if (!hasValues())
        refuse(Code::FileError, {}, formatted("the values of {} ended with their runner: run again", result.name));
    std::vector<std::uint64_t> shape = result.shape.empty() ? std::vector{result.count} : result.shape;
    if (result.type.lanes > 1)
        shape.push_back(result.type.lanes);
    std::string bytes = npyPrefix(result.type.scalar, shape);
    bytes.reserve(bytes.size() + result.scalars() * sizeOf(result.type.scalar));
    for (std::uint64_t first = 0; first < result.scalars(); first += scalarsAtOnce)
        bytes += call(Action::Bytes, toJson(ResultRange{index, first, scalarsAtOnce}), options,
                      [](const Json& reply) { return reply.get<std::string>(); });
    return bytes;
}

} // namespace clwb
