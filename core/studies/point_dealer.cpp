#include "core/studies/point_dealer.h"

#include <algorithm>

namespace clwb {

PointDealer::PointDealer(Tuning& tuning, const TuneSpace& space, const TuneJournal& journal, const Experiment& untuned,
                         std::optional<Seconds> budget, const OnUpdate<Tuning>& onUpdate)
    : m_tuning(tuning), m_space(space), m_journal(journal), m_untuned(untuned), m_onUpdate(onUpdate), m_search(space),
      m_budget(budget.value_or(m_search.isGuided() ? Seconds(60) : Seconds::max())) {
    tuning.isGuided = m_search.isGuided();
    std::set<TuneIndices> seen;
    for (TunePoint& point : journal.read()) {
        const auto indices = space.find(point.values);
        if (!indices || !seen.insert(*indices).second)
            continue;
        point.values = space.valuesAt(*indices);
        m_earlierSeconds = std::max(m_earlierSeconds, point.atSeconds);
        add(*indices, std::move(point));
    }
    TuneValues own;
    for (const Named<Expr>* list : {&untuned.params, &untuned.defines})
        std::ranges::copy_if(*list, std::back_inserter(own),
                             [&](const auto& entry) { return findNamed(space.axes(), entry.first) != nullptr; });
    if (const auto start = space.find(own); start && m_search.isGuided())
        m_search.suggest(*start);
}

PointDealer::Seconds PointDealer::elapsed() const {
    return std::chrono::steady_clock::now() - m_start;
}

void PointDealer::add(const TuneIndices& indices, TunePoint point) {
    Experiment applied = m_untuned;
    applyValues(applied, point.values, m_space.step());
    point.isUntuned = applied == m_untuned;
    const std::optional<double> timeNs = point.run.counts() ? std::optional(point.run.time->medianNs) : std::nullopt;
    m_search.tell(indices, timeNs);
    if (timeNs)
        m_bestNs = std::min(*timeNs, m_bestNs.value_or(*timeNs));
    m_tuning.points.push_back(std::move(point));
}

std::vector<TuneIndices> PointDealer::take(std::size_t most, const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    std::vector<TuneIndices> points;
    m_changed.wait(lock, stop, [&] {
        for (; points.size() < most && !m_lost.empty(); m_lost.pop_back())
            points.push_back(m_lost.back());
        while (points.size() < most && !m_hasRunOut && isInTime()) {
            std::optional<TuneIndices> point = m_search.next();
            m_hasRunOut = !point;
            if (point)
                points.push_back(std::move(*point));
        }
        return !points.empty() || m_held == 0;
    });
    m_held += points.size();
    return points;
}

void PointDealer::record(const TuneIndices& indices, TunePoint point) {
    const std::scoped_lock lock(m_mutex);
    point.atSeconds = m_earlierSeconds + elapsed().count();
    m_journal.add(point);
    add(indices, std::move(point));
    ++m_measured;
    --m_held;
    m_changed.notify_all();
}

void PointDealer::giveBack(const TuneIndices& indices, bool isLost) {
    const std::scoped_lock lock(m_mutex);
    if (isLost)
        m_lost.push_back(indices);
    m_hasSkipped = m_hasSkipped || !isLost;
    --m_held;
    m_changed.notify_all();
}

/// Each update has all the points, so updates come less often as those grow in number.
void PointDealer::announce(std::string stage) {
    const std::scoped_lock lock(m_mutex);
    m_tuning.stage = std::move(stage);
    m_tuning.fraction = 0.9 * fractionDone();
    const auto now = std::chrono::steady_clock::now();
    if (m_tuning.isGuided && now - m_lastUpdate < std::chrono::milliseconds(m_tuning.points.size()))
        return;
    m_lastUpdate = now;
    m_onUpdate(m_tuning);
}

void PointDealer::warn(Code code, std::string message) {
    const std::scoped_lock lock(m_mutex);
    m_tuning.diagnostics.push_back({Severity::Warning, code, std::move(message)});
}

bool PointDealer::isInTime() {
    const std::scoped_lock lock(m_mutex);
    return m_measured == 0 || elapsed() < m_budget;
}

double PointDealer::fractionDone() {
    const std::scoped_lock lock(m_mutex);
    return std::min(1.0, std::max(elapsed() / m_budget, static_cast<double>(m_tuning.points.size()) / m_space.size()));
}

std::optional<double> PointDealer::bestNs() {
    const std::scoped_lock lock(m_mutex);
    return m_bestNs;
}

bool PointDealer::isExhausted() {
    const std::scoped_lock lock(m_mutex);
    return static_cast<double>(m_tuning.points.size()) >= m_space.size() ||
           (m_hasRunOut && !m_hasSkipped && m_lost.empty());
}

} // namespace clwb
