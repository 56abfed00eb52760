#include "core/host/python_reference.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/npy.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace clwb {
namespace {

/// The axes of a buffer's elements, slowest first. Empty if it has only a count.
std::vector<std::uint64_t> elementAxesOf(const Plan& plan, const PlannedBuffer& buffer) {
    if (buffer.origin == PlannedBuffer::Origin::Field)
        return elementAxesOf(plan, plan.buffers[buffer.root]);
    const ImageShape* image = buffer.image();
    if (!image)
        return buffer.shape;
    std::vector<std::uint64_t> axes{image->layers, image->depth, image->height, image->width};
    std::erase(axes, 0);
    return axes;
}

/// How python_worker.py is told of an array. A struct whose members are unknown is a row of bytes.
Json arrayLayout(const ElementType& type, const RecordType* record, std::vector<std::uint64_t> axes) {
    if (!record || record->fields.empty()) {
        if (type.lanes > 1)
            axes.push_back(type.lanes);
        return {{"dtype", numpyNameOf(type.scalar)}, {"shape", axes}, {"lanes", type.lanes}};
    }
    Json fields = Json::array();
    for (const RecordField& field : record->fields)
        fields.push_back({{"name", field.name},
                          {"dtype", numpyNameOf(field.type.scalar)},
                          {"lanes", field.type.lanes},
                          {"offset", field.offsetBytes}});
    return {{"fields", fields}, {"size", record->sizeBytes}, {"shape", axes}};
}

Json bufferLayout(const Plan& plan, const PlannedBuffer& buffer) {
    const std::vector<std::uint64_t> axes = elementAxesOf(plan, buffer);
    Json layout = arrayLayout(buffer.type, buffer.type.isRecord ? findRecord(plan.records, buffer.record) : nullptr,
                              axes.empty() ? std::vector{buffer.count} : axes);
    layout["name"] = buffer.name;
    layout["type"] = nameOf(buffer.type.scalar);
    layout["has_shape"] = axes.size() > 1;
    return layout;
}

bool existsAtStart(const PlannedBuffer& buffer) {
    return buffer.origin == PlannedBuffer::Origin::Declared || buffer.origin == PlannedBuffer::Origin::SubBuffer;
}

/// The buffers and the params, which `**values` gets.
std::vector<std::string> namesOfValues(const Plan& plan) {
    std::vector<std::string> names;
    for (const PlannedBuffer& buffer : plan.buffers)
        if (existsAtStart(buffer))
            names.push_back(buffer.name);
    for (const auto& param : plan.scope.values)
        names.push_back(param.first);
    return names;
}

ArrayView viewOfBytes(const void* bytes, std::size_t count) {
    return {ElementType{ScalarKind::UChar}, count, static_cast<std::byte*>(const_cast<void*>(bytes))};
}

} // namespace

/// The three requests that make one call.
class PythonReference::Caller {
public:
    Caller(const PythonReference& reference, const Plan& plan, const Schedule& schedule, std::vector<HostArray> initial,
           bool invertsPoison)
        : m_reference(reference), m_plan(plan), m_schedule(schedule), m_initial(std::move(initial)),
          m_invertsPoison(invertsPoison) {}

    ReferenceCall run() {
        bindParameters(m_reference.askAboutFile("load"));
        const Json returned = m_reference.ask({{"action", "call"}, {"arguments", m_arguments}}, m_arrays);
        m_call.durationNs = returned.at("duration_ns");
        for (const Json& key : returned.at("keys"))
            addResult(key.get<std::string>(), returned.at("line").get<int>());
        m_reference.ask({{"action", "collect"}, {"results", m_results}});
        for (const std::size_t index : m_call.text.returned)
            m_reference.m_python->receive(m_call.results.at(index).view);
        return std::move(m_call);
    }

private:
    void bindParameters(const Json& signature) {
        for (const Json& parameter : signature.at("parameters")) {
            const std::string name = parameter.at("name");
            // A buffer may be named `in`, which a Python parameter cannot.
            if (bind(name, name) || (name.ends_with('_') && bind(name, name.substr(0, name.size() - 1))) ||
                parameter.at("has_default").get<bool>())
                continue;
            m_reference.fail(
                parameter.at("line"),
                formatted("the reference takes {}, and {}", name,
                          m_plan.findBuffer(name)
                              ? "a step makes that buffer, so it has no initial values: take its source"
                              : "there is no such buffer or param: " + choiceHint(name, namesOfValues(m_plan))));
        }
        if (signature.at("takes_all").get<bool>())
            for (const std::string& name : namesOfValues(m_plan))
                if (std::ranges::count(m_call.text.parameters, name, &ReferenceParameter::name) == 0)
                    bind(name, name);
    }

    /// Gives a parameter the value of this name. False if there is none.
    bool bind(const std::string& parameter, const std::string& name) {
        const std::optional<std::size_t> buffer = m_plan.findBuffer(name);
        Json argument;
        if (buffer) {
            if (!existsAtStart(m_plan.buffers[*buffer]))
                return false;
            argument = bufferLayout(m_plan, m_plan.buffers[*buffer]);
            m_arrays.push_back(valuesOf(m_plan.buffers[*buffer]));
        } else if (const auto number = numberNamed(m_plan, name)) {
            argument[number->isInteger() ? "integer" : "real"] = number->text();
        } else if (const BoundArgument* value =
                       launchArgument(m_plan, name) ? valueArgumentNamed(m_schedule, name) : nullptr) {
            const std::optional<ElementType>& vector = value->parameter.type;
            const RecordType* record = vector ? nullptr : findRecord(m_plan.records, value->parameter.typeName);
            if (!vector && !record)
                return false;
            const ElementType type = vector ? *vector : record->asBytes();
            argument = arrayLayout(type, record, {});
            m_arrays.push_back(viewOfBytes(value->value.data(), type.lanes * sizeOf(type.scalar)));
        } else {
            return false;
        }
        argument["parameter"] = parameter;
        m_arguments.push_back(std::move(argument));
        m_call.text.parameters.push_back({name, buffer});
        return true;
    }

