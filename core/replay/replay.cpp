#include "core/replay/replay.h"

#include "core/replay/breakpoints.h"
#include "core/replay/frames.h"
#include "core/replay/grids.h"
#include "core/replay/loop_table.h"
#include "core/replay/motions.h"
#include "core/replay/origins.h"
#include "core/replay/step_display.h"

namespace clwb {
namespace {

std::optional<Moment> momentAt(std::size_t item, std::optional<replaying::Index> step) {
    return step ? std::optional(Moment{item, *step}) : std::nullopt;
}

} // namespace

struct Replay::State : replaying::RecordedGroup {
    using RecordedGroup::RecordedGroup;
};

Replay::Replay(InstrumentedKernel kernel, Recording recording)
    : m_state(std::make_unique<State>(std::move(kernel), std::move(recording))) {
    if (const Moment first = start(); m_state->has(first)) {
        m_state->privateMemory(first.item);
        m_state->loops(first.item);
    }
}

Replay::~Replay() = default;

const InstrumentedKernel& Replay::kernel() const {
    return m_state->kernel();
}

const Recording& Replay::recording() const {
    return m_state->recording();
}

std::size_t Replay::stepCount(std::size_t item) const {
    return item < m_state->itemCount() ? m_state->index(item).stepCount() : 0;
}

Triple Replay::globalIdOf(std::size_t item) const {
    return item < m_state->itemCount() ? m_state->globalIdAt(recording().items[item].localIndex) : recording().item;
}

std::optional<std::size_t> Replay::itemWithId(const Triple& globalId) const {
    for (std::size_t item = 0; item < m_state->itemCount(); ++item)
        if (globalIdOf(item) == globalId)
            return item;
    return std::nullopt;
}

std::uint64_t Replay::numberOf(Moment moment) const {
    return std::max<std::uint64_t>(1, recording().firstStep) + moment.step;
}

Moment Replay::start() const {
    return watchedWrite().value_or(Moment{itemWithId(recording().item).value_or(0), 0});
}

std::optional<Moment> Replay::watchedWrite() const {
    const std::optional<std::size_t> item = itemWithId(recording().item);
    if (!item)
        return std::nullopt;
    return momentAt(*item, m_state->index(*item).stepNumbered(recording().items[*item].header.watchedStep));
}

std::optional<Moment> Replay::findingAt(std::size_t item, const SourceLine& place) const {
    if (item >= m_state->itemCount())
        return std::nullopt;
    return momentAt(item, replaying::findingStep(m_state->index(item), place));
}

std::optional<Moment> Replay::moved(Moment from, Motion motion, bool forward) const {
    if (!m_state->has(from))
        return std::nullopt;
    return momentAt(from.item,
                    replaying::movedStep(m_state->index(from.item), replaying::stepIndexOf(from), motion, forward));
}

std::optional<Moment> Replay::resumptionAfter(Moment moment) const {
    if (!m_state->has(moment))
        return std::nullopt;
    return momentAt(moment.item, replaying::resumingStep(m_state->index(moment.item), replaying::stepIndexOf(moment)));
}

std::optional<Moment> Replay::nextStop(Moment from, const std::vector<Breakpoint>& breakpoints, bool forward) const {
    return m_state->has(from) ? replaying::findStop(*m_state, from, breakpoints, forward) : std::nullopt;
}

Moment Replay::inItem(Moment moment, std::size_t item) const {
    if (!m_state->has(moment) || item >= m_state->itemCount())
        return {item, 0};
    return {item,
            replaying::matchingStep(m_state->index(moment.item), replaying::stepIndexOf(moment), m_state->index(item))};
}

ShownStep Replay::stepAt(Moment moment) const {
    return m_state->has(moment) ? replaying::showStep(*m_state, moment) : ShownStep();
}

std::vector<ShownFrame> Replay::stackAt(Moment moment) const {
    return m_state->has(moment) ? replaying::showStack(*m_state, moment) : std::vector<ShownFrame>();
}

std::vector<LineValues> Replay::lineValuesAt(Moment moment) const {
    return m_state->has(moment) ? replaying::showLineValues(*m_state, moment) : std::vector<LineValues>();
}

std::optional<ShownValue> Replay::valueOf(Moment moment, const std::string& path, std::size_t frame) const {
    return m_state->has(moment) ? replaying::showPath(*m_state, moment, path, frame) : std::nullopt;
}

ValueGrid Replay::acrossGroup(Moment moment, const std::string& path, std::size_t frame) const {
    return m_state->has(moment) ? replaying::groupGrid(*m_state, moment, path, frame) : ValueGrid();
}

ValueGrid Replay::localMemoryAt(Moment moment, std::uint32_t object) const {
    const bool isLocal = object < kernel().objects.size() && kernel().objects[object].space == AddressSpace::Local;
    return isLocal && m_state->has(moment) ? replaying::localGrid(*m_state, moment, object) : ValueGrid();
}

Origin Replay::originOf(Moment moment, const ShownAccess& read) const {
    return m_state->has(moment) ? replaying::findOrigin(*m_state, moment, read) : Origin();
}

std::optional<Moment> Replay::lastSettingOf(Moment moment, const std::string& path, std::size_t frame) const {
    if (!m_state->has(moment))
        return std::nullopt;
    return momentAt(moment.item, replaying::lastSettingStep(*m_state, moment, path, frame));
}

std::optional<LoopTable> Replay::loopAt(Moment moment) const {
    return m_state->has(moment) ? replaying::tabulateLoop(*m_state, moment) : std::nullopt;
}

} // namespace clwb
