#include "core/replay/motions.h"

#include "core/replay/faults.h"

namespace clwb::replaying {
namespace {

std::uint64_t pointKeyOf(const ItemIndex& index, Index step) {
    const recording_layout::Event& event = index.eventOf(step);
    return std::uint64_t{event.site()} << 32 | event.context();
}

} // namespace

std::optional<Index> movedStep(const ItemIndex& index, Index from, Replay::Motion motion, bool forward) {
    const Index depth = index.callOf(from).depth;
    std::optional<Index> restOfStatement;
    // Going back from step 0 wraps around, which ends the loop too.
    for (Index step = forward ? from + 1 : from - 1; step < index.stepCount(); step = forward ? step + 1 : step - 1) {
        if (motion == Replay::Motion::Into || index.callOf(step).depth < depth)
            return step;
        if (motion == Replay::Motion::Out || index.callOf(step).depth > depth)
            continue;
        // Stepping over a statement also passes the parts of it that follow its calls.
        if (index.siteOf(step).kind != SiteKind::Resumption)
            return step;
        restOfStatement = step;
    }
    return restOfStatement;
}

std::optional<Index> resumingStep(const ItemIndex& index, Index step) {
    Index next = step + 1;
    while (next < index.stepCount() && index.callOf(next).depth > index.callOf(step).depth)
        ++next;
    const bool resumes = next < index.stepCount() && index.steps()[next].call == index.steps()[step].call &&
                         index.siteOf(next).kind == SiteKind::Resumption;
    return resumes ? std::optional(next) : std::nullopt;
}

std::optional<Index> findingStep(const ItemIndex& index, const SourceLine& place) {
    for (const Fault& fault : faultsOf(index))
        if (isOnLine(*fault.site, place))
            return fault.step;
    for (Index step = 0; step < index.stepCount(); ++step) {
        if (isOnLine(index.siteOf(step), place))
            return step;
        // A statement may go on over several lines.
        for (Index effect = index.firstEffect(step); effect < index.endEffect(step); ++effect)
            if (index.isSharedAccess(index.effects()[effect]) && isOnLine(index.siteOf(index.effects()[effect]), place))
                return step;
    }
    return std::nullopt;
}

ProgramPoint::ProgramPoint(const ItemIndex& index, Index step) : key(pointKeyOf(index, step)) {
    for (Index earlier = 0; earlier < step; ++earlier)
        repeats += pointKeyOf(index, earlier) == key ? 1 : 0;
}

std::optional<Index> ProgramPoint::stepIn(const ItemIndex& other) const {
    Index seen = 0;
    for (Index candidate = 0; candidate < other.stepCount(); ++candidate)
        if (pointKeyOf(other, candidate) == key && seen++ == repeats)
            return candidate;
    return std::nullopt;
}

Index matchingStep(const ItemIndex& index, Index step, const ItemIndex& other) {
    if (const auto same = ProgramPoint(index, step).stepIn(other))
        return *same;
    std::vector<std::uint64_t> keys;
    for (Index candidate = 0; candidate < other.stepCount(); ++candidate)
        keys.push_back(pointKeyOf(other, candidate));
    std::ranges::sort(keys);
    while (step > 0 && !std::ranges::binary_search(keys, pointKeyOf(index, step)))
        --step;
    // In a loop made with goto, the other item was at that point fewer times, and its last time is wanted.
    const ProgramPoint shared(index, step);
    if (const auto same = shared.stepIn(other))
        return *same;
    for (Index candidate = other.stepCount(); candidate > 0; --candidate)
        if (pointKeyOf(other, candidate - 1) == shared.key)
            return candidate - 1;
    return 0;
}

} // namespace clwb::replaying
