#include "core/experiment/edits.h"

#include "core/experiment/expression.h"

#include <algorithm>

namespace clwb {
namespace {

using TextVisitor = std::function<void(std::string&)>;

void visitValues(Values& values, const TextVisitor& visit) {
    for (std::string* text : {&values.expression, &values.low, &values.high})
        visit(*text);
    std::ranges::for_each(values.list, visit);
}

void visitNames(StepSpec& step, const TextVisitor& visit) {
    if (step.kind != StepKind::Launch)
        visit(step.target);
    for (std::string* text : {&step.bytes, &step.flops, &step.value, &step.to, &step.as, &step.counter})
        visit(*text);
    for (std::vector<Expr>* list : {&step.global, &step.local, &step.offset, &step.swap})
        std::ranges::for_each(*list, visit);
    for (auto& argument : step.args) {
        visit(argument.second.text);
        std::ranges::for_each(argument.second.lanes, visit);
        for (auto& field : argument.second.fields)
            std::ranges::for_each(field.second, visit);
    }
    visitValues(step.expect, visit);
}

/// Visits every text in which a buffer's or a param's name can stand.
void visitNames(Experiment& experiment, const TextVisitor& visit) {
    for (Named<Expr>* list : {&experiment.params, &experiment.defines}) {
        for (auto& [name, value] : *list) {
            visit(name);
            visit(value);
        }
    }
    for (BufferSpec& buffer : experiment.buffers) {
        for (std::string* text : {&buffer.name, &buffer.count, &buffer.parent, &buffer.firstElement})
            visit(*text);
        if (buffer.image) {
            visit(buffer.image->width);
            visit(buffer.image->height);
        }
        visitValues(buffer.fill, visit);
        visitValues(buffer.expect, visit);
        std::ranges::for_each(buffer.shape, visit);
        for (auto& field : buffer.fields) {
            visitValues(field.second.fill, visit);
            visitValues(field.second.expect, visit);
        }
    }
    for (StepSpec& step : experiment.steps)
        visitNames(step, visit);
    for (auto& [name, values] : experiment.tune) {
        visit(name);
        std::ranges::for_each(values, visit);
    }
    std::ranges::for_each(experiment.constraints, visit);
}

const KernelParameter* firstUnboundBuffer(const Experiment& experiment, const std::vector<KernelSignature>& kernels) {
    for (const StepSpec& step : experiment.steps)
        if (const KernelSignature* kernel = step.kind == StepKind::Launch ? findKernel(kernels, step.target) : nullptr)
            for (const KernelParameter& parameter : kernel->parameters)
                if (parameter.takesMemory() && !findNamed(step.args, parameter.name) &&
                    unusedName(experiment, parameter.name) == parameter.name)
                    return &parameter;
    return nullptr;
}

} // namespace

std::vector<std::string> bufferNames(const Experiment& experiment, std::size_t steps) {
    std::vector<std::string> names;
    for (const BufferSpec& buffer : experiment.buffers)
        names.push_back(buffer.name);
    for (std::size_t i = 0; i < std::min(steps, experiment.steps.size()); ++i)
        if (const StepSpec& step = experiment.steps[i]; step.kind == StepKind::Clone || step.kind == StepKind::Alias)
            names.push_back(step.as);
    return names;
}

std::string unusedName(const Experiment& experiment, const std::string& stem) {
    const auto isUsed = [&](const std::string& name) {
        return name == "i" || experiment.findBuffer(name) || findNamed(experiment.params, name) ||
               findNamed(experiment.defines, name) || std::ranges::count(experiment.steps, name, &StepSpec::as) > 0;
    };
    std::string name = stem;
    for (int number = 2; isUsed(name); ++number)
        name = stem + std::to_string(number);
    return name;
}

std::string addBuffer(Experiment& experiment, const std::vector<KernelSignature>& kernels) {
    BufferSpec buffer{.name = unusedName(experiment, "data"),
                      .type = ElementType{},
                      .count = findNamed(experiment.params, "N") ? "N" : "1024",
                      .fill = Values::of("i")};
    for (const BufferSpec& other : experiment.buffers) {
        if (other.type && other.parent.empty()) {
            buffer.type = other.type;
            buffer.count = other.count;
        }
    }
    if (const KernelParameter* parameter = firstUnboundBuffer(experiment, kernels)) {
        buffer.name = parameter->name;
        buffer.type = parameter->type.value_or(*buffer.type);
        if (parameter->writable)
            buffer.fill = {};
        else
            buffer.flags.kernel = KernelAccess::ReadOnly;
        if (parameter->kind == ParameterKind::Image) {
            buffer.type.reset();
            buffer.count.clear();
            buffer.image = {"32", "32"};
        }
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
    for (StepSpec& step : experiment.steps)
        for (const auto& [parameter, argument] : Named<Argument>(step.args))
            if (argument.kind == Argument::Kind::Expression && argument.text == removed.name)
                setArgument(step, parameter, {.text = removed.parent});
    for (const BufferSpec& other : std::vector(experiment.buffers))
        if (!other.parent.empty() && other.parent == removed.name)
            removeBuffer(experiment, other.name);
}

void removeQueue(Experiment& experiment, std::size_t index) {
    experiment.queues.erase(experiment.queues.begin() + static_cast<std::ptrdiff_t>(index));
    for (StepSpec& step : experiment.steps)
        step.queue = step.queue == index ? 0 : step.queue - (step.queue > index ? 1 : 0);
}

void replaceEverywhere(Experiment& experiment, const std::string& name, const std::string& text) {
    visitNames(experiment, [&](std::string& whole) {
        whole = replaceNames(whole, [&](const std::string& word) { return word == name ? text : word; });
    });
}

void rename(Experiment& experiment, const std::string& from, const std::string& to,
            const std::vector<KernelSignature>& kernels) {
    const std::string old = from; // it may be one of the texts that change
    for (StepSpec& step : experiment.steps)
        if (const KernelSignature* kernel = step.kind == StepKind::Launch ? findKernel(kernels, step.target) : nullptr)
            if (std::ranges::count(kernel->parameters, old, &KernelParameter::name) > 0 && !findNamed(step.args, old))
                step.args.emplace_back(old, Argument{.text = old});
    replaceEverywhere(experiment, old, to);
    for (StepSpec& step : experiment.steps)
        if (const Argument* argument = findNamed(step.args, to))
            setArgument(step, to, Argument(*argument));
}

void setArgument(StepSpec& launch, const std::string& parameter, const Argument& argument) {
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
        if (const BufferSpec* parent = buffer.parent.empty() ? nullptr : experiment.findBuffer(buffer.parent)) {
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

const KernelSignature* findKernel(const std::vector<KernelSignature>& kernels, std::string_view name) {
    const auto found = std::ranges::find(kernels, name, &KernelSignature::name);
    return found == kernels.end() ? nullptr : &*found;
}

StepSpec withNames(StepSpec step, const std::map<std::string, std::string>& names) {
    if (!names.empty())
        visitNames(step, [&](std::string& text) {
            text = replaceNames(text,
                                [&](const std::string& word) { return names.contains(word) ? names.at(word) : word; });
        });
    return step;
}

std::vector<Values*> valuesIn(Experiment& experiment) {
    std::vector<Values*> all;
    for (BufferSpec& buffer : experiment.buffers) {
        all.insert(all.end(), {&buffer.fill, &buffer.expect});
        for (auto& field : buffer.fields)
            all.insert(all.end(), {&field.second.fill, &field.second.expect});
    }
    for (StepSpec& step : experiment.steps)
        all.push_back(&step.expect);
    return all;
}

Values* expectationOf(Experiment& experiment, const std::string& result) {
    if (const auto step = std::ranges::find(experiment.steps, result, &StepSpec::as); step != experiment.steps.end())
        return &step->expect;
    const std::size_t dot = result.find('.');
    const auto buffer = std::ranges::find(experiment.buffers, result.substr(0, dot), &BufferSpec::name);
    if (buffer == experiment.buffers.end() || dot == std::string::npos)
        return buffer == experiment.buffers.end() ? nullptr : &buffer->expect;
    FieldSpec* field = findNamed(buffer->fields, result.substr(dot + 1));
    return &(field ? *field : buffer->fields.emplace_back(result.substr(dot + 1), FieldSpec{}).second).expect;
}

} // namespace clwb
