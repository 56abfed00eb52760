#include "core/replay/item_index.h"

namespace clwb::replaying {
namespace {

using recording_layout::Event;
using recording_layout::Part;

bool isAccessSite(const Site& site) {
    return site.kind == SiteKind::Access || site.kind == SiteKind::Pixel;
}

bool isPiece(const Event& event) {
    return event.part() == Part::ValueRead || event.part() == Part::ValueWritten;
}

std::uint8_t bitOf(Part part) {
    return part == Part::ValueRead ? 1 : 2;
}

/// For each Main event, the bits of the values that follow it.
std::vector<std::uint8_t> valuePartsOf(const std::vector<Event>& events, std::size_t sites) {
    std::vector<std::uint8_t> parts(events.size());
    std::vector<Index> latestMain(sites, noIndex);
    for (Index i = 0; i < events.size(); ++i) {
        const Event& event = events[i];
        if (event.site() >= sites)
            continue;
        if (!isPiece(event))
            latestMain[event.site()] = i;
        else if (event.pieceOffset() == 0 && latestMain[event.site()] != noIndex)
            parts[latestMain[event.site()]] |= bitOf(event.part());
    }
    return parts;
}

/// Gives a value the size of its type. Where the device lays the type out otherwise, nothing is left of it.
void fitToType(Contents& value, const ValueType& type) {
    const std::size_t size = value.bytes.size();
    const bool isNumber = type.kind == ValueType::Kind::Number;
    const bool lacksOnlyPadding = isNumber && size == sizeOf(type.element.scalar) * type.element.lanes;
    const bool isCut = size == recording_layout::mostValueBytes && type.bytes > size;
    if (type.bytes == 0 || size == type.bytes || lacksOnlyPadding || isCut)
        return;
    const bool isInteger = isNumber && type.element.lanes == 1 && !isFloating(type.element.scalar);
    if (size != 4 || type.bytes != 8 || !(isInteger || type.kind == ValueType::Kind::Pointer)) {
        value = {};
        return;
    }
    const bool isNegative = isInteger && lowestOf(type.element.scalar) < 0 && value.bytes.back() >= std::byte{0x80};
    value.bytes.resize(8, isNegative ? std::byte{0xff} : std::byte{0});
    value.marks.resize(8, Contents::Mark::Set);
}

} // namespace

const ValueType& typeAt(const InstrumentedKernel& kernel, std::size_t type) {
    static const ValueType unknown;
    return type < kernel.outline.types.size() ? kernel.outline.types[type] : unknown;
}

std::vector<ByteRange> Extent::usedRanges() const {
    std::vector<ByteRange> ranges;
    const std::int64_t laneBytes = whole.bytes / lanes;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        if ((laneMask >> lane & 1) == 0)
            continue;
        const std::int64_t offset = whole.offset + laneBytes * lane;
        if (!ranges.empty() && ranges.back().end() == offset)
            ranges.back().bytes += laneBytes;
        else
            ranges.push_back({offset, laneBytes});
    }
    return ranges;
}

ItemIndex::ItemIndex(const InstrumentedKernel& kernel, const Recording& recording, const RecordedItem& item)
    : m_kernel(kernel), m_recording(recording), m_item(item) {
    const std::vector<std::uint8_t> valueParts = valuePartsOf(item.events, kernel.sites.size());
    std::vector<Index> latestMain(kernel.sites.size(), noIndex);
    for (Index i = 0; i < item.events.size(); ++i) {
        const Event& event = item.events[i];
        if (event.site() == 0 || event.site() >= kernel.sites.size())
            continue;
        if (isPiece(event)) {
            if (event.pieceOffset() == 0)
                addValueEffect(i, latestMain[event.site()]);
        } else if (isStepSite(kernel.sites[event.site()])) {
            addStep(i);
        } else {
            latestMain[event.site()] = i;
            addMainEffects(i, valueParts[i]);
        }
    }
    setDepths();
    if (item.isCut() && !m_steps.empty()) {
        m_effects.resize(m_steps.back().firstEffect);
        // A caller that was inferred from the dropped step has no place to show.
        for (Call& call : m_calls)
            if (call.callerStep == stepCount() - 1)
                call.parent = call.callerStep = noIndex;
        m_steps.pop_back();
    }
    if (m_steps.empty())
        m_effects.clear();
    m_steps.shrink_to_fit();
    m_effects.shrink_to_fit();
}

