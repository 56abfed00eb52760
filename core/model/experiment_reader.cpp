#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/model/experiment_json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace clwb {
namespace {

/// A JSON value that knows where it stands.
class Field {
public:
    Field(const Json& json, std::string pointer) : m_json(&json), m_pointer(std::move(pointer)) {}

    const Json& json() const { return *m_json; }
    const std::string& pointer() const { return m_pointer; }

    [[noreturn]] void mustBe(std::string_view wanted) const {
        const std::string found = m_json->is_structured()
                                      ? (m_json->is_array() ? "a list" : "an object")
                                      : inQuotes(m_json->dump(-1, ' ', false, Json::error_handler_t::replace));
        refuse(m_pointer, formatted("{} must be {}, not {}", m_pointer.empty() ? "an experiment" : m_pointer.substr(1),
                                    wanted, found));
    }

    void allowKeys(const std::vector<std::string>& known) const {
        for (const auto& [key, value] : members())
            if (std::ranges::count(known, key) == 0)
                refuse(value.m_pointer, formatted("unknown key {}: {}", inQuotes(key), choiceHint(key, known)));
    }

    std::optional<Field> find(const std::string& key) const {
        const auto found = m_json->find(key);
        return found == m_json->end() ? std::nullopt : std::optional(Field(*found, pointerTo(m_pointer, key)));
    }

    /// Reads a key into `value` if it is there.
    template <class T, class Read>
    void read(const std::string& key, T& value, Read reader) const {
        if (const auto field = find(key))
            value = std::invoke(reader, *field);
    }

    Named<Field> members() const {
        if (!m_json->is_object())
            mustBe("an object");
        Named<Field> members;
        for (const auto& item : m_json->items())
            members.emplace_back(item.key(), Field(item.value(), pointerTo(m_pointer, item.key())));
        return members;
    }

    template <class Read>
    auto items(Read reader, std::size_t limit = SIZE_MAX) const {
        if (!m_json->is_array())
            mustBe("a list");
        if (m_json->size() > limit)
            refuse(Code::TooLarge, m_pointer,
                   formatted("{} has {} entries, and the limit is {}", m_pointer.substr(1), grouped(m_json->size()),
                             grouped(limit)));
        std::vector<std::invoke_result_t<Read, Field>> items;
        for (const Json& item : *m_json)
            items.push_back(std::invoke(reader, Field(item, pointerTo(m_pointer, items.size()))));
        return items;
    }

    std::string text() const {
        if (!m_json->is_string())
            mustBe("text in quotes");
        return m_json->get<std::string>();
    }

    std::vector<std::string> texts() const {
        return m_json->is_array() ? items(&Field::text, limits::sourceFiles) : std::vector{text()};
    }

    Expr expr() const {
        if (!m_json->is_number() && !m_json->is_string())
            mustBe("a number or an expression");
        return m_json->is_number() ? m_json->dump() : text();
    }

    std::vector<Expr> exprs() const { return m_json->is_array() ? items(&Field::expr) : std::vector{expr()}; }

    bool boolean() const {
        if (!m_json->is_boolean())
            mustBe("true or false");
        return m_json->get<bool>();
    }

    std::uint64_t natural() const {
        if (const double real = m_json->is_number_float() ? m_json->get<double>() : -1;
            real >= 0 && real < 1e15 && real == std::floor(real))
            return static_cast<std::uint64_t>(real);
        if (!m_json->is_number_integer() || (!m_json->is_number_unsigned() && m_json->get<std::int64_t>() < 0))
            mustBe("a whole number from 0");
        return m_json->get<std::uint64_t>();
    }

    double magnitude() const {
        if (!m_json->is_number() || m_json->get<double>() < 0)
            mustBe("a number from 0");
        return m_json->get<double>();
    }

    [[noreturn]] void refuseChoice(const std::vector<std::string>& choices) const {
        refuse(m_pointer,
               formatted("{} cannot be {}: {}", m_pointer.substr(1), inQuotes(text()), choiceHint(text(), choices)));
    }

