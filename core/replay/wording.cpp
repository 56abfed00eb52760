#include "core/replay/wording.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace clwb {
namespace {

/// Whether two floats differ only in their last few bits, as when one build fuses a multiplication and an addition.
bool isOfRoundingSize(const PlainDifference& difference) {
    const double recorded = difference.recorded.real(), plain = difference.plain.real();
    if (!isFloating(difference.kind) || !std::isfinite(recorded) || !std::isfinite(plain))
        return false;
    const double share = difference.kind == ScalarKind::Half    ? 4e-3
                         : difference.kind == ScalarKind::Float ? 1e-5
                                                                : 1e-13;
    return std::abs(recorded - plain) <= share * std::max(std::abs(recorded), std::abs(plain));
}

} // namespace

std::string lastWriteText(const std::string& element, const LastWrite& write) {
    std::string text;
    if (!write.at && write.mayHaveMissedWrites)
        return formatted("No write to {} was seen, but a kernel has writes that cannot be watched.", element);
    if (!write.at) {
        text = formatted("Nothing wrote {}: it still holds {}.", element,
                         write.isFilled ? "its fill" : "the poison that a buffer without a fill starts with");
    } else {
        const std::string step = (write.at->pass > 0 ? formatted("pass {} of ", write.at->pass) : "") + write.label;
        text = formatted("{} was last written by {}", element, step);
        if (write.items == 0)
            text += ", which runs no kernel, so there is nothing to step through.";
        else if (write.items == 1)
            text += ".";
        else
            text += formatted(", where {} wrote it. The one shown is among the last to do so, and another run may "
                              "order them differently.",
                              counted(write.items, "work-item"));
    }
    if (write.mayHaveMissedWrites)
        text += " A kernel has writes that cannot be watched, so one of those may have come later.";
    return text;
}

std::string comparisonText(const Recording& recording) {
    if (!recording.comparison)
        return "The recorded run was not compared with a plain run, since a run without checks may crash or hang.";
    const PlainComparison& comparison = *recording.comparison;
    if (comparison.compared == 0)
        return "The recorded work-items wrote nothing that can be compared with the plain run.";
    if (comparison.different == 0)
        return formatted("The recorded run agrees with the plain run in the {} that {} wrote.",
                         counted(comparison.compared, "value"),
                         recording.items.size() == 1 ? "this work-item" : "this work-group");
    std::string text = formatted("The recorded run differs from the plain run in {} of {}",
                                 grouped(comparison.different), counted(comparison.compared, "value"));
    if (const auto& first = comparison.first)
        text += formatted(": {}[{}] is {} here and {} there", first->buffer, first->index,
                          scalarText(first->kind, first->recorded), scalarText(first->kind, first->plain));
    if (comparison.first && isOfRoundingSize(*comparison.first))
        return text + ". That difference is the size of a rounding error, which another build of a kernel may make.";
    text += ". The result may depend on a race or on undefined behaviour, which Sanitize can find";
    if (recording.launch.choseLocalSize)
        text += formatted(", or on the local size: the experiment leaves that to the driver, and the recording used {}",
                          itemText(recording.launch.local, recording.launch.dimensions));
    return text + ".";
}

std::string extentText(const Recording& recording, std::size_t item) {
    if (item >= recording.items.size())
        return {};
    const RecordedItem& recorded = recording.items[item];
    const std::string steps =
        counted(recorded.header.steps, "step") + (recorded.header.wasStopped != 0 ? " or more" : "");
    if (recording.firstStep > std::max<std::uint64_t>(1, recorded.header.steps))
        return formatted("The recording begins at step {}, and this work-item ended after {}.",
                         grouped(recording.firstStep), steps);
    if (recording.firstStep > 1)
        return formatted("The recording begins at step {} of this work-item's {}, so it lacks most values that were "
                         "set before.{}",
                         grouped(recording.firstStep), steps,
                         recorded.isCut() ? " It ran out of room before the work-item ended." : "");
    if (recorded.isCut())
        return formatted("The recording ran out of room, so it has only the first part of this work-item's {}.", steps);
    return {};
}

std::string itemText(const Triple& id, std::size_t dimensions) {
    std::vector<std::string> parts;
    for (std::size_t d = 0; d < std::clamp<std::size_t>(dimensions, 1, id.size()); ++d)
        parts.push_back(std::to_string(id[d]));
    return parts.size() == 1 ? parts.front() : "(" + joined(parts) + ")";
}

std::optional<Triple> parseItem(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('(') && text.ends_with(')'))
        text = text.substr(1, text.size() - 2);
    Triple id{};
    for (std::uint64_t& part : id) {
        const std::size_t comma = text.find(',');
        const std::string_view digits = trimmed(text.substr(0, comma));
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), part);
        if (error != std::errc() || end != digits.data() + digits.size())
            return std::nullopt;
        if (comma == std::string_view::npos)
            return id;
        text.remove_prefix(comma + 1);
    }
    return std::nullopt;
}

} // namespace clwb