void ItemIndex::addStep(Index event) {
    const Site& site = m_kernel.sites[m_item.events[event].site()];
    m_steps.push_back({event, static_cast<Index>(m_effects.size()), callFor(site)});
    for (const std::uint32_t object : site.declares)
        m_effects.push_back({event, noIndex, static_cast<std::uint16_t>(object), Effect::Kind::Declare});
}

/// The call that the next step belongs to. No function is on a stack twice, which bounds the depth of damaged events.
Index ItemIndex::callFor(const Site& site) {
    const bool isEntry = site.kind == SiteKind::Entry;
    const Index current = m_steps.empty() ? noIndex : m_steps.back().call;
    Index root = noIndex;
    for (Index call = current; call != noIndex; call = m_calls[call].parent) {
        if (m_calls[call].function == site.function)
            return call;
        root = call;
    }
    const auto added = static_cast<Index>(m_calls.size());
    Call call{.firstStep = stepCount(), .function = site.function, .hasEntry = isEntry};
    const auto isInferred = [&](const Call& other) { return !other.hasEntry && other.function == site.function; };
    const bool isCallerOfRoot = root != noIndex && site.kind == SiteKind::Resumption && beginsLate() &&
                                m_calls[root].function + 1 != m_kernel.outline.functions.size() &&
                                std::ranges::none_of(m_calls, isInferred);
    if (isCallerOfRoot) {
        m_calls[root].parent = added;
        m_calls[root].callerStep = stepCount();
    } else if (current != noIndex) {
        call.parent = current;
        call.callerStep = stepCount() - 1;
    }
    m_calls.push_back(call);
    return added;
}

void ItemIndex::setDepths() {
    for (Call& call : m_calls) {
        const Call* root = &call;
        for (; root->parent != noIndex; root = &m_calls[root->parent])
            ++call.depth;
        if (root->function + 1 != m_kernel.outline.functions.size())
            ++call.depth;
    }
}

std::uint16_t ItemIndex::objectAt(Index event) const {
    const std::uint32_t object = m_item.events[event].object();
    return static_cast<std::uint16_t>(object < m_kernel.objects.size() ? object : unknownObject);
}

/// An access whose value follows takes place where that value stands, so this adds only those that have none.
void ItemIndex::addMainEffects(Index event, std::uint8_t valueParts) {
    const Site& site = m_kernel.sites[m_item.events[event].site()];
    if (isAccessSite(site)) {
        if (site.reads && (valueParts & bitOf(Part::ValueRead)) == 0)
            m_effects.push_back({event, noIndex, objectAt(event), Effect::Kind::Read});
        if (site.writes && (valueParts & bitOf(Part::ValueWritten)) == 0)
            m_effects.push_back({event, noIndex, objectAt(event), Effect::Kind::Write});
    } else if (site.kind == SiteKind::Assignment) {
        m_effects.push_back({event, noIndex, static_cast<std::uint16_t>(site.object), Effect::Kind::Assign});
    } else if (site.kind == SiteKind::Result) {
        m_effects.push_back({event, noIndex, 0, Effect::Kind::Return});
    } else if (site.kind == SiteKind::Branch) {
        m_effects.push_back({event, noIndex, 0, Effect::Kind::Branch});
    }
}

void ItemIndex::addValueEffect(Index event, Index main) {
    const Site& site = m_kernel.sites[m_item.events[event].site()];
    const bool isRead = m_item.events[event].part() == Part::ValueRead;
    if (isAccessSite(site) && main != noIndex)
        m_effects.push_back({main, event, objectAt(main), isRead ? Effect::Kind::Read : Effect::Kind::Write});
    else if (site.kind == SiteKind::Assignment)
        m_effects.push_back({event, event, static_cast<std::uint16_t>(site.object), Effect::Kind::Assign});
    else if (site.kind == SiteKind::Result)
        m_effects.push_back({event, event, 0, Effect::Kind::Return});
}

Index ItemIndex::endEffect(Index step) const {
    return step + 1 < stepCount() ? m_steps[step + 1].firstEffect : static_cast<Index>(m_effects.size());
}