    /// OpenCL's own spelling, with its prefix, is accepted too.
    template <class E>
    E choice() const {
        std::string name = lowered(text());
        for (const std::string_view prefix : {"cl_", "clk_", "address_", "filter_"})
            if (name.starts_with(prefix))
                name.erase(0, prefix.size());
        if (const auto value = parseName<E>(name))
            return *value;
        refuseChoice(allNames<E>());
    }

private:
    const Json* m_json;
    std::string m_pointer;
};

auto viaReader(std::span<const Via> allowed) {
    return [allowed](const Field& field) {
        std::vector<std::string> names;
        for (const Via via : allowed) {
            if (nameOf(via) == lowered(field.text()))
                return via;
            names.push_back(nameOf(via));
        }
        field.refuseChoice(names);
    };
}

ElementType readType(const Field& field) {
    if (const auto type = ElementType::parse(field.text()))
        return *type;
    field.refuseChoice(ElementType::allNames());
}

FileReading readFileReading(const Field& field) {
    field.allowKeys({"file", "array", "column", "offset", "convert", "captured"});
    FileReading reading;
    field.read("array", reading.array, &Field::text);
    if (const auto column = field.find("column"); column && column->json().is_number())
        reading.columnIndex = column->natural();
    else
        field.read("column", reading.column, &Field::text);
    field.read("offset", reading.offsetBytes, &Field::natural);
    field.read("convert", reading.converts, &Field::boolean);
    field.read("captured", reading.isCaptured, &Field::boolean);
    return reading;
}

Values readValues(const Field& field) {
    if (field.json().is_array())
        return {.kind = Values::Kind::List, .list = field.exprs()};
    if (!field.json().is_object())
        return Values::of(field.expr());
    field.allowKeys({"random", "seed", "file", "array", "column", "offset", "convert", "captured"});
    if (const auto file = field.find("file")) {
        return {.kind = Values::Kind::File, .file = file->text(), .reading = readFileReading(field)};
    }
    field.allowKeys({"random", "seed", "file"});
    std::vector<Expr> range;
    field.read("random", range, &Field::exprs);
    if (range.size() != 2)
        refuse(field.pointer(), R"(a random fill needs its range, as in {"random": [0, 100]})");
    Values values{.kind = Values::Kind::Random, .low = range[0], .high = range[1]};
    field.read("seed", values.seed, &Field::natural);
    return values;
}

Tolerance readTolerance(const Field& field) {
    field.allowKeys({"abs", "rel", "ulp"});
    Tolerance tolerance;
    field.read("abs", tolerance.abs, &Field::magnitude);
    field.read("rel", tolerance.rel, &Field::magnitude);
    field.read("ulp", tolerance.ulp, &Field::natural);
    return tolerance;
}

ImageSpec readImage(const Field& field) {
    field.allowKeys({"width", "height", "depth", "layers", "order", "channel_type"});
    ImageSpec image;
    field.read("width", image.width, &Field::expr);
    field.read("height", image.height, &Field::expr);
    field.read("depth", image.depth, &Field::expr);
    field.read("layers", image.layers, &Field::expr);
    field.read("order", image.format.order, &Field::choice<ChannelOrder>);
    field.read("channel_type", image.format.channelType, &Field::choice<ChannelType>);
    return image;
}

template <class Read>
auto namedReader(Read reader) {
    return [reader](const Field& field) {
        Named<std::invoke_result_t<Read, Field>> values;
        for (const auto& [name, member] : field.members())
            values.emplace_back(name, std::invoke(reader, member));
        return values;
    };
}

FieldSpec readMember(const Field& field) {
    field.allowKeys({"fill", "expect", "tolerance"});
    FieldSpec member;
    field.read("fill", member.fill, readValues);
    field.read("expect", member.expect, readValues);
    field.read("tolerance", member.tolerance, readTolerance);
    return member;
}

/// The keys that say what kind of memory a buffer is, and how large.
class MemoryKeys {
public:
    static inline const std::vector<std::string> all{"type",          "count", "image",  "parent",
                                                     "first_element", "shape", "struct", "fields"};

    explicit MemoryKeys(const Field& buffer) : m_buffer(buffer) {}

    MemorySpec read() {
        if (isGiven("parent")) {
            SubBufferSpec region{.extent = extent()};
            take("parent", region.parent, &Field::text);
            take("first_element", region.firstElement, &Field::expr);
            take("type", region.type, readType);
            take("struct", region.record, &Field::text);
            return region;
        }
        if (m_buffer.find("image")) {
            ImageSpec image;
            take("image", image, readImage);
            return image;
        }
        if (isGiven("struct")) {
            StructArraySpec structs{.extent = extent()};
            take("struct", structs.record, &Field::text);
            take("fields", structs.fields, namedReader(readMember));
            return structs;
        }
        ArraySpec array{.extent = extent()};
        take("type", array.type, readType);
        return array;
    }

