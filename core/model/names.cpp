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
