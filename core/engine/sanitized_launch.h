#pragma once

#include "core/engine/setup.h"
#include "core/instrument/device_layout.h"
#include "core/trace/budget.h"
#include "core/trace/recording.h"

namespace clwb {

/// One pass of a launch step, seen together with the tables of its instrumented kernel.
struct SanitizedLaunch {
    const Setup& setup;
    std::size_t index; ///< among the plan's steps
    const InstrumentedKernel& kernel;

    const PlannedStep& step() const { return setup.plan.steps[index]; }
    StepPass at() const { return {step().authored, setup.launches[index].visit.pass}; }
    const std::vector<BoundArgument>& arguments() const { return setup.schedule.steps[index].arguments; }
    const WorkSize& size() const { return setup.launches[index].size; }
    const Device& device() const { return setup.devices[setup.queues[step().spec.queue].device]; }

    GroupGrid grid() const;
    std::uint64_t itemCount() const;
    /// The linear global id of an item, from the linear ids of its group and within that group.
    std::uint64_t globalIdOf(std::uint64_t group, std::uint64_t item) const;
    /// What get_global_id() gives the item with this linear global id.
    std::array<std::uint64_t, 3> idsOf(std::uint64_t linearId) const;
    bool hasLocalMemory() const;

    /// The argument that an object is. Null for a variable.
    const BoundArgument* argumentOf(std::uint32_t object) const;
    /// The size that the checks hold a pointer argument to. CLWB_UNDERSTATE=BUFFER=COUNT in the runner's environment
    /// lowers it to that many elements, so that a test can see a finding on a GPU without making a bad access.
    std::uint64_t checkedBytesOf(const BoundArgument& argument) const;
    /// Whether some argument lets the kernel write memory that this one points to.
    bool mayChange(const BoundArgument& argument) const;
};

} // namespace clwb
