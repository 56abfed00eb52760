#include "core/authoring/narrow_launch.h"

#include "core/authoring/edits.h"
#include "core/base/format.h"

namespace clwb {
namespace {

void resize(LaunchStep& launch, const PlannedStep& planned, std::uint64_t oldCount, const RegionLength& length,
            bool checksBounds) {
    const std::uint64_t items = planned.global[0];
    const Expr factor = isIdentifier(length.text) ? length.text : "(" + length.text + ")";
    Expr size = length.text;
    std::uint64_t newItems = length.value;
    if (items > oldCount && items % oldCount == 0) {
        size = formatted("{} * {}", factor, items / oldCount);
        newItems *= items / oldCount;
    } else if (items < oldCount && oldCount % items == 0) {
        size = formatted("{} / {}", factor, oldCount / items);
        newItems /= oldCount / items;
    }
    if (!planned.local.empty() && checksBounds)
        size = formatted("round_up({}, {})", size, launch.local[0]);
    else if (!planned.local.empty() && newItems % planned.local[0] != 0)
        launch.local.clear();
    launch.global = {size};
    launch.bytes.clear();
    launch.flops.clear();
}

} // namespace

void narrowLaunch(LaunchStep& launch, const Plan& plan, const PlannedStep& planned,
                  const std::vector<BoundArgument>& arguments, const PlannedBuffer& whole, const RegionLength& length,
                  const std::function<std::string(const PlannedBuffer&)>& regionFor) {
    if (planned.global.size() != 1)
        refuse({}, formatted("{} has more than one dimension, so no launch size follows from a region: give it the "
                             "regions and its sizes in the steps",
                             planned.label));
    bool checksBounds = false;
    for (const BoundArgument& argument : arguments) {
        const KernelParameter& parameter = argument.parameter;
        if (argument.buffer) {
            const PlannedBuffer& bound = plan.buffers[*argument.buffer];
            const PlannedBuffer& root = plan.buffers[bound.root];
            if (!bound.image() && root.origin == PlannedBuffer::Origin::Declared && bound.count == whole.count &&
                root.count == plan.buffers[whole.root].count)
                setArgument(launch, parameter.name, {.text = regionFor(bound)});
        } else if (!argument.value.empty() && parameter.type && parameter.type->lanes == 1 &&
                   loadScalar(parameter.type->scalar, argument.value.data()) == Number(whole.count)) {
            setArgument(launch, parameter.name, {.text = length.text});
            checksBounds = true;
        }
    }
    resize(launch, planned, whole.count, length, checksBounds);
}

} // namespace clwb
