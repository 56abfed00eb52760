#include "core/replay/frames.h"

#include "core/base/text.h"
#include "core/replay/places.h"

#include <charconv>

namespace clwb::replaying {
namespace {

Contents contentsAt(const RecordedGroup& group, Moment moment, std::uint32_t object) {
    const AddressSpace space = group.kernel().objects[object].space;
    if (space == AddressSpace::Local)
        return group.localMemory(object).viewAt(moment).contents;
    if (space != AddressSpace::Private)
        return {};
    return group.privateMemory(moment.item).contentsOf(object, group.index(moment.item).endEffect(stepIndexOf(moment)));
}

/// A part of an object that a path has reached.
struct Selection {
    std::uint32_t object = 0;
    Contents contents;
    ValueType type;
    std::int64_t offset = 0;
    std::string name; ///< of the last part of the path
};

bool selectMember(const InstrumentedKernel& kernel, Selection& selection, const ValueType& record, std::int64_t offset,
                  std::string_view name) {
    for (const ValueType::Member& member : record.members) {
        const std::int64_t at = offset + static_cast<std::int64_t>(member.offsetBytes);
        if (member.name == name) {
            selection.offset = at;
            selection.type = typeAt(kernel, member.type);
            return true;
        }
        if (member.name.empty() && selectMember(kernel, selection, typeAt(kernel, member.type), at, name))
            return true;
    }
    return false;
}

bool selectLane(Selection& selection, std::string_view name) {
    const ElementType element = selection.type.element;
    if (selection.type.kind != ValueType::Kind::Number || element.lanes == 1)
        return false;
    for (unsigned lane = 0; lane < element.lanes; ++lane) {
        if (name == laneName(lane, element.lanes) || lowered(name) == laneName(lane, 16)) {
            selection.offset += static_cast<std::int64_t>(lane * sizeOf(element.scalar));
            selection.type = numberType({element.scalar});
            return true;
        }
    }
    return false;
}

bool selectElement(const RecordedGroup& group, Moment moment, Selection& selection, std::int32_t index) {
    if (selection.type.kind == ValueType::Kind::Pointer) {
        const std::optional<Pointee> pointee = selection.contents.pointee;
        selection.object = pointee ? pointee->object : unknownObject;
        selection.offset = pointee ? pointee->offset : 0;
        selection.contents = selection.object > nullObject ? contentsAt(group, moment, selection.object) : Contents();
    } else if (selection.type.kind != ValueType::Kind::Array || index < 0 ||
               static_cast<std::uint64_t>(index) >= selection.type.length) {
        return false;
    }
    selection.type = typeAt(group.kernel(), selection.type.inner);
    selection.offset += index * static_cast<std::int64_t>(selection.type.bytes);
    return true;
}

std::string_view takeIdentifier(std::string_view& text) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, isIdentifierCharacter) - text.begin());
    const std::string_view name = text.substr(0, length);
    text.remove_prefix(length);
    return name;
}

/// Applies the ".x", "->x" or "[3]" that `rest` starts with, and removes it. Returns the name of the part.
std::optional<std::string> applySelector(const RecordedGroup& group, Moment moment, Selection& selection,
                                         std::string_view& rest) {
    if (rest.starts_with('[')) {
        std::int32_t index = 0;
        const char* end = rest.data() + rest.size();
        const auto [after, error] = std::from_chars(rest.data() + 1, end, index);
        if (error != std::errc() || after == end || *after != ']' || !selectElement(group, moment, selection, index))
            return std::nullopt;
        const std::string name(rest.data(), after + 1);
        rest.remove_prefix(name.size());
        return name;
    }
    const bool isArrow = rest.starts_with("->");
    if (isArrow ? !selectElement(group, moment, selection, 0) : !rest.starts_with('.'))
        return std::nullopt;
    rest.remove_prefix(isArrow ? 2 : 1);
    const std::string_view name = takeIdentifier(rest);
    const ValueType outer = selection.type;
    if (name.empty() ||
        !(selectLane(selection, name) || selectMember(group.kernel(), selection, outer, selection.offset, name)))
        return std::nullopt;
    return std::string(name);
}

