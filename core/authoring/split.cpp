#include "core/authoring/split.h"

#include "core/authoring/edits.h"
#include "core/authoring/narrow_launch.h"
#include "core/authoring/step_edits.h"
#include "core/base/format.h"
#include "core/base/wording.h"

namespace clwb {

void splitAcrossQueues(Experiment& experiment, const std::string& buffer, const std::vector<KernelSignature>& kernels,
                       const Target& target) {
    const Plan plan = makePlan(experiment, target);
    const std::size_t index = plan.requireBuffer(buffer, {});
    const PlannedBuffer& whole = plan.buffers[index];
    Experiment split = experiment;
    if (split.queues.size() == 1)
        split.queues.push_back({.device = "other"});
    const std::size_t parts = split.queues.size();

    // The smallest elements need the most of them between two aligned starts.
    ElementType smallest = whole.type;
    for (const PlannedBuffer& other : plan.buffers)
        if (other.count == whole.count && other.type.sizeBytes() < smallest.sizeBytes())
            smallest = other.type;
    const Expr total = experiment.findBuffer(buffer)->count(), part = unusedName(split, "PART");
    split.params.emplace_back(part, formatted("round_up(ceil_div({}, {}), align({}))", total, parts, smallest.name()));
    const auto each = static_cast<std::uint64_t>(
        Scope::of(split.params, split.defines, target.alignmentBytes).values.at(part).integer());
    if (each * (parts - 1) >= whole.count)
        refuse({},
               formatted("{} has {}, too few for {} regions that start at multiples of {}: make it longer", buffer,
                         counted(whole.count, "element"), parts, alignmentInElements(target.alignmentBytes, smallest)));

    std::map<std::pair<std::size_t, std::size_t>, std::string> regions;
    for (std::size_t step = plan.steps.size(); step-- > 0;) {
        if (!plan.steps[step].launch())
            continue;
        const std::vector<BoundArgument> arguments = bindArguments(plan, plan.steps[step], kernels);
        if (std::ranges::count(arguments, std::optional(index), &BoundArgument::buffer) == 0)
            continue;
        if (plan.steps[step].spec.depth > 0)
            refuse({}, "a launch within a loop cannot be split");
        const std::size_t authored = plan.steps[step].authored;
        for (std::size_t queue = 1; queue < parts; ++queue)
            duplicateStep(split, authored);
        for (std::size_t queue = 0; queue < parts; ++queue) {
            const Expr first = queue == 0 ? "0" : queue == 1 ? part : formatted("{} * {}", queue, part);
            const RegionLength length =
                queue + 1 < parts ? RegionLength{part, each}
                                  : RegionLength{(isIdentifier(total) ? total : "(" + total + ")") + " - " + first,
                                                 whole.count - queue * each};
            split.steps[authored + queue].queue = queue;
            narrowLaunch(*split.steps[authored + queue].as<LaunchStep>(), plan, plan.steps[step], arguments, whole,
                         length, [&](const PlannedBuffer& bound) {
                             std::string& name = regions[{bound.root, queue}];
                             const std::string& parent = plan.buffers[bound.root].name;
                             if (name.empty()) {
                                 name = unusedName(split, formatted("{}_{}", parent, queue));
                                 split.buffers.push_back({name, SubBufferSpec{parent, first, {length.text}}});
                             }
                             return name;
                         });
        }
    }
    if (regions.empty())
        refuse({}, formatted("no launch gets the whole of {}, so there is nothing to split", buffer));
    experiment = std::move(split);
}

} // namespace clwb
