#include "core/replay/wording.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"

#include <algorithm>
#include <charconv>

namespace clwb {
namespace {

/// Why the search for a last writer may have seen other writes than a plain run makes. Empty if there is no such
/// reason.
std::string doubtsText(const LastWrite& write) {
    std::string text;
    if (write.plainRunDiffers)
        text += " A plain run leaves another value there than this search did, so that is not the whole story.";
    if (write.itemsWithFaults > 0)
        text += formatted(" The search held back an invalid access or a split at a barrier in {}, which may have "
                          "changed it: run Sanitize first.",
                          counted(write.itemsWithFaults, "work-item"));
    else if (write.plainRunDiffers && write.choseLocalSize)
        text +=
            " The experiment leaves the local size to the driver, and the search had to choose one: give a local size.";
    else if (write.plainRunDiffers)
        text += " Sanitize can find a race or a stray write.";
    if (write.mayHaveMissedWrites)
        text += " A kernel has writes that cannot be watched.";
    return text;
}

/// A sentence with a space before it. Empty if the experiment gives the local size.
std::string localSizeText(const RecordedLaunch& launch) {
    if (!launch.choseLocalSize)
        return {};
    return formatted(" The experiment gives no local size, and the recording used {}.",
                     itemText(launch.local, launch.dimensions));
}

} // namespace

std::string experimentStepText(const std::string& label) {
    constexpr std::string_view launch = "launch ";
    const std::size_t bracket = label.find(" (");
    if (bracket == std::string::npos || !label.ends_with(')'))
        return label;
    const std::string step = label.substr(0, bracket), action = label.substr(bracket + 2, label.size() - bracket - 3);
    if (action.starts_with(launch))
        return formatted("the launch of {} ({} of the experiment)", action.substr(launch.size()), step);
    return formatted("{} of the experiment ({})", step, action);
}

std::string lastWriteText(const std::string& element, const LastWrite& write) {
    const std::string doubts = doubtsText(write);
    if (!write.at && !doubts.empty())
        return formatted("No write to {} was seen.{}", element, doubts);
    if (!write.at)
        return formatted("Nothing wrote {}: it still holds {}.", element,
                         write.isFilled ? "its fill" : "the poison that a buffer without a fill starts with");
    const std::string step =
        (write.at->pass > 0 ? formatted("pass {} of ", write.at->pass) : "") + experimentStepText(write.label);
    std::string text = formatted("{} was last written by {}", element, step);
    if (write.items == 0)
        text += ", which runs no kernel, so there is nothing to step through.";
    else if (write.items == 1)
        text += ".";
    else
        text += formatted(", where {} wrote it. The one shown is among the last to do so, and another run may order "
                          "them differently.",
                          counted(write.items, "work-item"));
    if (write.mayNotHaveWritten)
        text += " A compare-and-swap, or a write to another lane or packed member of the element, counts as a write "
                "even if it left the value alone.";
    return text + doubts;
}

std::string comparisonText(const Recording& recording, bool lackedPlainRun) {
    const std::string localSize = localSizeText(recording.launch);
    if (!recording.comparison)
        return std::string(lackedPlainRun
                               ? "The recorded run was not compared, since there was no current plain run. If the "
                                 "kernel is safe to run, press F5 and then Record again."
                               : "The recorded run was not compared with a plain run, since a run without checks may "
                                 "crash or hang.") +
               (recording.launch.followsFault ? " An earlier launch had a fault that the checks held back, so the "
                                                "inputs here may differ from a plain run's."
                                              : "") +
               localSize;
    const PlainComparison& comparison = *recording.comparison;
    if (comparison.compared == 0)
        return "The recorded work-items wrote nothing that can be compared with the plain run." + localSize;
    if (comparison.different == 0)
        return formatted("The recorded run agrees with the plain run in the {} that {} wrote.{}",
                         counted(comparison.compared, "value"),
                         recording.items.size() == 1 ? "this work-item" : "this work-group", localSize);
    std::string text = formatted("The recorded run differs from the plain run in {} of {}",
                                 grouped(comparison.different), counted(comparison.compared, "value"));
    if (const auto& first = comparison.first)
        text += formatted(": {}[{}] is {} here and {} there", first->buffer, first->index,
                          scalarText(first->kind, first->recorded), scalarText(first->kind, first->plain));
    text += "." + localSize;
    if (!localSize.empty())
        text += " The plain run may have had another, so set a local size.";
    if (comparison.first && comparison.first->isOfRoundingSize())
        return text + " The difference is the size of a rounding error, which another build of a kernel may make.";
    return text + (localSize.empty() ? " Unless" : " If they still differ, then unless") +
           " the driver has miscompiled one of the two, the result depends on a race or on undefined behaviour, which "
           "Sanitize can find.";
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
    if (recorded.header.wasStopped != 0)
        return "After its invalid access, this work-item stayed in a loop for long, so the recording left that loop.";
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
