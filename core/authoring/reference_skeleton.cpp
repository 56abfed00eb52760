#include "core/authoring/reference_skeleton.h"

#include "core/base/format.h"
#include "core/plan/binding.h"
#include "core/plan/reference_text.h"

#include <algorithm>

namespace clwb {

std::string referenceSkeleton(const Plan& plan, const std::vector<KernelSignature>& kernels) {
    const auto first = std::ranges::find_if(plan.steps, &PlannedStep::launch);
    const PlannedStep* launch = first == plan.steps.end() ? nullptr : &*first;
    std::set<std::size_t> written;
    for (const PlannedStep& step : plan.steps)
        for (const BoundArgument& argument :
             step.launch() ? bindArguments(plan, step, kernels) : std::vector<BoundArgument>())
            if (argument.writes)
                written.insert(plan.buffers[*argument.buffer].root);
    std::vector<std::string> parameters;
    std::string notes, body;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (buffer.origin != PlannedBuffer::Origin::Declared)
            continue;
        parameters.push_back(formatted("{}{} *{}", written.contains(i) ? "" : "const ",
                                       buffer.type.isRecord ? buffer.record : nameOf(buffer.type.scalar), buffer.name));
        if (buffer.type.isRecord)
            notes += "// Declared for you: " + cDeclarationOf(*findRecord(plan.records, buffer.record));
        else if (buffer.type.lanes > 1)
            notes += formatted("// {} is flat: {} scalars for each element.\n", buffer.name, buffer.type.lanes);
        if (written.contains(i))
            body += formatted("        // {}[i] = ...;\n", buffer.name);
    }
    for (const auto& [name, value] : plan.scope.values)
        if (!findNamed(plan.scope.macros, name))
            parameters.push_back((value.isInteger() ? "long " : "double ") + name);
    for (const auto& [name, argument] : launch ? launch->launch()->args : Named<Argument>())
        if (const KernelSignature* kernel = findKernel(kernels, launch->launch()->kernel);
            argument.kind == Argument::Kind::Fields)
            parameters.push_back(std::ranges::find(kernel->parameters, name, &KernelParameter::name)->typeName + " " +
                                 name);
    // One pass for each work-item, as far as that can be said in the reference's own names.
    std::vector<std::string> sizes;
    for (std::size_t d = 0; launch && d < launch->global.size(); ++d)
        sizes.push_back(plan.scope.values.contains(launch->launch()->global[d]) ? launch->launch()->global[d]
                                                                                : std::to_string(launch->global[d]));
    const std::string count = sizes.empty()                                          ? "0"
                              : sizes.size() == 1 && plan.scope.values.contains("N") ? "N"
                                                                                     : joined(sizes, " * ");
    return formatted("// Parameters bind by name, so drop those that you do not need. Arrays start with their\n"
                     "// fills; what you leave in the ones that are not const is expected of the device.\n{}"
                     "void reference({})\n{{\n    for (long i = 0; i < {}; ++i) {{\n{}    }}\n}}\n",
                     notes, joined(parameters), count, body);
}

} // namespace clwb
