#include "core/client/runner_process.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/client/remote.h"
#include "core/platform/polling.h"
#include "core/protocol/message_json.h"
#include "core/protocol/version.h"
#include "core/report/device.h"

#include <thread>

namespace clwb {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::size_t keptErrorBytes = 4000;
constexpr std::chrono::milliseconds pollInterval{100};
constexpr const char* startingStage = "starting";
constexpr std::chrono::seconds startTimeout{30};

[[noreturn]] void fail(Status status, Code code, std::string message, std::string detail = {}) {
    throw Failure(status, {.code = code, .message = std::move(message), .detail = std::move(detail)});
}

std::chrono::duration<double> driverTimeout(const Environment& environment) {
    constexpr const char* name = "CLWB_DRIVER_SECONDS";
    const char* chosen = environment.contains(name) ? environment.at(name).c_str() : std::getenv(name);
    const auto seconds = Number::fromText(chosen ? chosen : "");
    return std::chrono::duration<double>(seconds && seconds->real() > 0 ? seconds->real() : 15);
}

std::string likelyCause(const ProcessEnd& end, const std::string& stage, const std::string& crashCause) {
    if (end.wasKilled())
        return "the system may have run out of memory; make the buffers smaller";
    if (stage.starts_with("computing")) {
        if (end.wasTrapped())
            return "it divides an integer by zero; check the divisor";
        return stage.ends_with("the reference") ? "it probably read or wrote outside an array; check its indices"
                                                : "check that expression";
    }
    if (stage.starts_with("tracing"))
        return "the kernel probably made an invalid access at a place that Sanitize cannot check; try Oclgrind";
    if (stage.starts_with("running") || stage.starts_with("downloading")) {
        if (!crashCause.empty())
            return crashCause + ". If it still crashes, look for an invalid access with Sanitize (F6, or --sanitize)";
        return "a kernel probably read or wrote outside a buffer; find the line with Sanitize (F6, or --sanitize)";
    }
    return "this is a fault of the driver or of clworkbench; try again, or choose another device";
}

} // namespace

RunnerProcess::RunnerProcess(RunnerCommand command) : m_command(std::move(command)) {}

bool RunnerProcess::isAlive() {
    return m_child && !m_child->hasEnded();
}

RunnerProcess::~RunnerProcess() {
    RunnerProcess::retire();
}

void RunnerProcess::retire() {
    // A scheduler's command that is killed cannot give its job back.
    if (m_child && m_command.isScheduled)
        m_child->askToEnd(std::chrono::seconds(3));
    m_child.reset();
}

std::unique_ptr<Transport> RunnerProcess::another() const {
    if (!m_command.host.empty()) // each would be a login of its own
        return nullptr;
    auto other = std::make_unique<RunnerProcess>(m_command);
    other->m_leftOut = m_leftOut;
    return other;
}

void RunnerProcess::start() {
    try {
        m_child = std::make_unique<ChildProcess>(m_command.arguments, m_command.environment);
    } catch (const std::runtime_error& error) {
        if (!m_command.host.empty())
            fail(Status::Crashed, Code::Remote,
                 formatted("ssh could not be started ({}): install OpenSSH's client", error.what()));
        fail(Status::Crashed, Code::Crashed,
             formatted("the runner {} could not be started ({}): clwb must be installed beside clworkbench",
                       inQuotes(m_command.arguments.front()), error.what()));
    }
    m_reader = {};
    m_preamble = m_command.host.empty() ? std::nullopt : std::optional(std::string());
    m_greeted = false;
}

Json RunnerProcess::call(std::string_view action, Json body, const CallOptions& options) {
    Json request{{"action", action}, {"body", std::move(body)}};
    for (;;) {
        const std::size_t leftOut = m_leftOut.size();
        request["left_out"] = m_leftOut;
        try {
            return callOnce(request, options);
        } catch (const Failure&) {
            if (m_leftOut.size() == leftOut)
                throw;
        }
    }
}

void RunnerProcess::blameDriver(std::string fault) {
    m_leftOut[m_driver] = fault;
    fail(Status::Crashed, Code::Crashed, formatted("the driver {} {}: update or remove it", m_driver, fault));
}

Json RunnerProcess::callOnce(const Json& request, const CallOptions& options) {
    if (options.stop.stop_requested())
        fail(Status::Cancelled, Code::Cancelled, "stopped before it began");
    Failure refusal(Status::Crashed, {});
    try {
        const std::string bytes = frame(request);
        if (!isAlive())
            start();
        m_stage = startingStage;
        m_driver.clear();
        m_crashCause.clear();
        m_errors.clear();
        Json answer = exchange(bytes, options);
        if (!answer.contains("failure"))
            return std::move(answer.at("reply"));
        decode(answer.at("failure"), refusal);
    } catch (const Failure&) {
        retire();
        throw;
    } catch (const std::exception& error) {
        retire();
        fail(Status::Crashed, Code::Crashed,
             formatted("the talk with the runner broke down while it was {} ({}): run again", m_stage, error.what()),
             m_errors);
    }
    // A runner that refuses a request is still sound, so it is kept.
    throw Failure(refusal.status, refusal.diagnostic);
}

