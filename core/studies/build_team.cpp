#include "core/studies/build_team.h"

#include <future>
#include <thread>

namespace clwb {

void BuildTeam::growTo(std::size_t wanted) {
    for (std::optional<Client> helper; size() < wanted && (helper = m_own.another());)
        m_helpers.push_back(std::move(*helper));
}

void BuildTeam::stopHelpers() {
    std::vector<std::jthread> endings; // in parallel, since a process that has used a GPU is slow to end
    for (Client& helper : m_helpers)
        endings.emplace_back([](Client) {}, std::move(helper));
    m_helpers.clear();
}

std::vector<Report> BuildTeam::check(const std::vector<Job>& jobs, const CallOptions& options) {
    const CallOptions silent{{}, options.stop, options.timeout};
    std::vector<std::future<Report>> pending;
    for (std::size_t i = 1; i < jobs.size(); ++i)
        pending.push_back(
            std::async(std::launch::async, [&, i] { return m_helpers.at(i - 1).check(jobs[i], silent); }));
    std::vector<Report> reports{m_own.check(jobs.front(), options)};
    for (std::future<Report>& report : pending)
        reports.push_back(report.get());
    return reports;
}

} // namespace clwb
