#include "core/replay/step_display.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/replay/faults.h"
#include "core/replay/frames.h"
#include "core/replay/places.h"
#include "core/replay/value_display.h"

#include <set>

namespace clwb::replaying {
namespace {

/// Of a larger variable, a step shows only the parts that it set.
constexpr std::uint64_t mostWholeVariableBytes = 256;

/// Narrows an access to a vector down to the lanes that it uses: "a[3].xz".
void keepUsedLanes(ShownAccess& access, const InstrumentedKernel& kernel, const Contents& value, ElementType element,
                   std::uint32_t laneMask) {
    const auto laneBytes = static_cast<std::int64_t>(sizeOf(element.scalar));
    Contents used(element.sizeBytes(), Contents::Mark::NotRecorded);
    std::string names = element.lanes > 4 ? "s" : "";
    unsigned count = 0;
    for (unsigned lane = 0; lane < element.lanes; ++lane) {
        if ((laneMask >> lane & 1) == 0)
            continue;
        used.store({count * laneBytes, laneBytes}, value, count * laneBytes - lane * laneBytes);
        names += laneName(lane, element.lanes).back();
        ++count;
    }
    if (count == 0 || count == element.lanes)
        return;
    access.place += "." + names;
    access.value = ValueDisplay(kernel, used).show(numberType({element.scalar, count}), 0, access.place, access.place);
}

/// "t[3] = 5" for each part of an array or a struct that has changed, unless most of them have.
void addChanges(std::vector<std::string>& texts, const ShownValue& value) {
    const auto changed = static_cast<std::size_t>(std::ranges::count(value.parts, true, &ShownValue::hasChanged));
    if (value.kind == ValueType::Kind::Number || changed == 0 || changed > 3 || changed == value.parts.size()) {
        texts.push_back(value.path + " = " + value.text);
        return;
    }
    for (const ShownValue& part : value.parts)
        if (part.hasChanged)
            addChanges(texts, part);
}

/// Adds what a later step on the same line did. A variable keeps only its latest value.
void addLaterStep(ShownStep& line, ShownStep later) {
    for (ShownValue& value : later.values) {
        std::erase_if(line.values, [&](const ShownValue& old) { return old.path == value.path && old.parts.empty(); });
        line.values.push_back(std::move(value));
    }
    std::ranges::move(later.accesses, std::back_inserter(line.accesses));
    if (later.result)
        line.result = std::move(later.result);
    if (later.condition)
        line.condition = later.condition;
}

/// The first step whose values may stand beside the site's line: the start of the innermost pass under way of a loop
/// around the site, or the increment just before that pass.
Index firstCurrentStep(const InstrumentedKernel& kernel, const LoopIndex& loops, Index step, const Site& site) {
    for (Index pass = loops.passOfStep[step]; pass != noIndex; pass = loops.passes[pass].outer) {
        const LoopPass& current = loops.passes[pass];
        for (auto loop = site.loop; loop; loop = kernel.outline.loops[*loop].parent) {
            if (*loop != current.loop)
                continue;
            const Index increment = current.previous == noIndex ? noIndex : loops.passes[current.previous].increment;
            return std::min(increment, current.firstStep);
        }
    }
    return 0;
}

bool isIncrement(const LoopIndex& loops, Index step) {
    return loops.passOfStep[step] != noIndex && loops.passes[loops.passOfStep[step]].increment == step;
}

/// The values of the line that `step` is on. In a loop's head, the text also names the part that the step ran.
std::string currentLineText(const ItemIndex& index, const LoopIndex& loops, Index step, ShownStep line) {
    const Site& site = index.siteOf(step);
    if (isIncrement(loops, step))
        return "increment: " + line.text();
    if (site.isLoopCondition && line.condition) {
        const std::string outcome = *line.condition ? "condition: true" : "condition: false";
        line.condition.reset();
        const std::string values = line.text();
        return values.empty() ? outcome : values + "   " + outcome;
    }
    const bool startsLoop = step + 1 < index.stepCount() && site.kind == SiteKind::Statement &&
                            index.siteOf(step + 1).isLoopCondition && index.siteOf(step + 1).loop != site.loop &&
                            isOnLine(index.siteOf(step + 1), lineOf(site));
    return startsLoop ? "start: " + line.text() : line.text();
}

} // namespace

ShownAccess showAccess(const ItemIndex& index, Index position) {
    const InstrumentedKernel& kernel = index.kernel();
    const Effect& effect = index.effects()[position];
    const Site& site = index.siteOf(effect);
    const Extent extent = index.extentOf(effect);
    const std::vector<ByteRange> used = extent.usedRanges();
    ShownAccess access{.writes = effect.kind == Effect::Kind::Write,
                       .isAtomic = site.isAtomic,
                       .isRefused = index.isRefused(effect),
                       .space = index.spaceOf(effect),
                       .object = effect.object,
                       .memory = effect.object > nullObject ? kernel.objects[effect.object].name : site.name,
                       .offsetBytes = used.front().offset,
                       .bytes = static_cast<std::uint64_t>(used.back().end() - used.front().offset),
                       .order = position};
    if (site.kind == SiteKind::Pixel) {
        access.index = index.eventOf(effect).offset();
        access.place = formatted("{}[{}]", access.memory, access.index < 0 ? "?" : std::to_string(access.index));
    } else {
        access.index = elementIndexOf(kernel, effect.object, access.offsetBytes);
        access.place = placeName(kernel, effect.object, extent.whole, site.type);
    }
    // What a refused read got is scratch memory's, and says nothing about the device.
    const Contents value = access.isRefused && !access.writes ? Contents() : index.valueOf(effect);
    const ValueType& type = typeAt(kernel, site.type);
    access.value = ValueDisplay(kernel, value).show(type, 0, access.place, access.place);
    if (type.kind == ValueType::Kind::Number && extent.lanes > 1)
        keepUsedLanes(access, kernel, value, type.element, extent.laneMask);
    return access;
}

ShownStep showStep(const RecordedGroup& group, Moment moment) {
    const InstrumentedKernel& kernel = group.kernel();
    const ItemIndex& index = group.index(moment.item);
    const Index step = stepIndexOf(moment);
    const Site& site = index.siteOf(step);
    ShownStep shown{.place = lineOf(site),
                    .function = kernel.outline.functions[site.function].name,
                    .depth = index.callOf(step).depth,
                    .kind = site.kind,
                    .barriers = index.eventOf(step).barriers()};
    std::vector<std::uint32_t> shownObjects;
    for (Index position = index.firstEffect(step); position < index.endEffect(step); ++position) {
        const Effect& effect = index.effects()[position];
        if (group.privateMemory(moment.item).setsVariable(effect)) {
            if (effect.kind == Effect::Kind::Write &&
                typeAt(kernel, kernel.objects[effect.object].type).bytes > mostWholeVariableBytes) {
                shown.values.push_back(showAccess(index, position).value);
                shown.values.back().hasChanged = true;
            } else if (std::ranges::count(shownObjects, effect.object) == 0) {
                shownObjects.push_back(effect.object);
                shown.values.push_back(showVariable(group, moment, effect.object));
            }
        } else if (index.isSharedAccess(effect)) {
            shown.accesses.push_back(showAccess(index, position));
        } else if (effect.kind == Effect::Kind::Return) {
            const Contents value = index.valueOf(effect);
            shown.result =
                ValueDisplay(kernel, value).show(typeAt(kernel, index.siteOf(effect).type), 0, "result", "result");
        } else if (effect.kind == Effect::Kind::Branch && index.siteOf(effect).name != "switch") {
            shown.condition = index.eventOf(effect).outcome() != 0;
        }
    }
    std::ranges::stable_sort(shown.accesses, {}, &ShownAccess::writes);
    for (Fault& fault : faultsOf(index))
        if (fault.step == step)
            shown.faults.push_back(std::move(fault.text));
    return shown;
}

std::vector<LineValues> showLineValues(const RecordedGroup& group, Moment moment) {
    const InstrumentedKernel& kernel = group.kernel();
    const ItemIndex& index = group.index(moment.item);
    const LoopIndex& loops = group.loops(moment.item);
    const Index now = stepIndexOf(moment);
    const std::vector<Index> frames = frameSteps(index, now);
    std::vector<Index> steps;
    for (std::size_t i = 0; i < kernel.sites.size(); ++i) {
        const Site& site = kernel.sites[i];
        if (!isStepSite(site))
            continue;
        const Index latest = lastBefore(loops.occurrences[i], now + 1);
        const auto isInFrame = [&](Index frame) { return index.steps()[frame].call == index.steps()[latest].call; };
        if (latest != noIndex && std::ranges::any_of(frames, isInFrame) &&
            latest >= firstCurrentStep(kernel, loops, now, site))
            steps.push_back(latest);
    }
    std::ranges::sort(steps);
    std::map<std::pair<std::string, int>, ShownStep> lines;
    std::set<const ShownStep*> loopHeads;
    for (const Index step : steps) {
        const Site& site = index.siteOf(step);
        ShownStep& line = lines[{site.file, site.line}];
        ShownStep later = showStep(group, {moment.item, step});
        if (site.kind == SiteKind::Entry) // "a = a" says nothing
            std::erase_if(later.values, [](const ShownValue& value) { return value.text == value.path; });
        if (loopHeads.contains(&line) && isIncrement(loops, step)) // the outcome was that of the values before it
            line.condition.reset();
        if (site.isLoopCondition)
            loopHeads.insert(&line);
        addLaterStep(line, std::move(later));
    }
    const Site& current = index.siteOf(now);
    std::vector<LineValues> values;
    for (const auto& [place, line] : lines) {
        const bool isCurrent = place == std::pair(current.file, current.line);
        if (std::string text = isCurrent ? currentLineText(index, loops, now, line) : line.text(); !text.empty())
            values.push_back({{place.first, place.second}, std::move(text)});
    }
    return values;
}

} // namespace clwb::replaying

namespace clwb {

std::string ShownAccess::text() const {
    if (isRefused)
        return formatted("{}: invalid {}", place, writes ? "write" : "read");
    if (value.state != ShownValue::State::Set)
        return formatted("{}: {}{}", place, isAtomic ? "atomic " : "", writes ? "write" : "read");
    return formatted("{} {} {}", place, writes ? "=" : "→", value.text);
}

std::string ShownStep::text() const {
    std::vector<std::string> texts;
    for (const ShownValue& value : values)
        replaying::addChanges(texts, value);
    for (const ShownAccess& access : accesses)
        if (access.writes || !access.isAtomic)
            texts.push_back(access.text());
    if (result)
        texts.push_back("returns " + result->text);
    if (condition)
        texts.emplace_back(*condition ? "true" : "false");
    return joined(texts, "   ");
}

} // namespace clwb