Json RunnerProcess::exchange(std::string_view request, const CallOptions& options) {
    const Pipe wake;
    const std::stop_callback onStop(options.stop, [&] { wake.writeEnd.writeAll("!"); });
    auto start = SteadyClock::now();
    auto lastHeard = start;
    WatchedDescriptor channel{m_child->channel()}, errors{m_child->errors()}, stopped{wake.readEnd};
    std::array<char, 65536> block;
    for (;;) {
        while (std::optional<Json> message = m_reader.take()) {
            if (!std::exchange(m_greeted, true)) {
                takeGreeting(*message);
            } else if (message->contains("progress")) {
                const Progress progress = decoded<Progress>(message->at("progress"));
                m_stage = progress.stage;
                m_driver = progress.driver;
                if (!progress.crashCause.empty())
                    m_crashCause = progress.crashCause;
                lastHeard = SteadyClock::now();
                if (!progress.pass.empty())
                    *options.loopAdvancedAt = lastHeard;
                if (options.progress)
                    options.progress(progress);
            } else {
                return std::move(*message);
            }
        }
        if (!m_greeted && m_command.isScheduled) {
            start = SteadyClock::now();
            waitInQueue(options);
        }
        const auto elapsed = SteadyClock::now() - start;
        if (options.stop.stop_requested())
            fail(Status::Cancelled, Code::Cancelled, "stopped while " + m_stage);
        if (options.timeout && options.charged(elapsed) > *options.timeout)
            fail(Status::TimedOut, Code::TimedOut,
                 formatted("still {} when the time was up: look for an endless loop, or allow more time", m_stage));
        if (const auto timeout = driverTimeout(m_command.environment);
            !m_driver.empty() && SteadyClock::now() - lastHeard > timeout)
            blameDriver(formatted("hung for {:g} s (CLWB_DRIVER_SECONDS sets that limit)", timeout.count()));
        if (!m_greeted && elapsed > startTimeout && !m_command.host.empty())
            fail(Status::Crashed, Code::Remote,
                 formatted("the login on {0} did not start clwb in time, and may be waiting for an "
                           "answer: check that 'ssh {0} true' ends by itself",
                           m_command.host),
                 m_preamble.value_or("") + m_errors);
        if (!m_greeted && elapsed > startTimeout)
            throw std::runtime_error("it did not answer");

        channel.wantsToWrite = !request.empty() && !m_preamble;
        if (!waitForAny({&channel, &errors, &stopped}, pollInterval) && m_child->hasEnded())
            failAfterDeath();
        if (errors.canRead)
            errors.isOpen = readErrors();
        if (channel.canWrite)
            request.remove_prefix(channel.descriptor.sendSome(request));
        if (channel.canRead) {
            const std::size_t count = channel.descriptor.readSome(block.data(), block.size());
            if (count == 0)
                failAfterDeath();
            receive({block.data(), count});
        }
    }
}

/// Tells what the scheduler said last. The time in its queue counts towards no timeout.
void RunnerProcess::waitInQueue(const CallOptions& options) {
    *options.loopAdvancedAt = SteadyClock::now();
    const std::vector<std::string_view> lines = splitLines(trimmed(m_errors));
    const std::string stage = "waiting for " + inQuotes(m_command.host.substr(viaPrefix.size())) +
                              (lines.empty() ? "" : formatted(" ({})", trimmed(lines.back())));
    if (std::exchange(m_stage, stage) != stage && options.progress)
        options.progress({.stage = stage, .isWaitingInQueue = true});
}

void RunnerProcess::receive(std::string_view bytes) {
    if (!m_preamble)
        return m_reader.append(bytes);
    std::string& text = m_preamble->append(bytes);
    if (const auto marker = text.find(remoteMarker); marker != text.npos) {
        m_reader.append(std::string_view(text).substr(marker + remoteMarker.size()));
        m_preamble.reset();
    } else if (text.size() > keptErrorBytes) {
        text.erase(0, text.size() - keptErrorBytes);
    }
}

void RunnerProcess::takeGreeting(const Json& message) {
    if (message.value("protocol", 0) == protocolVersion && message.value("version", "") == productVersion())
        return;
    if (!m_command.host.empty())
        failForAnotherVersion(m_command.host, message.value("version", "unknown"));
    fail(Status::Crashed, Code::Crashed,
         formatted("the runner {} is of another version: install clwb and clworkbench together",
                   inQuotes(m_command.arguments.front())));
}

bool RunnerProcess::readErrors() {
    std::array<char, 4096> block;
    const std::size_t count = m_child->errors().readSome(block.data(), block.size());
    m_errors.append(block.data(), count);
    if (m_errors.size() > keptErrorBytes)
        m_errors.erase(0, m_errors.size() - keptErrorBytes);
    return count > 0;
}

void RunnerProcess::failAfterDeath() {
    // ssh closes its output a moment before it knows the exit code.
    for (int tries = 0; !m_command.host.empty() && tries < 200 && !m_child->hasEnded(); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    m_child->kill(); // a runner that is already dying still reports the signal that ended it
    ProcessEnd end = m_child->wait();
    WatchedDescriptor errors{m_child->errors()};
    for (int blocks = 0; blocks < 64 && waitForAny({&errors}, {}) && errors.canRead && readErrors();)
        ++blocks;
    if (m_command.isScheduled)
        failIfJobEnded(m_command.host, end, m_preamble.value_or("") + m_errors, m_greeted ? m_stage : "");
    if (!m_command.host.empty()) {
        if (remoteSignalOf(end) == 0 || !m_greeted)
            failRemotely(m_command.host, end, m_preamble.value_or("") + m_errors, m_greeted ? m_stage : "");
        end = {0, remoteSignalOf(end)};
    }
    if (!m_driver.empty())
        blameDriver(formatted("crashed ({})", end.text()));
    fail(Status::Crashed, Code::Crashed,
         formatted("the runner died ({}) while {}: {}", end.text(), m_stage, likelyCause(end, m_stage, m_crashCause)),
         std::string(trimmed(m_errors)));
}

} // namespace clwb
