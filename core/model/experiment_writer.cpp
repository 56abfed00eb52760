#include "core/model/experiment_json.h"

#include <nlohmann/json.hpp>

namespace clwb {
namespace {

/// A plain number is written as one, if it would be read back as the same text.
Json writeExpr(const Expr& text) {
    if (text.empty() || text.find_first_not_of("0123456789+-.e") != std::string::npos)
        return text;
    const Json number = Json::parse(text, nullptr, false);
    return number.is_number() && number.dump() == text ? number : Json(text);
}

template <class T, class Write>
Json writeList(const std::vector<T>& items, Write write) {
    Json list = Json::array();
    for (const T& item : items)
        list.push_back(write(item));
    return list;
}

Json writeExprs(const std::vector<Expr>& items) {
    return writeList(items, writeExpr);
}

template <class T, class Write>
Json writeNamed(const Named<T>& items, Write write) {
    Json object = Json::object();
    for (const auto& [name, value] : items)
        object[name] = write(value);
    return object;
}

/// Sets a key unless the value is empty.
void put(Json& object, const char* key, const Json& value) {
    if (!value.empty() && value != "")
        object[key] = value;
}

void putValues(Json& object, const char* key, const Values& values) {
    switch (values.kind) {
    case Values::Kind::None:
        break;
    case Values::Kind::Expression:
        object[key] = writeExpr(values.expression);
        break;
    case Values::Kind::List:
        object[key] = writeExprs(values.list);
        break;
    case Values::Kind::File:
        object[key]["file"] = values.file;
        break;
    case Values::Kind::Random:
        object[key]["random"] = writeExprs({values.low, values.high});
        if (values.seed)
            object[key]["seed"] = *values.seed;
    }
}

void putExpectation(Json& object, const Values& expect, const Tolerance& tolerance) {
    putValues(object, "expect", expect);
    if (tolerance.abs)
        object["tolerance"]["abs"] = *tolerance.abs;
    if (tolerance.rel)
        object["tolerance"]["rel"] = *tolerance.rel;
    if (tolerance.ulp)
        object["tolerance"]["ulp"] = *tolerance.ulp;
}

Json writeBuffer(const BufferSpec& buffer) {
    Json json{{"name", buffer.name}};
    put(json, "parent", buffer.parent);
    put(json, "first_element", writeExpr(buffer.firstElement));
    if (buffer.type)
        json["type"] = buffer.type->name();
    put(json, "struct", buffer.record);
    put(json, "count", writeExpr(buffer.count));
    put(json, "shape", writeExprs(buffer.shape));
    if (const auto& image = buffer.image)
        json["image"] = {{"width", writeExpr(image->width)},
                         {"height", writeExpr(image->height)},
                         {"order", nameOf(image->format.order)},
                         {"channel_type", nameOf(image->format.channelType)}};
    put(json, "flags", buffer.flags.names());
    putValues(json, "fill", buffer.fill);
    put(json, "upload", nameOf(buffer.upload));
    put(json, "download", nameOf(buffer.download));
    putExpectation(json, buffer.expect, buffer.tolerance);
    put(json, "fields", writeNamed(buffer.fields, [](const FieldSpec& field) {
            Json member = Json::object();
            putValues(member, "fill", field.fill);
            putExpectation(member, field.expect, field.tolerance);
            return member;
        }));
    if (buffer.reinterpret)
        json["reinterpret"] = true;
    return json;
}

Json writeArgument(const Argument& argument) {
    switch (argument.kind) {
    case Argument::Kind::Expression:
        return writeExpr(argument.text);
    case Argument::Kind::Vector:
        return writeExprs(argument.lanes);
    case Argument::Kind::LocalBytes:
        return {{"local_bytes", writeExpr(argument.text)}};
    case Argument::Kind::Sampler:
        return {{"sampler",
                 {{"normalized", argument.sampler.normalized},
                  {"addressing", nameOf(argument.sampler.addressing)},
                  {"filter", nameOf(argument.sampler.filter)}}}};
    case Argument::Kind::Fields:
        return {{"fields", writeNamed(argument.fields, [](const std::vector<Expr>& lanes) {
                     return lanes.size() == 1 ? writeExpr(lanes[0]) : writeExprs(lanes);
                 })}};
    case Argument::Kind::Null:
        break;
    }
    return nullptr;
}

Json writeStep(const StepSpec& step) {
    Json json{{nameOf(step.kind), step.kind == StepKind::Repeat ? writeExpr(step.target) : Json(step.target)}};
    put(json, "counter", step.counter);
    put(json, "swap", step.swap);
    put(json, "id", step.id);
    put(json, "global", writeExprs(step.global));
    put(json, "local", writeExprs(step.local));
    put(json, "offset", writeExprs(step.offset));
    put(json, "args", writeNamed(step.args, writeArgument));
    put(json, "bytes", writeExpr(step.bytes));
    put(json, "flops", writeExpr(step.flops));
    put(json, "value", writeExpr(step.value));
    put(json, "via", nameOf(step.via));
    put(json, "to", step.to);
    put(json, "as", step.as);
    putExpectation(json, step.expect, step.tolerance);
    if (step.queue != 0)
        json["queue"] = step.queue;
    if (step.after)
        json["after"] = *step.after;
    return json;
}

Json writeSteps(const std::vector<StepSpec>& steps, std::size_t from, std::size_t to) {
    Json list = Json::array();
    for (std::size_t i = from; i < to; i = endOfStep(steps, i)) {
        list.push_back(writeStep(steps[i]));
        if (steps[i].kind == StepKind::Repeat)
            list.back()["steps"] = writeSteps(steps, i + 1, endOfStep(steps, i));
    }
    return list;
}

Json writeQueue(const QueueSpec& queue) {
    Json json = Json::object();
    put(json, "device", queue.device);
    if (queue.outOfOrder)
        json["out_of_order"] = true;
    if (!queue.profiling)
        json["profiling"] = false;
    return json;
}

} // namespace

Json toJson(const Experiment& experiment) {
    Json json{{"format", experimentFormat}};
    put(json, "$schema", experiment.schema);
    put(json, "title", experiment.title);
    put(json, "description", experiment.description);
    json["source"] = experiment.sources.size() == 1 ? Json(experiment.sources.front()) : Json(experiment.sources);
    put(json, "reference", experiment.reference);
    put(json, "options", experiment.options);
    put(json, "include_dirs", experiment.includeDirs);
    put(json, "params", writeNamed(experiment.params, writeExpr));
    put(json, "defines", writeNamed(experiment.defines, writeExpr));
    put(json, "tune", writeNamed(experiment.tune, writeExprs));
    put(json, "constraints", writeExprs(experiment.constraints));
    if (experiment.queues != Experiment{}.queues)
        json["queues"] = writeList(experiment.queues, writeQueue);
    put(json, "context_type", nameOf(experiment.contextType));
    if (!experiment.guard)
        json["guard"] = false;
    json["buffers"] = writeList(experiment.buffers, writeBuffer);
    json["steps"] = writeSteps(experiment.steps, 0, experiment.steps.size());
    return json;
}

std::string experimentText(const Experiment& experiment) {
    return jsonText(toJson(experiment));
}

} // namespace clwb
