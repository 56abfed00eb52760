#include "ui/model/runner_thread.h"
#include "ui/model/session.h"

namespace clwb::ui {
namespace {

using Lane = RunnerThread::Lane;
using SteadyClock = std::chrono::steady_clock;

/// Other requests wait for one slice at most, and the window hears after each stretch.
constexpr std::chrono::milliseconds slice{5}, stretch{150};

} // namespace

void Session::continueTiming() {
    m_runner->submit(
        Lane::Timing,
        [ran = *m_report, thread = m_runner.get()](Client& client, const CallOptions& options) {
            Report report = ran;
            const auto start = SteadyClock::now();
            do
                client.refine(report, options,
                              client.host().empty() ? slice : stretch); // or the round trips would dominate
            while (report.timingIsPending && SteadyClock::now() - start < stretch && !thread->isAwaited());
            return report;
        },
        [this](Report report) { takeTiming(std::move(report)); });
}

void Session::takeTiming(Report report) {
    if (report.status == Status::Cancelled)
        return endTiming();
    if (report.status != m_report->status) { // a kernel that fails only now and then has not passed
        m_report = std::move(report);
        emit reportChanged();
        updateProblems();
        return endTiming();
    }
    m_report->kernels = std::move(report.kernels);
    if (!report.timingIsPending)
        return endTiming();
    emit timingChanged();
    continueTiming();
}

void Session::abandonTiming(std::chrono::milliseconds patience) {
    if (m_isTiming)
        m_timingPatience.start(patience);
    endTiming();
}

void Session::endTiming() {
    if (!std::exchange(m_isTiming, false))
        return;
    m_timingDelay.stop();
    m_runner->forget(Lane::Timing);
    if (m_report && !m_report->sanitized && m_report->status != Status::Cancelled) {
        m_report->timingIsPending = false;
        m_entry.run = RunSummary::of(*m_report);
        m_entry.device =
            m_report->devices.empty() ? "" : m_report->devices.front().name + m_report->devices.front().onHost();
        m_entry.coldCache = m_report->coldCache;
        if (const RunSummary& run = m_entry.run; exitCodeOf(run.status) == 0 && run.time) {
            if (m_previous && m_previous->device == m_entry.device && m_previous->coldCache == m_entry.coldCache &&
                m_previous->run.bytes == run.bytes && m_previous->run.flops == run.flops &&
                (m_previous->sources != m_entry.sources || m_previous->experiment != m_entry.experiment))
                m_speedUp.emplace(*m_previous->run.time, *run.time);
            m_previous = m_entry;
        }
        emit ran(m_entry);
    }
    emit timingChanged();
}

void Session::takeCeilings(const Report& measured) {
    if (!m_report || m_report->devices.empty() || m_report->devices.front() != measured.devices.front())
        return;
    m_report->ceilings = measured.ceilings;
    emit timingChanged();
}

} // namespace clwb::ui
