#include "core/authoring/edits.h"

#include "core/authoring/image_kind.h"
#include "core/expr/expression.h"

#include <algorithm>

namespace clwb {
namespace {

std::vector<LaunchStep*> launchesIn(Experiment& experiment) {
    std::vector<LaunchStep*> launches;
    for (StepSpec& step : experiment.steps)
        if (auto* launch = step.as<LaunchStep>())
            launches.push_back(launch);
    return launches;
}

const KernelParameter* firstUnboundBuffer(Experiment& experiment, const std::vector<KernelSignature>& kernels) {
    for (const LaunchStep* launch : launchesIn(experiment))
        if (const KernelSignature* kernel = findKernel(kernels, launch->kernel))
            for (const KernelParameter& parameter : kernel->parameters)
                if (parameter.takesMemory() && !findNamed(launch->args, parameter.name) &&
                    unusedName(experiment, parameter.name) == parameter.name)
                    return &parameter;
    return nullptr;
}

} // namespace

std::string unusedName(const Experiment& experiment, const std::string& stem) {
    const auto isUsed = [&](const std::string& name) {
        return name == "i" || experiment.findBuffer(name) || findNamed(experiment.params, name) ||
               findNamed(experiment.defines, name) ||
               std::ranges::count(experiment.steps, name, &StepSpec::resultName) > 0;
    };
    std::string name = stem;
    for (int number = 2; isUsed(name); ++number)
        name = stem + std::to_string(number);
    return name;
}

std::string addBuffer(Experiment& experiment, const std::vector<KernelSignature>& kernels) {
    ArraySpec array{ElementType{}, {findNamed(experiment.params, "N") ? "N" : "1024"}};
    for (const BufferSpec& other : experiment.buffers)
        if (const auto* model = other.as<ArraySpec>(); model && model->type)
            array = {model->type, {model->extent.count}};
    BufferSpec buffer{.name = unusedName(experiment, "data"), .memory = array, .fill = Values::of("i")};
    if (const KernelParameter* parameter = firstUnboundBuffer(experiment, kernels)) {
        buffer.name = parameter->name;
        if (parameter->kind == ParameterKind::Image) {
            buffer.memory = ImageSpec{"32", "32"};
            setKind(*buffer.as<ImageSpec>(), parseName<ImageKind>(parameter->typeName).value_or(ImageKind::TwoD));
        } else {
            buffer.memory = ArraySpec{parameter->type.value_or(*array.type), array.extent};
        }
        if (parameter->writable)
            buffer.fill = {};
        else
            buffer.flags.kernel = KernelAccess::ReadOnly;
    }
    experiment.buffers.push_back(buffer);
    return buffer.name;
}

void removeBuffer(Experiment& experiment, const std::string& name) {
    const BufferSpec* found = experiment.findBuffer(name);
    if (!found)
        return;
    const BufferSpec removed = *found;
    experiment.buffers.erase(experiment.buffers.begin() + (found - experiment.buffers.data()));
    for (LaunchStep* launch : launchesIn(experiment))
        for (const auto& [parameter, argument] : Named<Argument>(launch->args))
            if (argument.kind == Argument::Kind::Expression && argument.text == removed.name)
                setArgument(*launch, parameter, {.text = removed.parent()});
    for (const BufferSpec& other : std::vector(experiment.buffers))
        if (other.as<SubBufferSpec>() && other.parent() == removed.name)
            removeBuffer(experiment, other.name);
}

void removeQueue(Experiment& experiment, std::size_t index) {
    experiment.queues.erase(experiment.queues.begin() + static_cast<std::ptrdiff_t>(index));
    for (StepSpec& step : experiment.steps)
        step.queue = step.queue == index ? 0 : step.queue - (step.queue > index ? 1 : 0);
}

void rename(Experiment& experiment, const std::string& from, const std::string& to,
            const std::vector<KernelSignature>& kernels) {
    const std::string old = from; // it may be one of the texts that change
    for (LaunchStep* launch : launchesIn(experiment))
        if (const KernelSignature* kernel = findKernel(kernels, launch->kernel))
            if (std::ranges::count(kernel->parameters, old, &KernelParameter::name) > 0 &&
                !findNamed(launch->args, old))
                launch->args.emplace_back(old, Argument{.text = old});
    replaceEverywhere(experiment, old, to);
    for (LaunchStep* launch : launchesIn(experiment))
        if (const Argument* argument = findNamed(launch->args, to))
            setArgument(*launch, to, Argument(*argument));
}

void setArgument(LaunchStep& launch, const std::string& parameter, const Argument& argument) {
    if (argument.kind == Argument::Kind::Expression && (argument.text.empty() || argument.text == parameter))
        std::erase_if(launch.args, [&](const auto& entry) { return entry.first == parameter; });
    else if (Argument* existing = findNamed(launch.args, parameter))
        *existing = argument;
    else
        launch.args.emplace_back(parameter, argument);
}

void dropForbiddenChoices(Experiment& experiment) {
    for (BufferSpec& buffer : experiment.buffers) {
        MemoryFlags flags = buffer.flags;
        if (const BufferSpec* parent = experiment.parentOf(buffer)) {
            if (flags.widensKernelAccessOf(parent->flags))
                buffer.flags.kernel = KernelAccess::Default;
            if (flags.widensHostAccessOf(parent->flags))
                buffer.flags.host = HostAccess::Default;
            flags = buffer.flags.inheriting(parent->flags);
        }
        if (!flags.hostMayWrite())
            buffer.upload = Via::Default;
        if (!flags.hostMayRead())
            buffer.download = Via::Default;
    }
}

} // namespace clwb