    /// The keys that read() had no use for.
    Named<std::string> misplaced() const {
        // They must be well-formed all the same.
        std::optional<ElementType> unusedType;
        ImageSpec unusedImage;
        Named<FieldSpec> unusedFields;
        m_buffer.read("type", unusedType, readType);
        m_buffer.read("image", unusedImage, readImage);
        m_buffer.read("fields", unusedFields, namedReader(readMember));
        Named<std::string> keys;
        for (const std::string& key : all)
            if (isGiven(key) && !m_taken.contains(key))
                keys.emplace_back(key, m_buffer.find(key)->json().dump());
        return keys;
    }

private:
    bool isGiven(const std::string& key) const {
        const auto field = m_buffer.find(key);
        return field && field->json() != "" && !(field->json().is_structured() && field->json().empty());
    }

    template <class T, class Read>
    void take(const std::string& key, T& value, Read reader) {
        m_buffer.read(key, value, reader);
        m_taken.insert(key);
    }

    Extent extent() {
        Extent extent;
        take("count", extent.count, &Field::expr);
        take("shape", extent.shape, &Field::exprs);
        return extent;
    }

    const Field& m_buffer;
    std::set<std::string> m_taken;
};

BufferSpec readBuffer(const Field& field) {
    std::vector<std::string> keys{"name",     "flags",  "svm",       "fill",       "upload",
                                  "download", "expect", "tolerance", "reinterpret"};
    keys.insert(keys.begin() + 1, MemoryKeys::all.begin(), MemoryKeys::all.end());
    field.allowKeys(keys);
    BufferSpec buffer;
    field.read("name", buffer.name, &Field::text);
    MemoryKeys memory(field);
    buffer.memory = memory.read();
    buffer.misplacedKeys = memory.misplaced();
    field.read("flags", buffer.flags,
               [](const Field& flags) { return MemoryFlags::parse(flags.texts(), flags.pointer()); });
    field.read("svm", buffer.svm, &Field::choice<Svm>);
    field.read("fill", buffer.fill, readValues);
    field.read("upload", buffer.upload, viaReader(uploadWays));
    field.read("download", buffer.download, viaReader(downloadWays));
    field.read("expect", buffer.expect, readValues);
    field.read("tolerance", buffer.tolerance, readTolerance);
    field.read("reinterpret", buffer.reinterpret, &Field::boolean);
    return buffer;
}

SamplerSpec readSampler(const Field& field) {
    field.allowKeys({"normalized", "addressing", "filter"});
    SamplerSpec sampler;
    field.read("normalized", sampler.normalized, &Field::boolean);
    field.read("addressing", sampler.addressing, &Field::choice<Addressing>);
    field.read("filter", sampler.filter, &Field::choice<Filter>);
    return sampler;
}

Argument readArgument(const Field& field) {
    if (field.json().is_null())
        return {.kind = Argument::Kind::Null};
    if (field.json().is_array())
        return {.kind = Argument::Kind::Vector, .lanes = field.exprs()};
    if (!field.json().is_object())
        return {.text = field.expr()};
    field.allowKeys({"local_bytes", "sampler", "fields"});
    if (field.json().size() != 1)
        refuse(field.pointer(), "an argument that is an object has one key, 'local_bytes', 'sampler' or 'fields'");
    if (const auto fields = field.find("fields"))
        return {.kind = Argument::Kind::Fields, .fields = namedReader(&Field::exprs)(*fields)};
    if (const auto bytes = field.find("local_bytes"))
        return {.kind = Argument::Kind::LocalBytes, .text = bytes->expr()};
    return {.kind = Argument::Kind::Sampler, .sampler = readSampler(*field.find("sampler"))};
}

/// A step of the kind that one of the object's keys names, with nothing filled in.
StepSpec emptyStepFor(const Field& field) {
    const auto members = field.members();
    const auto actions = oneOfEachKind<StepAction>();
    std::vector<std::string> kinds;
    for (const StepAction& action : actions)
        kinds.push_back(StepSpec{action}.key());
    for (const auto& member : members)
        if (const auto kind = std::ranges::find(kinds, member.first); kind != kinds.end())
            return {actions[static_cast<std::size_t>(kind - kinds.begin())]};
    for (const auto& [key, value] : members)
        if (const auto nearest = nearestWord(key, kinds))
            refuse(value.pointer(), formatted("unknown key {}: did you mean '{}'?", inQuotes(key), *nearest));
    refuse(field.pointer(), "a step needs one of these keys, to say what it does: " + joined(kinds));
}

void readStepField(const Field& json, const StepField& field) {
    using namespace step_field;
    match(
        field.member, [&](KernelName to) { *to.name = json.text(); }, [&](BufferName to) { *to.name = json.text(); },
        [&](BufferNames to) { *to.names = json.texts(); }, [&](NewName to) { *to.name = json.text(); },
        [&](Formula to) { *to.text = json.expr(); }, [&](Sizes to) { *to.texts = json.exprs(); },
        [&](Arguments to) { *to.arguments = namedReader(readArgument)(json); },
        [&](Way to) { *to.via = viaReader(to.allowed)(json); }, [&](Expected to) { *to.values = readValues(json); },
        [&](Allowance to) { *to.tolerance = readTolerance(json); });
}

StepSpec readStep(const Field& field) {
    StepSpec step = emptyStepFor(field);
    std::vector<std::string> keys;
    for (const StepField& own : step.fields())
        keys.emplace_back(own.key);
    keys.emplace_back(step.as<RepeatStep>() ? "steps" : "id");
    if (step.isQueued())
        keys.insert(keys.end(), {"queue", "after"});
    field.allowKeys(keys);
    for (const StepField& own : step.fields())
        if (const auto json = field.find(own.key))
            readStepField(*json, own);
    field.read("id", step.id, &Field::expr);
    field.read("queue", step.queue, &Field::natural);
    field.read("after", step.after, &Field::exprs);
    return step;
}

void readSteps(const Field& list, std::size_t depth, std::vector<StepSpec>& steps) {
    for (const Field& field : list.items([](Field item) { return item; }, limits::steps)) {
        if (steps.size() == limits::steps || depth > limits::loopDepth)
            refuse(Code::TooLarge, field.pointer(),
                   formatted("an experiment is limited to {} steps, in loops {} deep", grouped(limits::steps),
                             limits::loopDepth));
        steps.emplace_back(readStep(field)).depth = depth;
        if (const auto body = field.find("steps"))
            readSteps(*body, depth + 1, steps);
    }
}

QueueSpec readQueue(const Field& field) {
    field.allowKeys({"device", "out_of_order", "profiling"});
    QueueSpec queue;
    field.read("device", queue.device, &Field::text);
    field.read("out_of_order", queue.outOfOrder, &Field::boolean);
    field.read("profiling", queue.profiling, &Field::boolean);
    return queue;
}

void checkFormat(const Field& root) {
    if (!root.json().is_object())
        root.mustBe("an object");
    const auto format = root.find("format");
    if (format && format->natural() > experimentFormat)
        refuse("/format", formatted("this file has format {}, from a newer clworkbench; this one reads format {}: "
                                    "update clworkbench to open it",
                                    format->natural(), experimentFormat));
    if (format && format->natural() != experimentFormat)
        format->mustBe("1");
}

} // namespace

