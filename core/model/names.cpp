#include "core/model/names.h"

#include <algorithm>

namespace clwb {
namespace {

using TextVisitor = std::function<void(std::string&)>;

void visitValues(Values& values, const TextVisitor& visit) {
    for (std::string* text : {&values.expression, &values.low, &values.high})
        visit(*text);
    std::ranges::for_each(values.list, visit);
}

void visitArguments(Named<Argument>& arguments, const TextVisitor& visit) {
    for (auto& argument : arguments) {
        visit(argument.second.text);
        std::ranges::for_each(argument.second.lanes, visit);
        for (auto& field : argument.second.fields)
            std::ranges::for_each(field.second, visit);
    }
}

void visitNames(StepSpec& step, const TextVisitor& visit) {
    using namespace step_field;
    for (const StepField& field : step.fields())
        match(
            field.member, [](KernelName) {}, [&](BufferName in) { visit(*in.name); },
            [&](BufferNames in) { std::ranges::for_each(*in.names, visit); }, [&](NewName in) { visit(*in.name); },
            [&](Formula in) { visit(*in.text); }, [&](Sizes in) { std::ranges::for_each(*in.texts, visit); },
            [&](Arguments in) { visitArguments(*in.arguments, visit); }, [](Way) {},
            [&](Expected in) { visitValues(*in.values, visit); }, [](Allowance) {});
}

void visitNames(BufferSpec& buffer, const TextVisitor& visit) {
    visit(buffer.name);
    visitValues(buffer.fill, visit);
    visitValues(buffer.expect, visit);
    if (Extent* extent = buffer.extent()) {
        visit(extent->count);
        std::ranges::for_each(extent->shape, visit);
    }
    match(
        buffer.memory, [](ArraySpec&) {},
        [&](StructArraySpec& structs) {
            for (auto& field : structs.fields) {
                visitValues(field.second.fill, visit);
                visitValues(field.second.expect, visit);
            }
        },
        [&](SubBufferSpec& region) {
            visit(region.parent);
            visit(region.firstElement);
        },
        [&](ImageSpec& image) {
            visit(image.width);
            visit(image.height);
            visit(image.depth);
            visit(image.layers);
        });
}

/// Visits every text in which a buffer's or a param's name can stand.
void visitNames(Experiment& experiment, const TextVisitor& visit) {
    for (Named<Expr>* list : {&experiment.params, &experiment.defines}) {
        for (auto& [name, value] : *list) {
            visit(name);
            visit(value);
        }
    }
    for (BufferSpec& buffer : experiment.buffers)
        visitNames(buffer, visit);
    for (StepSpec& step : experiment.steps)
        visitNames(step, visit);
    for (auto& [name, values] : experiment.tune) {
        visit(name);
        std::ranges::for_each(values, visit);
    }
    std::ranges::for_each(experiment.constraints, visit);
}

} // namespace

std::vector<std::string> bufferNames(const Experiment& experiment, std::size_t steps) {
    std::vector<std::string> names;
    for (const BufferSpec& buffer : experiment.buffers)
        names.push_back(buffer.name);
    for (std::size_t i = 0; i < std::min(steps, experiment.steps.size()); ++i)
        if (const StepSpec& step = experiment.steps[i]; step.as<CloneStep>() || step.as<AliasStep>())
            names.push_back(step.resultName());
    return names;
}

void replaceEverywhere(Experiment& experiment, const std::string& name, const std::string& text) {
    visitNames(experiment, [&](std::string& whole) {
        whole = replaceNames(whole, [&](const std::string& word) { return word == name ? text : word; });
    });
}

StepSpec withNames(StepSpec step, const std::map<std::string, std::string>& names) {
    if (!names.empty())
        visitNames(step, [&](std::string& text) {
            text = replaceNames(text,
                                [&](const std::string& word) { return names.contains(word) ? names.at(word) : word; });
        });
    return step;
}

std::vector<Values*> expectationsIn(Experiment& experiment) {
    std::vector<Values*> all;
    for (BufferSpec& buffer : experiment.buffers) {
        all.push_back(&buffer.expect);
        if (auto* structs = buffer.as<StructArraySpec>())
            for (auto& field : structs->fields)
                all.push_back(&field.second.expect);
    }
    for (StepSpec& step : experiment.steps)
        if (StepResult* result = step.result())
            all.push_back(&result->expect);
    return all;
}

std::vector<Values*> valuesIn(Experiment& experiment) {
    std::vector<Values*> all;
    for (BufferSpec& buffer : experiment.buffers) {
        all.push_back(&buffer.fill);
        if (auto* structs = buffer.as<StructArraySpec>())
            for (auto& field : structs->fields)
                all.push_back(&field.second.fill);
    }
    std::ranges::copy(expectationsIn(experiment), std::back_inserter(all));
    return all;
}

Values* expectationOf(Experiment& experiment, const std::string& result) {
    for (StepSpec& step : experiment.steps)
        if (step.result() && step.result()->name == result)
            return &step.result()->expect;
    const std::size_t dot = result.find('.');
    const auto buffer = std::ranges::find(experiment.buffers, result.substr(0, dot), &BufferSpec::name);
    if (buffer == experiment.buffers.end())
        return nullptr;
    if (dot == std::string::npos)
        return &buffer->expect;
    auto* structs = buffer->as<StructArraySpec>();
    if (!structs)
        return nullptr;
    const std::string member = result.substr(dot + 1);
    if (!findNamed(structs->fields, member))
        structs->fields.emplace_back(member, FieldSpec{});
    return &findNamed(structs->fields, member)->expect;
}

} // namespace clwb
