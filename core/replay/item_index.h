#pragma once

#include "core/replay/contents.h"
#include "core/trace/recording.h"

#include <algorithm>

namespace clwb::replaying {

/// A position among an item's events, steps, calls or effects. It has 32 bits, which keeps the tables small.
using Index = std::uint32_t;
constexpr Index noIndex = UINT32_MAX;

/// One thing that a step did. An access that both reads and writes is two effects.
struct Effect {
    enum class Kind : std::uint8_t { Declare, Assign, Read, Write, Return, Branch };

    Index event = 0;       ///< its Main event, or else the first piece of its value
    Index value = noIndex; ///< the first piece of its value, if it has one
    std::uint16_t object = 0;
    Kind kind = Kind::Declare;
};

struct Step {
    Index event = 0;
    Index firstEffect = 0;
    Index call = 0;
};

/// One execution of a function.
struct Call {
    Index parent = noIndex;
    /// The parent's step that made the call. If the recording begins within the call, the step that resumes after it.
    Index callerStep = noIndex;
    Index firstStep = 0;
    Index depth = 0;
    std::size_t function = 0;
    bool hasEntry = false;
};

/// The bytes of its object that an effect is about. They are `lanes` equal parts, and it uses those of `laneMask`.
struct Extent {
    ByteRange whole;
    std::uint32_t lanes = 1;
    std::uint32_t laneMask = 1;

    std::vector<ByteRange> usedRanges() const;
};

/// One work-item's events, sorted into steps, calls and effects. Every site and object that it gives is in the kernel's
/// tables, however damaged the events are. Offsets may be anything.
class ItemIndex {
public:
    /// All three must outlive it.
    ItemIndex(const InstrumentedKernel& kernel, const Recording& recording, const RecordedItem& item);

    const InstrumentedKernel& kernel() const { return m_kernel; }
    const RecordedItem& item() const { return m_item; }
    bool beginsLate() const { return m_recording.firstStep > 1; }
    bool isWhole() const { return !beginsLate() && !m_item.isCut(); }

    const std::vector<Step>& steps() const { return m_steps; }
    const std::vector<Call>& calls() const { return m_calls; }
    /// In the order in which they took place. In a later part, the first few belong to no step.
    const std::vector<Effect>& effects() const { return m_effects; }
    Index stepCount() const { return static_cast<Index>(m_steps.size()); }

    const recording_layout::Event& eventOf(Index step) const { return m_item.events[m_steps[step].event]; }
    const Site& siteOf(Index step) const { return m_kernel.sites[eventOf(step).site()]; }
    const Call& callOf(Index step) const { return m_calls[m_steps[step].call]; }
    Index firstEffect(Index step) const { return m_steps[step].firstEffect; }
    Index endEffect(Index step) const;
    /// 0 for an effect that precedes all steps.
    Index stepOf(Index effect) const;
    /// The recorded step that has this number among all of the item's steps.
    std::optional<Index> stepNumbered(std::uint64_t number) const;

    const recording_layout::Event& eventOf(const Effect& effect) const { return m_item.events[effect.event]; }
    const Site& siteOf(const Effect& effect) const { return m_kernel.sites[eventOf(effect).site()]; }
    AddressSpace spaceOf(const Effect& effect) const;
    bool isRefused(const Effect& effect) const { return eventOf(effect).part() == recording_layout::Part::Refused; }
    /// Whether it reads or writes memory that is not private.
    bool isSharedAccess(const Effect& effect) const;
    Extent extentOf(const Effect& effect) const;
    /// It is empty, and so NotRecorded, if the effect has no value that fits its site's type.
    Contents valueOf(const Effect& effect) const;

private:
    void addStep(Index event);
    Index callFor(const Site& site);
    void addMainEffects(Index event, std::uint8_t valueParts);
    void addValueEffect(Index event, Index main);
    std::uint16_t objectAt(Index event) const;
    void setDepths();

    const InstrumentedKernel& m_kernel;
    const Recording& m_recording;
    const RecordedItem& m_item;
    std::vector<Step> m_steps;
    std::vector<Call> m_calls;
    std::vector<Effect> m_effects;
};

/// The last of the rising `indices` that is less than `end`, or noIndex.
inline Index lastBefore(const std::vector<Index>& indices, Index end) {
    const auto found = std::ranges::lower_bound(indices, end);
    return found == indices.begin() ? noIndex : found[-1];
}

/// An Opaque type if the kernel has none at this index.
const ValueType& typeAt(const InstrumentedKernel& kernel, std::size_t type);

} // namespace clwb::replaying