Experiment readExperiment(const Json& json) {
    const Field root(json, "");
    checkFormat(root); // first, since a newer file's keys are not misspellings
    root.allowKeys({"$schema", "format", "title", "description", "source", "options", "include_dirs", "params",
                    "defines", "queues", "context_type", "guard", "buffers", "steps", "reference", "tune",
                    "constraints"});
    if (!root.find("format"))
        refuse("/format", R"(the file does not say that it is an experiment: add "format": 1)");
    Experiment experiment;
    root.read("$schema", experiment.schema, &Field::text);
    root.read("title", experiment.title, &Field::text);
    root.read("description", experiment.description, &Field::text);
    root.read("source", experiment.sources, &Field::texts);
    root.read("options", experiment.options, [](const Field& options) { return joined(options.texts(), " "); });
    root.read("include_dirs", experiment.includeDirs, &Field::texts);
    root.read("params", experiment.params, namedReader(&Field::expr));
    root.read("defines", experiment.defines, namedReader(&Field::expr));
    root.read("queues", experiment.queues, [](const Field& list) { return list.items(readQueue, limits::queues); });
    root.read("context_type", experiment.contextType, &Field::choice<ContextType>);
    root.read("guard", experiment.guard, &Field::boolean);
    root.read("buffers", experiment.buffers, [](const Field& list) { return list.items(readBuffer, limits::buffers); });
    if (const auto steps = root.find("steps"))
        readSteps(*steps, 0, experiment.steps);
    root.read("reference", experiment.reference, &Field::text);
    root.read("tune", experiment.tune, namedReader(&Field::exprs));
    root.read("constraints", experiment.constraints, &Field::exprs);
    if (experiment.queues.empty())
        refuse("/queues", "queues is empty: list one queue or more, or leave the key out");
    return experiment;
}

Experiment parseExperiment(std::string_view fileBytes) {
    Json json;
    try {
        json = parseJson(fileBytes);
    } catch (const std::runtime_error& error) {
        refuse({}, formatted("the experiment cannot be read as JSON: {}", error.what()));
    }
    return readExperiment(json);
}

} // namespace clwb
