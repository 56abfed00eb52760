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

void putFileReading(Json& object, const FileReading& reading) {
    put(object, "array", reading.array);
    put(object, "column", reading.columnIndex ? Json(*reading.columnIndex) : Json(reading.column));
    if (reading.offsetBytes > 0)
        object["offset"] = reading.offsetBytes;
    if (reading.converts)
        object["convert"] = true;
    if (reading.isCaptured)
        object["captured"] = true;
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
        putFileReading(object[key], values.reading);
        break;
    case Values::Kind::Random:
        object[key]["random"] = writeExprs({values.low, values.high});
        if (values.seed)
            object[key]["seed"] = *values.seed;
    }
}

void putTolerance(Json& object, const Tolerance& tolerance) {
    if (tolerance.abs)
        object["tolerance"]["abs"] = *tolerance.abs;
    if (tolerance.rel)
        object["tolerance"]["rel"] = *tolerance.rel;
    if (tolerance.ulp)
        object["tolerance"]["ulp"] = *tolerance.ulp;
}

Json writeFields(const Named<FieldSpec>& fields) {
    return writeNamed(fields, [](const FieldSpec& field) {
        Json member = Json::object();
        putValues(member, "fill", field.fill);
        putValues(member, "expect", field.expect);
        putTolerance(member, field.tolerance);
        return member;
    });
}

void putMemory(Json& json, const MemorySpec& memory) {
    const auto putElements = [&](const std::optional<ElementType>& type, const std::string& record,
                                 const Extent& extent) {
        if (type)
            json["type"] = type->name();
        put(json, "struct", record);
        put(json, "count", writeExpr(extent.count));
        put(json, "shape", writeExprs(extent.shape));
    };
    match(
        memory, [&](const ArraySpec& array) { putElements(array.type, {}, array.extent); },
        [&](const StructArraySpec& structs) {
            putElements({}, structs.record, structs.extent);
            put(json, "fields", writeFields(structs.fields));
        },
        [&](const SubBufferSpec& region) {
            put(json, "parent", region.parent);
            put(json, "first_element", writeExpr(region.firstElement));
            putElements(region.type, region.record, region.extent);
        },
        [&](const ImageSpec& image) {
            Json& written = json["image"] = {{"width", writeExpr(image.width)}};
            put(written, "height", writeExpr(image.height));
            put(written, "depth", writeExpr(image.depth));
            put(written, "layers", writeExpr(image.layers));
            written["order"] = nameOf(image.format.order);
            written["channel_type"] = nameOf(image.format.channelType);
        });
}

Json writeBuffer(const BufferSpec& buffer) {
    Json json{{"name", buffer.name}};
    putMemory(json, buffer.memory);
    for (const auto& [key, text] : buffer.misplacedKeys)
        if (!json.contains(key)) // an edit may have changed the kind of memory to one that has this key
            json[key] = Json::parse(text);
    put(json, "flags", buffer.flags.names());
    put(json, "svm", nameOf(buffer.svm));
    putValues(json, "fill", buffer.fill);
    put(json, "upload", nameOf(buffer.upload));
    put(json, "download", nameOf(buffer.download));
    putValues(json, "expect", buffer.expect);
    putTolerance(json, buffer.tolerance);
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

void putStepField(Json& json, const StepField& field) {
    using namespace step_field;
    const char* key = field.key;
    match(
        field.member, [&](KernelName from) { put(json, key, *from.name); },
        [&](BufferName from) { put(json, key, *from.name); }, [&](BufferNames from) { put(json, key, *from.names); },
        [&](NewName from) { put(json, key, *from.name); }, [&](Formula from) { put(json, key, writeExpr(*from.text)); },
        [&](Sizes from) { put(json, key, writeExprs(*from.texts)); },
        [&](Arguments from) { put(json, key, writeNamed(*from.arguments, writeArgument)); },
        [&](Way from) { put(json, key, nameOf(*from.via)); },
        [&](Expected from) { putValues(json, key, *from.values); },
        [&](Allowance from) { putTolerance(json, *from.tolerance); });
}

Json writeStep(const StepSpec& step) {
    Json json{{step.key(), ""}}; // the key that names the kind is written even without a value
    put(json, "id", step.id);
    for (const StepField& field : step.fields())
        putStepField(json, field);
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
        if (steps[i].as<RepeatStep>())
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