Index ItemIndex::stepOf(Index effect) const {
    const auto after = std::ranges::upper_bound(m_steps, effect, {}, &Step::firstEffect);
    return after == m_steps.begin() ? 0 : static_cast<Index>(after - m_steps.begin() - 1);
}

std::optional<Index> ItemIndex::stepNumbered(std::uint64_t number) const {
    const std::uint64_t first = std::max<std::uint64_t>(1, m_recording.firstStep);
    if (number < first || number - first >= stepCount())
        return std::nullopt;
    return static_cast<Index>(number - first);
}

AddressSpace ItemIndex::spaceOf(const Effect& effect) const {
    const Site& site = siteOf(effect);
    return effect.object > nullObject && site.kind != SiteKind::Pixel ? m_kernel.objects[effect.object].space
                                                                      : site.space;
}

bool ItemIndex::isSharedAccess(const Effect& effect) const {
    return (effect.kind == Effect::Kind::Read || effect.kind == Effect::Kind::Write) &&
           spaceOf(effect) != AddressSpace::Private;
}

Extent ItemIndex::extentOf(const Effect& effect) const {
    const Site& site = siteOf(effect);
    const Event& event = eventOf(effect);
    std::uint64_t bytes = typeAt(m_kernel, site.type).bytes;
    std::int64_t offset = 0;
    if (effect.kind == Effect::Kind::Declare || effect.kind == Effect::Kind::Assign) {
        bytes = typeAt(m_kernel, m_kernel.objects[effect.object].type).bytes;
    } else if (site.kind == SiteKind::Pixel) {
        constexpr std::uint64_t largestPixel = 16;
        const bool isBound = effect.object < m_recording.memories.size();
        bytes =
            isBound ? std::clamp<std::uint64_t>(m_recording.memories[effect.object].pixelBytes, 1, largestPixel) : 1;
        return {{event.offset() * static_cast<std::int64_t>(bytes), static_cast<std::int64_t>(bytes)}};
    } else if (site.kind == SiteKind::Access) {
        constexpr std::uint64_t mostEventBytes = 1023;
        offset = event.offset();
        if (site.isCollective && !site.hasRoughExtent) // a strided copy is shown as its first element
            return {{offset, event.context()}};
        bytes = event.bytes() < mostEventBytes ? event.bytes() : std::max({mostEventBytes, site.bytes, bytes});
    }
    const ByteRange whole{offset, static_cast<std::int64_t>(bytes)};
    const bool hasLanes = effect.kind != Effect::Kind::Declare && site.lanes > 1 && site.lanes <= 16 &&
                          bytes % site.lanes == 0 && (site.laneMask & ((1U << site.lanes) - 1)) != 0;
    return hasLanes ? Extent{whole, site.lanes, site.laneMask} : Extent{whole};
}

Contents ItemIndex::valueOf(const Effect& effect) const {
    Contents value;
    const ValueType& type = typeAt(m_kernel, siteOf(effect).type);
    if (effect.value == noIndex) {
        const bool isPointer = effect.kind == Effect::Kind::Assign || effect.kind == Effect::Kind::Return;
        if (isPointer && type.kind == ValueType::Kind::Pointer)
            value.pointee = {objectAt(effect.event), eventOf(effect).offset()};
        return value;
    }
    const Event& first = m_item.events[effect.value];
    value.bytes.reserve(std::min(type.bytes, recording_layout::mostValueBytes));
    for (Index i = effect.value; i < m_item.events.size(); ++i) {
        const Event& piece = m_item.events[i];
        if (piece.site() != first.site() || piece.part() != first.part() || piece.pieceOffset() != value.bytes.size() ||
            piece.pieceBytes() == 0 || piece.pieceBytes() > 8 || value.bytes.size() >= recording_layout::mostValueBytes)
            break;
        for (std::uint32_t byte = 0; byte < piece.pieceBytes(); ++byte)
            value.bytes.push_back(static_cast<std::byte>(piece.piece() >> 8 * byte));
    }
    value.marks.assign(value.bytes.size(), Contents::Mark::Set);
    fitToType(value, type);
    return value;
}

} // namespace clwb::replaying