std::optional<Selection> selectPath(const RecordedGroup& group, Moment moment, const std::string& path,
                                    std::size_t frame) {
    const InstrumentedKernel& kernel = group.kernel();
    const ItemIndex& index = group.index(moment.item);
    const std::vector<Index> steps = frameSteps(index, stepIndexOf(moment));
    if (frame >= steps.size())
        return std::nullopt;
    std::string_view rest = path;
    std::optional<std::string> name(takeIdentifier(rest));
    const std::vector<const OutlineVariable*> variables = variablesInScope(kernel, index.siteOf(steps[frame]));
    const auto found = std::ranges::find_if(
        variables, [&](const OutlineVariable* variable) { return kernel.objects[variable->object].name == name; });
    if (found == variables.end())
        return std::nullopt;
    const std::uint32_t object = (*found)->object;
    Selection selection{object, contentsAt(group, moment, object), typeAt(kernel, kernel.objects[object].type), 0, {}};
    while (name && !rest.empty())
        name = applySelector(group, moment, selection, rest);
    if (!name)
        return std::nullopt;
    selection.name = *name;
    return selection;
}

} // namespace

std::vector<Index> frameSteps(const ItemIndex& index, Index step) {
    std::vector<Index> steps;
    for (; step != noIndex; step = index.callOf(step).callerStep)
        steps.push_back(step);
    return steps;
}

std::vector<const OutlineVariable*> variablesInScope(const InstrumentedKernel& kernel, const Site& site) {
    std::vector<const OutlineVariable*> variables;
    for (const OutlineVariable& variable : kernel.outline.variables) {
        if (variable.function != site.function || site.position < variable.begin || site.position > variable.end)
            continue;
        std::erase_if(variables, [&](const OutlineVariable* hidden) {
            return kernel.objects[hidden->object].name == kernel.objects[variable.object].name;
        });
        variables.push_back(&variable);
    }
    return variables;
}

ShownValue showVariable(const RecordedGroup& group, Moment moment, std::uint32_t object) {
    const MemoryObject& variable = group.kernel().objects[object];
    const Contents contents = contentsAt(group, moment, object);
    return ValueDisplay(group.kernel(), contents,
                        group.privateMemory(moment.item).rangesSetBy(stepIndexOf(moment), object))
        .show(typeAt(group.kernel(), variable.type), 0, variable.name, variable.name);
}

std::vector<ShownFrame> showStack(const RecordedGroup& group, Moment moment) {
    const InstrumentedKernel& kernel = group.kernel();
    const ItemIndex& index = group.index(moment.item);
    std::vector<ShownFrame> frames;
    for (const Index step : frameSteps(index, stepIndexOf(moment))) {
        const Site& site = index.siteOf(step);
        ShownFrame frame{.function = kernel.outline.functions[site.function].name, .place = lineOf(site)};
        const auto addIfLocal = [&](std::uint32_t object) {
            if (kernel.objects[object].space == AddressSpace::Local && object > nullObject &&
                std::ranges::count(frame.localObjects, object) == 0)
                frame.localObjects.push_back(object);
        };
        for (const OutlineVariable* variable : variablesInScope(kernel, site)) {
            const MemoryObject& object = kernel.objects[variable->object];
            addIfLocal(variable->object);
            if (object.space != AddressSpace::Private)
                continue;
            frame.variables.push_back(showVariable(group, moment, variable->object));
            if (typeAt(kernel, object.type).kind == ValueType::Kind::Pointer)
                if (const auto pointee = contentsAt(group, moment, variable->object).pointee)
                    addIfLocal(pointee->object);
        }
        frames.push_back(std::move(frame));
    }
    return frames;
}

std::optional<ShownValue> showPath(const RecordedGroup& group, Moment moment, const std::string& path,
                                   std::size_t frame, PartLimit limit) {
    const std::optional<Selection> selection = selectPath(group, moment, path, frame);
    if (!selection)
        return std::nullopt;
    return ValueDisplay(group.kernel(), selection->contents,
                        group.privateMemory(moment.item).rangesSetBy(stepIndexOf(moment), selection->object), limit)
        .show(selection->type, selection->offset, selection->name, path);
}

std::optional<Index> lastSettingStep(const RecordedGroup& group, Moment moment, const std::string& path,
                                     std::size_t frame) {
    const std::optional<Selection> selection = selectPath(group, moment, path, frame);
    if (!selection)
        return std::nullopt;
    const ItemIndex& index = group.index(moment.item);
    const PrivateMemory& memory = group.privateMemory(moment.item);
    const ByteRange part{selection->offset, static_cast<std::int64_t>(selection->type.bytes)};
    for (Index effect = memory.lastChange(selection->object, index.endEffect(stepIndexOf(moment)));
         effect != noIndex && memory.setsVariable(index.effects()[effect]);
         effect = memory.lastChange(selection->object, effect)) {
        const Index step = index.stepOf(effect);
        if (std::ranges::any_of(memory.rangesSetBy(step, selection->object),
                                [&](const ByteRange& range) { return range.overlaps(part); }))
            return step;
    }
    return std::nullopt;
}

} // namespace clwb::replaying
