#include "core/replay/loop_index.h"

#include <utility>

namespace clwb::replaying {
namespace {

/// Follows the passes that are under way. An event gives only the pass of its innermost loop, so the pass of an outer
/// loop that begins with an inner one is inferred.
class PassTracker {
public:
    PassTracker(const ItemIndex& index, std::vector<LoopPass>& passes) : m_index(index), m_passes(passes) {}

    /// Takes each step in turn, and returns its innermost pass.
    Index passOf(Index step) {
        const Site& site = m_index.siteOf(step);
        const std::vector<OutlineLoop>& loops = m_index.kernel().outline.loops;
        m_chain.clear();
        for (auto loop = site.loop; loop; loop = loops[*loop].parent)
            m_chain.insert(m_chain.begin(), static_cast<Index>(*loop));

        // The passes of the callers stay open, and so do those of the loops around this step.
        std::size_t kept = 0, matched = 0;
        while (kept < m_open.size() && m_index.calls()[m_open[kept].call].depth < m_index.callOf(step).depth)
            ++kept;
        while (kept < m_open.size() && matched < m_chain.size() && m_open[kept].call == m_index.steps()[step].call &&
               m_passes[m_open[kept].pass].loop == m_chain[matched]) {
            ++kept;
            ++matched;
        }
        m_open.resize(kept);

        if (matched > 0 && matched == m_chain.size())
            continueLoop(step);
        else if (matched > 0 && m_open.back().firstInnerLoop == m_chain[matched])
            beginNextPass(step, m_passes[m_open.back().pass].number + 1);
        for (; matched < m_chain.size(); ++matched)
            beginLoop(step, matched);
        for (Open& open : m_open) {
            m_passes[open.pass].lastStep = step;
            if (open.call == m_index.steps()[step].call)
                open.lastPosition = site.position;
        }
        return m_open.empty() ? noIndex : m_open.back().pass;
    }

private:
    struct Open {
        Index pass = 0;
        Index call = 0;
        Index firstInnerLoop = noIndex; ///< if the pass began with a step of that loop
        bool isNumberKnown = true;
        std::size_t lastPosition = 0;
    };

    void beginLoop(Index step, std::size_t level) {
        const bool isInnermost = level + 1 == m_chain.size();
        m_passes.push_back({.loop = m_chain[level],
                            .number = isInnermost ? m_index.eventOf(step).pass() : 0,
                            .firstStep = step,
                            .outer = m_open.empty() ? noIndex : m_open.back().pass});
        m_open.push_back({.pass = static_cast<Index>(m_passes.size() - 1),
                          .call = m_index.steps()[step].call,
                          .firstInnerLoop = isInnermost ? noIndex : m_chain[level + 1],
                          .isNumberKnown = isInnermost || !m_index.beginsLate()});
    }

    void beginNextPass(Index step, Index number) {
        Open& open = m_open.back();
        const Index previous = open.pass;
        open.pass = m_passes[previous].next = static_cast<Index>(m_passes.size());
        m_passes.push_back({.loop = m_passes[previous].loop,
                            .number = number,
                            .firstStep = step,
                            .outer = m_passes[previous].outer,
                            .previous = previous});
    }

    /// For a step whose innermost loop is the innermost open one.
    void continueLoop(Index step) {
        const Site& site = m_index.siteOf(step);
        const Index number = m_index.eventOf(step).pass();
        const bool jumpsBack = site.position < m_open.back().lastPosition;
        LoopPass& pass = m_passes[m_open.back().pass];
        if (!std::exchange(m_open.back().isNumberKnown, true)) {
            pass.number = site.isLoopCondition && jumpsBack && number > 0 ? number - 1 : number;
            m_open.back().firstInnerLoop = noIndex;
        }
        if (number > pass.number) {
            beginNextPass(step, number);
            m_open.back().firstInnerLoop = noIndex;
        } else if (number < pass.number) {
            // The loop has begun again, so a pass of the loop around it has, without a step of its own.
            m_open.pop_back();
            if (m_chain.size() > 1)
                beginNextPass(step, m_passes[m_open.back().pass].number + 1);
            beginLoop(step, m_chain.size() - 1);
        } else if (jumpsBack && site.kind == SiteKind::Statement && !site.isLoopCondition) {
            pass.increment = step;
        }
    }

    const ItemIndex& m_index;
    std::vector<LoopPass>& m_passes;
    std::vector<Open> m_open;   ///< outermost first
    std::vector<Index> m_chain; ///< the loops around the current step in its function, outermost first
};

} // namespace

LoopIndex::LoopIndex(const ItemIndex& index) : occurrences(index.kernel().sites.size()) {
    PassTracker tracker(index, passes);
    passOfStep.reserve(index.stepCount());
    for (Index step = 0; step < index.stepCount(); ++step) {
        passOfStep.push_back(tracker.passOf(step));
        occurrences[index.eventOf(step).site()].push_back(step);
    }
    for (Index i = 0; i < index.effects().size(); ++i)
        if (const Effect& effect = index.effects()[i]; index.isSharedAccess(effect))
            occurrences[index.eventOf(effect).site()].push_back(i);
    passes.shrink_to_fit();
}

} // namespace clwb::replaying
