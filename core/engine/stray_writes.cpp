#include "core/engine/stray_writes.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/host/markers.h"

#include <algorithm>

namespace clwb {
namespace {

std::string wereWritten(std::uint64_t elements, bool atLeast) {
    return formatted("{}{} {} written", atLeast ? "at least " : "", counted(elements, "element"),
                     elements == 1 ? "was" : "were");
}

/// Blames the largest launch that may write this buffer.
Diagnostic strayWrite(const Setup& setup, std::size_t root, const std::string& what) {
    const Plan& plan = setup.plan;
    Diagnostic diagnostic{.code = Code::WritePastEnd, .pointer = plan.buffers[root].pointer};
    std::string sizes;
    std::uint64_t mostItems = 0;
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        std::uint64_t items = 1;
        for (const std::uint64_t size : plan.steps[i].global)
            items *= size;
        for (const BoundArgument& argument : setup.schedule.steps[i].arguments) {
            if (!argument.buffer || !argument.parameter.writable || plan.buffers[*argument.buffer].root != root ||
                items <= mostItems)
                continue;
            const PlannedBuffer& buffer = plan.buffers[*argument.buffer];
            mostItems = items;
            sizes = formatted("; the launch has {} and {} has {}", counted(items, "item"), buffer.name,
                              grouped(buffer.count));
            if (items > buffer.count)
                diagnostic.pointer = plan.steps[i].pointer + "/global";
        }
    }
    diagnostic.message = what + sizes + ": check the index in the kernel";
    return diagnostic;
}

/// The changes in the parts of a root that no step may write.
Changes changesOutsideRegions(const Setup& setup, std::size_t root, const ArrayView& before, const ArrayView& after) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> writable{{before.count, before.count}};
    for (const std::size_t part : setup.checks.memory[root].writableParts) {
        const PlannedBuffer& buffer = setup.plan.buffers[part];
        writable.emplace_back(buffer.firstElement, buffer.firstElement + buffer.count);
    }
    Changes all;

    std::ranges::sort(writable);
    std::uint64_t from = 0;
    for (const auto& [first, end] : writable) {
        if (first > from) {
            const Changes gap = findChanges(before.slice(from, first - from), after.slice(from, first - from));
            if (all.elements == 0)
                all.first = from + gap.first;
            all.elements += gap.elements;
        }
        from = std::max(from, end);
    }
    return all;
}

} // namespace

std::vector<Diagnostic> findStrayWrites(const Setup& setup, const HostData& data, const Readings& readings) {
    std::vector<Diagnostic> found;
    for (std::size_t i = 0; i < setup.plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = setup.plan.buffers[i];
        const ArrayView guard = readings.guards[i].values();
        if (const Changes past = readings.guards[i] ? findChanges(data.initialArray(i).guard(), guard) : Changes{};
            past.elements > 0) {
            // A value written over an equal one leaves no trace, so a nearly full stretch counts as full.
            const std::uint64_t stretch = past.last - past.first + 1;
            const std::uint64_t elements = past.elements * 10 >= stretch * 9 ? stretch : past.elements;
            found.push_back(strayWrite(
                setup, i,
                formatted("{} past the end of {}", wereWritten(elements, past.last + 1 == guard.count), buffer.name)));
        }
        if (!readings.buffers[i])
            continue;
        const Changes outside = changesOutsideRegions(setup, i, data.initial(i), readings.buffers[i].values());
        if (outside.elements > 0 && setup.checks.memory[i].isExposed)
            found.push_back({Severity::Error, Code::InvalidAccess,
                             formatted("{} in {}, from element {}, where the kernel has it READ_ONLY, which OpenCL "
                                       "leaves undefined: change the flag, or do not write it",
                                       wereWritten(outside.elements, false), buffer.name, grouped(outside.first)),
                             buffer.pointer + "/flags"});
        else if (outside.elements > 0)
            found.push_back(
                strayWrite(setup, i,
                           formatted("{} in {} outside the regions that the steps may write, from element {}",
                                     wereWritten(outside.elements, false), buffer.name, grouped(outside.first))));
    }
    return found;
}

} // namespace clwb
