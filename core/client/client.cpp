#include "core/client/client.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/npy.h"
#include "core/protocol/message_json.h"

#include <utility>

namespace clwb {
namespace {

/// PoCL leaks memory and mappings with every program.
constexpr std::size_t buildsPerRunner = 200;

/// Adds the host's name to a reply's devices, and to the diagnostics that concern the machine. A remote engine does not
/// know the name by which it was reached.
template <class Answer>
Answer withHostName(Answer answer, const std::string& host) {
    for (Diagnostic& diagnostic : answer.diagnostics)
        if (const Code code = diagnostic.code;
            !host.empty() && (code == Code::NoCompiler || code == Code::NoDevice || code == Code::FileError ||
                              code == Code::DriverLeftOut))
            diagnostic.message = DeviceSummary{.host = host}.onHost().substr(1) + ", " + diagnostic.message;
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

template <class Request>
typename Request::Reply Client::send(const Request& request, const CallOptions& options) {
    static_assert(requests::All::contains<Request>, "add the request to requests::All");
    if (!m_transport->isAlive()) {
        m_hasValues = m_needsNewRunner = false;
        m_builds = 0;
    }
    const Json reply = m_transport->call(Request::action, encode(request), options);
    try {
        return decodeReply<typename Request::Reply>(reply);
    } catch (const std::exception& error) {
        m_transport->retire();
        throw Failure(Status::Crashed,
                      {.code = Code::Crashed,
                       .message = formatted("the runner's reply is malformed ({}): run again", error.what())});
    }
}

void Client::sendFiles(const std::vector<DataFile>& files, const CallOptions& options) {
    constexpr std::uint64_t pieceBytes = std::uint64_t{4} << 20;
    if (files.empty())
        return;
    const auto start = std::chrono::steady_clock::now();
    for (const std::string& key : send(requests::OfferFiles{files}, options)) {
        const auto file = std::ranges::find(files, key, &DataFile::key);
        for (std::uint64_t first = 0; file != files.end() && first < file->sizeBytes; first += pieceBytes) {
            if (options.progress)
                options.progress(
                    {"sending " + file->name, static_cast<double>(first) / static_cast<double>(file->sizeBytes)});
            requests::AddToFile piece{key};
            try {
                piece.bytes = file->read(first, std::min(pieceBytes, file->sizeBytes - first));
            } catch (const std::runtime_error& error) {
                refuse(Code::FileError, "/buffers",
                       formatted("cannot read {}: {}", inQuotes(file->name), error.what()));
            }
            send(piece, options.after(std::chrono::steady_clock::now() - start));
        }
    }
}

template <class Request>
typename Request::Reply Client::ask(const Request& request, const CallOptions& options) {
    typename Request::Reply reply;
    try {
        const auto start = std::chrono::steady_clock::now();
        if constexpr (requires { Request::needsFiles; })
            sendFiles(request.job.data, options);
        reply = withHostName(send(request, options.after(std::chrono::steady_clock::now() - start)), host());
    } catch (const Failure& failure) {
        reply.status = failure.status;
        reply.diagnostics = {failure.diagnostic};
    }
    if constexpr (requires { reply.build; })
        m_builds += reply.build && !reply.build->cached ? 1 : 0;
    if (reply.status == Status::DriverError) // on a GPU, the context is now unusable
        m_transport->retire();
    return reply;
}

template <class Request>
std::optional<typename Request::Reply> Client::askAboutValues(const Request& request, const CallOptions& options) {
    if (!hasValues())
        return std::nullopt;
    try {
        return send(request, options);
    } catch (const Failure&) {
        return std::nullopt;
    }
}

DeviceListing Client::listDevices(bool withImageFormats, const CallOptions& options) {
    try {
        return withHostName(send(requests::ListDevices{withImageFormats}, options), host());
    } catch (const Failure& failure) {
        return {.diagnostics = {failure.diagnostic}};
    }
}

Report Client::check(const Job& job, const CallOptions& options) {
    return ask(requests::Check{job}, options);
}

CodeReply Client::compile(const Job& job, const CallOptions& options) {
    return ask(requests::Compile{job}, options);
}

CeilingsReply Client::measureCeilings(const std::string& device, const CallOptions& options) {
    return ask(requests::MeasureCeilings{device}, options);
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
    TimingReply timed = ask(requests::Time{slice.count()}, options);
    ran.timingIsPending = timed.timingIsPending;
    if (timed.status != Status::Built)
        ran.fail({timed.status, timed.diagnostics.at(0)});
    else if (!timed.kernels.empty())
        ran.kernels = std::move(timed.kernels);
}

Report Client::runToVerdict(const Job& job, const CallOptions& options) {
    // A new runner has none of the last run's values, so the change waits for a run, which replaces them anyway.
    if (m_needsNewRunner || job.sanitize || m_builds >= buildsPerRunner)
        m_transport->retire();
    Report result = ask(requests::Run{job}, options);
    m_hasValues = !result.results.empty();
    // A runner that has sanitized has no driver but Oclgrind. After a kernel fault, its memory may be damaged.
    m_needsNewRunner = job.sanitize || result.status == Status::KernelFault;
    return result;
}

Report Client::sanitize(const Job& job, const std::vector<InstrumentedKernel>& kernels, const CallOptions& options) {
    if (m_needsNewRunner || m_builds >= buildsPerRunner)
        m_transport->retire();
    Report result = ask(requests::Sanitize{job, kernels}, options);
    result.sanitized = true;        // a crash or a stop brings no report from the runner
    m_builds += 2 * kernels.size(); // at most: with checks, and with a trace
    m_hasValues = !result.results.empty();
    // A bad access that the checks caught did no harm, but one at an unchecked place may have.
    m_needsNewRunner = result.status == Status::KernelFault && !(result.coverage && result.coverage->unchecked.empty());
    return result;
}

RecordReply Client::record(const Job& job, const std::vector<InstrumentedKernel>& kernels, const RecordRequest& request,
                           const CallOptions& options) {
    m_builds += 2; // as a rule: with the watch, and with the trace
    return ask(requests::RecordLaunch{job, kernels, request}, options);
}

ProfileReply Client::profile(const Job& job, const std::vector<InstrumentedKernel>& kernels,
                             const ProfileRequest& request, const CallOptions& options) {
    ++m_builds;
    return ask(requests::ProfileLaunch{job, kernels, request}, options);
}

ProbeReply Client::probe(const Job& job, const CallOptions& options) {
    return ask(requests::Probe{job}, options);
}

MemoryReply Client::measureMemory(const MemoryRequest& request, const CallOptions& options) {
    return ask(requests::MeasureMemory{request}, options);
}

bool Client::hasValues() {
    return m_hasValues && m_transport->isAlive();
}

std::optional<Page> Client::page(const ResultRange& range, const CallOptions& options) {
    return askAboutValues(requests::GetPage{range}, options);
}

std::optional<std::uint64_t> Client::findMismatch(const ResultRange& range, const CallOptions& options) {
    return askAboutValues(requests::FindMismatch{range}, options).value_or(std::nullopt);
}

std::optional<Overview> Client::overview(const OverviewRequest& request, const CallOptions& options) {
    return askAboutValues(requests::GetOverview{request}, options);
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
        bytes += send(requests::GetBytes{{index, first, scalarsAtOnce}}, options);
    return bytes;
}

} // namespace clwb