    ArrayView valuesOf(const PlannedBuffer& buffer) {
        HostArray& root = m_initial[buffer.root];
        const std::vector<std::size_t> unfilled = unfilledPartsOf(m_plan, buffer.root);
        if (m_takenRoots.insert(buffer.root).second && m_invertsPoison && !unfilled.empty()) {
            root = root.clone();
            for (const std::size_t part : unfilled)
                fillWithInvertedPoison(partOf(root.values(), m_plan.buffers[part]));
        }
        return partOf(root.values(), buffer);
    }

    void addResult(const std::string& key, int line) {
        const std::optional<std::size_t> index = m_plan.findBuffer(key);
        if (!index)
            m_reference.fail(line, formatted("the reference returns {}, and there is no such buffer: {}", inQuotes(key),
                                             choiceHint(key, m_plan.bufferNames())));
        const PlannedBuffer& buffer = m_plan.buffers[*index];
        if (!existsAtStart(buffer) && buffer.origin != PlannedBuffer::Origin::Field)
            m_reference.fail(
                line, formatted("the reference returns {}, which a step makes: give that step an expectation", key));
        const std::vector<std::size_t> fields =
            buffer.type.isRecord ? m_plan.fieldsOf(buffer.root) : std::vector<std::size_t>();
        if (!fields.empty() && *index != buffer.root)
            m_reference.fail(line, formatted("the reference returns {}, which is a region of structs: return all of {}",
                                             key, m_plan.buffers[buffer.root].name));
        for (const std::size_t part : fields.empty() ? std::vector{*index} : fields) {
            const PlannedBuffer& planned = m_plan.buffers[part];
            if (m_call.results.contains(part))
                m_reference.fail(line,
                                 formatted("the reference returns {} twice, alone and within {}: drop one of them",
                                           planned.name, m_plan.buffers[planned.root].name));
            const HostArray memory(ElementType{planned.type.scalar}, planned.scalars());
            m_call.results[part] = {memory.values(), memory, m_takenRoots.contains(planned.root)};
            m_call.text.returned.push_back(part);
            Json layout = bufferLayout(m_plan, planned);
            layout["key"] = key;
            if (!fields.empty())
                layout["field"] = planned.name.substr(key.size() + 1);
            m_results.push_back(std::move(layout));
        }
    }

    const PythonReference& m_reference;
    const Plan& m_plan;
    const Schedule& m_schedule;
    std::vector<HostArray> m_initial;
    bool m_invertsPoison;
    std::set<std::size_t> m_takenRoots;
    Json m_arguments = Json::array();
    std::vector<ArrayView> m_arrays; ///< of those arguments that are no numbers
    Json m_results = Json::array();
    ReferenceCall m_call;
};

PythonReference::PythonReference(SourceFile file, PythonProcess& python) : m_file(std::move(file)), m_python(&python) {
    python.endIfOutdated();
    askAboutFile("parse");
}

void PythonReference::fail(int line, const std::string& message, int column, const std::string& detail) const {
    throw Failure(Status::BuildFailed,
                  {Severity::Error, Code::CompilerMessage, message, "/reference", m_file.name, line, column, detail});
}

Json PythonReference::ask(const Json& request, const std::vector<ArrayView>& arrays) const {
    Json reply = m_python->ask(request, arrays);
    if (reply.contains("error"))
        fail(reply.at("line"), reply.at("error"), reply.at("column"), reply.at("detail"));
    return reply;
}

Json PythonReference::askAboutFile(const char* action) const {
    return ask({{"action", action}, {"file", m_file.name}, {"size", m_file.text.size()}},
               {viewOfBytes(m_file.text.data(), m_file.text.size())});
}

std::string PythonReference::key(const Plan& plan, const Schedule& schedule, const std::vector<std::string>& fillKeys,
                                 const ReferenceText& latest) const {
    // The text and the names decide which values are taken, and under which indices.
    std::string key = formatted("python {} {}\n{}", m_python->generation(), m_file.text.size(), m_file.text);
    for (const PlannedBuffer& buffer : plan.buffers)
        key += formatted(" {} {} {}", buffer.name, static_cast<int>(buffer.origin), buffer.root);
    for (const auto& param : plan.scope.values)
        key += " " + param.first;
    std::set<std::string> arguments;
    for (const PlannedStep& step : plan.steps)
        if (step.launch() && step.spec.depth == 0)
            for (const auto& [name, argument] : step.launch()->args)
                arguments.insert(formatted(" {} {} {}", name, static_cast<int>(argument.kind),
                                           plan.findBuffer(argument.text) ? 1 : 0));
    for (const std::string& argument : arguments)
        key += argument;
    const auto addLayout = [&](std::size_t index) {
        if (index < plan.buffers.size())
            key += bufferLayout(plan, plan.buffers[index]).dump();
    };
    for (const ReferenceParameter& parameter : latest.parameters) {
        if (!parameter.buffer || *parameter.buffer < plan.buffers.size())
            key += keyOfParameter(parameter, plan, schedule, fillKeys);
        if (parameter.buffer)
            addLayout(*parameter.buffer);
    }
    std::ranges::for_each(latest.returned, addLayout);
    return key;
}

ReferenceCall PythonReference::call(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& initial,
                                    bool invertsPoison) const {
    return Caller(*this, plan, schedule, initial, invertsPoison).run();
}

} // namespace clwb
