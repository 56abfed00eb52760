#include "core/authoring/reference_skeleton.h"

#include "core/base/format.h"
#include "core/plan/binding.h"
#include "core/plan/reference_text.h"

#include <algorithm>

namespace clwb {
namespace {

/// The roots that a launch may write.
std::set<std::size_t> rootsWritten(const Plan& plan, const std::vector<KernelSignature>& kernels) {
    std::set<std::size_t> written;
    for (const PlannedStep& step : plan.steps)
        for (const BoundArgument& argument :
             step.launch() ? bindArguments(plan, step, kernels) : std::vector<BoundArgument>())
            if (argument.writes)
                written.insert(plan.buffers[*argument.buffer].root);
    return written;
}

/// The kernel's parameters for the structs that the first launch passes by value.
std::vector<KernelParameter> structsPassed(const Plan& plan, const std::vector<KernelSignature>& kernels) {
    std::vector<KernelParameter> structs;
    const auto first = std::ranges::find_if(plan.steps, &PlannedStep::launch);
    if (first == plan.steps.end())
        return structs;
    const KernelSignature* kernel = findKernel(kernels, first->launch()->kernel);
    for (const auto& [name, argument] : first->launch()->args)
        if (argument.kind == Argument::Kind::Fields)
            structs.push_back(*std::ranges::find(kernel->parameters, name, &KernelParameter::name));
    return structs;
}

std::string cSkeleton(const Plan& plan, const std::set<std::size_t>& written,
                      const std::vector<KernelParameter>& structs) {
    std::vector<std::string> parameters;
    std::string notes, body;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (buffer.origin != PlannedBuffer::Origin::Declared)
            continue;
        parameters.push_back(formatted("{}{} *{}", written.contains(i) ? "" : "const ",
                                       buffer.type.isRecord ? buffer.record : nameOf(buffer.type.scalar), buffer.name));
        const bool isVector = !buffer.type.isRecord && buffer.type.lanes > 1;
        if (buffer.type.isRecord)
            notes += "// Declared for you: " + cDeclarationOf(*findRecord(plan.records, buffer.record));
        else if (isVector)
            notes += formatted("// {} is flat: {} scalars for each element.\n", buffer.name, buffer.type.lanes);
        if (!written.contains(i))
            continue;
        std::string count = buffer.name + std::string(countSuffix);
        if (bufferCountedBy(plan, count))
            parameters.push_back("long " + count);
        else // the experiment uses that name for something else
            count = std::to_string(buffer.count);
        body += formatted("    for (long i = 0; i < {}{}; ++i) {{\n        // {}[i] = ...;\n    }}\n", count,
                          isVector ? formatted(" * {}", buffer.type.lanes) : "", buffer.name);
    }
    for (const auto& [name, value] : plan.scope.values)
        if (!findNamed(plan.scope.macros, name))
            parameters.push_back((value.isInteger() ? "long " : "double ") + name);
    for (const KernelParameter& parameter : structs)
        parameters.push_back(parameter.typeName + " " + parameter.name);
    return formatted("// Parameters bind by name, so drop those that you do not need. Arrays start with their\n"
                     "// fills; what you leave in the ones that are not const is expected of the device.\n{}"
                     "void reference({})\n{{\n{}}}\n",
                     notes, joined(parameters), body);
}

/// A name that is a keyword of Python, or that the skeleton itself needs, gets an underscore.
std::string pythonParameterFor(const std::string& name) {
    static const std::vector<std::string> taken = splitWords(
        "False None True and as assert async await break class continue def del elif else except finally for from "
        "global if import in is lambda nonlocal not or pass raise return try while with yield i np range");
    return std::ranges::count(taken, name) > 0 ? name + "_" : name;
}

std::string pythonSkeleton(const Plan& plan, const std::set<std::size_t>& written,
                           const std::vector<KernelParameter>& structs) {
    std::vector<std::string> parameters, results;
    std::string body;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (buffer.origin != PlannedBuffer::Origin::Declared)
            continue;
        const std::string name = parameters.emplace_back(pythonParameterFor(buffer.name));
        if (!written.contains(i))
            continue;
        body += formatted("    for i in range({0}.size):\n        pass  # {0}.flat[i] = ...\n", name);
        results.push_back(formatted("\"{}\": {}", buffer.name, name));
    }
    for (const auto& param : plan.scope.values)
        parameters.push_back(pythonParameterFor(param.first));
    for (const KernelParameter& parameter : structs)
        parameters.push_back(pythonParameterFor(parameter.name));
    return formatted("import numpy as np\n\n\n"
                     "# Parameters bind by name, so drop those that you do not need. Buffers are\n"
                     "# NumPy arrays of their fills. What you return is expected of the device.\n"
                     "# An expression of whole arrays is much faster than a loop.\n"
                     "def reference({}):\n{}    return {{{}}}\n",
                     joined(parameters), body, joined(results));
}

} // namespace

std::string referenceSkeleton(const Plan& plan, const std::vector<KernelSignature>& kernels,
                              ReferenceLanguage language) {
    const std::set<std::size_t> written = rootsWritten(plan, kernels);
    const std::vector<KernelParameter> structs = structsPassed(plan, kernels);
    return language == ReferenceLanguage::Python ? pythonSkeleton(plan, written, structs)
                                                 : cSkeleton(plan, written, structs);
}

} // namespace clwb
