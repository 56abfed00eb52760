#include "core/plan/binding.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/plan/loops.h"
#include "core/plan/step_walk.h"
#include "core/plan/unnamed_bytes.h"

#include <algorithm>

namespace clwb {
namespace {

using Given = Argument::Kind;

class Binder {
public:
    Binder(const Plan& plan, const Scope& scope, const PlannedStep& launch, const KernelParameter& parameter)
        : m_plan(plan), m_scope(scope), m_launch(launch), m_parameter(parameter),
          m_pointer(pointerTo(launch.pointer + "/args", parameter.name)),
          m_what(formatted("{}'s parameter {}", launch.launch()->kernel, parameter.name)) {
        const Argument* given = findNamed(launch.launch()->args, parameter.name);
        m_isGiven =
            given != nullptr || launch.names.contains(parameter.name) || launch.counters.contains(parameter.name);
        m_argument = given ? *given
                           : Argument{.text = launch.names.contains(parameter.name) ? launch.names.at(parameter.name)
                                                                                    : parameter.name};
        m_argument.text = trimmed(m_argument.text);
    }

    BoundArgument bind() {
        BoundArgument bound{.parameter = m_parameter};
        switch (m_parameter.kind) {
        case ParameterKind::Value:
            bound.value = value();
            bound.counted = std::move(m_counted);
            break;
        case ParameterKind::Local:
            bound.localBytes = localBytes();
            break;
        case ParameterKind::Sampler:
            bound.sampler = sampler();
            break;
        default:
            if (m_argument.kind == Given::Null && m_parameter.kind != ParameterKind::Image)
                break;
            bound.buffer = buffer();
            bound.writes = m_parameter.writable && m_plan.buffers[*bound.buffer].flags.kernel != KernelAccess::ReadOnly;
        }
        return bound;
    }

private:
    [[noreturn]] void mismatch(const std::string& problem) const {
        refuse(Code::ArgumentMismatch, m_pointer,
               formatted("{} is {}, {}", m_what, m_parameter.declaration(), problem));
    }

    std::vector<std::byte> value() {
        if (const RecordType* record = m_parameter.type ? nullptr : findRecord(m_plan.records, m_parameter.typeName))
            return recordValue(withBytesGiven(*record, m_argument));
        if (!m_parameter.type)
            mismatch("whose size the device's compiler did not tell: pass its fields as separate parameters");
        const ElementType type = *m_parameter.type;
        if (!m_isGiven && !m_plan.scope.values.contains(m_parameter.name))
            mismatch(formatted("and has no value: give it one in the launch's arguments, or add a param {}",
                               m_parameter.name));
        if (m_argument.kind == Given::Expression && m_plan.findBuffer(m_argument.text))
            mismatch(formatted("and {} is a buffer: give it a value", m_argument.text));
        const std::vector<Expr> lanes =
            m_argument.kind == Given::Expression ? std::vector(type.lanes, m_argument.text) : m_argument.lanes;
        if (lanes.size() != type.lanes)
            mismatch(type.lanes == 1 ? "so give it one number"
                                     : formatted("so give it a list of {} numbers", type.lanes));
        std::vector<std::byte> bytes(type.sizeBytes());
        store(lanes, type.scalar, bytes, 0);
        return bytes;
    }

    void store(const std::vector<Expr>& lanes, ScalarKind kind, std::vector<std::byte>& bytes, std::size_t offset) {
        for (const Expr& lane : lanes) {
            const Number number = m_scope.number(lane, m_pointer, m_what);
            if (const auto why = whyNotRepresentable(kind, number))
                mismatch(formatted("and {}: change the value or the parameter's type", *why));
            storeScalar(kind, number, bytes.data() + offset);
            if (std::ranges::any_of(m_launch.counters,
                                    [&](const auto& counter) { return usesName(lane, counter.first); }))
                m_counted.push_back({Expression::parse(lane), kind, offset});
            offset += sizeOf(kind);
        }
    }

    std::vector<std::byte> recordValue(const RecordType& record) {
        if (record.sizeBytes > limits::recordBytes)
            mismatch(formatted("which has {}, and a struct may have at most {}: pass its large arrays as buffers",
                               counted(record.sizeBytes, "byte"), counted(limits::recordBytes, "byte")));
        std::vector<std::string> names;
        std::ranges::transform(record.fields, std::back_inserter(names), &RecordField::name);
        if (m_argument.kind != Given::Fields)
            mismatch(names.empty() ? R"(whose members were not found: give its bytes, as in {"fields": {"@0": [1, 0]}})"
                                   : "so give it a value for each field: " + joined(names));
        for (const auto& [name, lanes] : m_argument.fields) {
            if (std::ranges::count(names, name) > 0)
                continue;
            mismatch(name.starts_with('@')
                         ? formatted("and {} with {} is no part of its {}: give an offset and bytes that fit",
                                     inQuotes(name), counted(lanes.size(), "value"), counted(record.sizeBytes, "byte"))
                         : formatted("which has no field {}: {}", inQuotes(name), choiceHint(name, names)));
        }
        std::vector<std::byte> bytes(record.sizeBytes);
        for (const RecordField& field : record.fields) {
            const std::vector<Expr>* lanes = findNamed(m_argument.fields, field.name);
            if (!lanes || (lanes->size() != 1 && lanes->size() != field.type.lanes))
                mismatch(formatted("so give its field {} {}", field.name, counted(field.type.lanes, "number")));
            store(lanes->size() == 1 ? std::vector(field.type.lanes, lanes->front()) : *lanes, field.type.scalar, bytes,
                  field.offsetBytes);
        }
        return bytes;
    }

    std::uint64_t localBytes() const {
        if (m_argument.kind != Given::LocalBytes)
            mismatch("which takes a size and no data: give it local_bytes");
        const std::uint64_t bytes =
            m_scope.size(m_argument.text, m_pointer, "the size of " + m_what, 1, Code::ArgumentMismatch);
        if (m_parameter.type && bytes % sizeOf(m_parameter.type->scalar) != 0)
            mismatch(formatted("and {} cannot hold whole elements: the size is in bytes, so multiply by sizeof({})",
                               counted(bytes, "byte"), m_parameter.type->name()));
        return bytes;
    }

    SamplerSpec sampler() const {
        if (m_argument.kind != Given::Sampler)
            mismatch("so give it a sampler in the launch's arguments");
        const SamplerSpec& sampler = m_argument.sampler;
        if (sampler.addressing >= Addressing::Repeat && !sampler.normalized)
            mismatch(formatted("and {} is defined only for normalized coordinates: change either",
                               nameOf(sampler.addressing)));
        return sampler;
    }

    std::size_t buffer() const {
        const bool wantsImage = m_parameter.kind == ParameterKind::Image;
        if (m_argument.kind != Given::Expression)
            mismatch(wantsImage ? "so give it an image's name" : "so give it a buffer's name, or null");
        const auto index = m_plan.findBuffer(m_argument.text);
        if (!index && !m_isGiven)
            mismatch(formatted("and nothing is bound to it: add a buffer {}, or choose one in the launch's arguments",
                               m_parameter.name));
        if (!index)
            mismatch(formatted("and {} is not a buffer: {}", inQuotes(m_argument.text),
                               choiceHint(m_argument.text, m_plan.bufferNames())));
        const PlannedBuffer& buffer = m_plan.buffers[m_plan.requireBuffer(m_argument.text, m_pointer)];
        if (*index >= m_launch.knownBuffers)
            mismatch(formatted("and {} is made only by a later step: move that step up", buffer.name));
        if ((buffer.image() != nullptr) != wantsImage)
            mismatch(formatted("and {} is {}: change either", buffer.name, wantsImage ? "a buffer" : "an image"));
        if (wantsImage)
            checkImage(buffer);
        else if (!agrees(buffer) && !buffer.reinterpret)
            mismatch(
                formatted("{}and {} holds {}: make the types agree, or set reinterpret to pass the bits as they are",
                          m_parameter.type && m_parameter.type->name() != m_parameter.typeName
                              ? "which points to " + m_parameter.type->name() + ", "
                              : "",
                          buffer.name, buffer.type.isRecord ? buffer.record : buffer.type.name()));
        return *index;
    }

    bool agrees(const PlannedBuffer& buffer) const {
        if (m_parameter.type)
            return m_parameter.type->scalar == buffer.type.scalar && !buffer.type.isRecord;
        // Any buffer will do for void*, and for a struct that is too large to have a buffer of its own type.
        const RecordType* record = findRecord(m_plan.records, m_parameter.typeName);
        return !record || record->sizeBytes > limits::recordBytes ||
               record == findRecord(m_plan.records, buffer.record);
    }

    void checkImage(const PlannedBuffer& image) const {
        constexpr std::array keys{"only a width", "a width and layers", "a width and a height",
                                  "a width, a height and layers", "a width, a height and a depth"};
        const std::optional<ImageKind> wanted = parseName<ImageKind>(m_parameter.typeName);
        if (!wanted)
            mismatch("which cannot be supplied: declare it as one of " + joined(allNames<ImageKind>()));
        if (const ImageKind given = image.image()->kind(); given != *wanted)
            mismatch(formatted("and {} is an {}: give the image {}, or change the parameter's type", image.name,
                               nameOf(given), keys[static_cast<std::size_t>(*wanted)]));
        if (image.flags.kernel == (m_parameter.writable ? KernelAccess::ReadOnly : KernelAccess::WriteOnly))
            refuse(Code::ArgumentMismatch, m_pointer,
                   formatted("{} is an image that the kernel may {}, and {} is {}: change the flag or the qualifier",
                             m_what, m_parameter.writable ? "write" : "read", image.name, nameOf(image.flags.kernel)));
    }

    const Plan& m_plan;
    const Scope& m_scope;
    const PlannedStep& m_launch;
    const KernelParameter& m_parameter;
    std::string m_pointer;
    std::string m_what;
    Argument m_argument;
    bool m_isGiven = false;
    std::vector<CountedScalar> m_counted;
};

template <class T>
std::vector<std::string> namesIn(const std::vector<T>& items) {
    std::vector<std::string> names;
    for (const T& item : items)
        names.push_back(item.name);
    return names;
}

/// Stored experiments may call a parameter `step` by PoCL's name for it, `_cl_step`.
std::vector<KernelParameter> parametersAsNamed(const Plan& plan, const PlannedStep& launch,
                                               std::vector<KernelParameter> parameters) {
    const auto& args = launch.launch()->args;
    for (KernelParameter& parameter : parameters)
        if (const std::string other = "_cl_" + parameter.name;
            !findNamed(args, parameter.name) &&
            (findNamed(args, other) || plan.findBuffer(other) || plan.scope.values.contains(other)))
            parameter.name = other;
    return parameters;
}

/// "when t is 128"
std::string whenText(const PlannedStep& launch, const Scope& scope) {
    std::vector<std::string> values;
    for (const auto& counter : launch.counters)
        values.push_back(formatted("{} is {}", counter.first, scope.values.at(counter.first).text()));
    return "when " + joined(values, " and ");
}

} // namespace

void recountArgument(BoundArgument& argument, const PlannedStep& launch, const Scope& scope) {
    try {
        for (const CountedScalar& scalar : argument.counted) {
            const Number number = scope.evaluate(scalar.expression);
            if (const auto why = whyNotRepresentable(scalar.kind, number))
                throw ExpressionError(*why + ": change the value or the parameter's type");
            storeScalar(scalar.kind, number, argument.value.data() + scalar.offsetBytes);
        }
    } catch (const ExpressionError& error) {
        refuse(Code::ArgumentMismatch, pointerTo(launch.pointer + "/args", argument.parameter.name),
               formatted("{}'s parameter {} is {}, and {}, {}", launch.spec.subject(), argument.parameter.name,
                         argument.parameter.declaration(), whenText(launch, scope), error.what()));
    }
}

void recountOffset(std::vector<std::uint64_t>& offset, const PlannedStep& launch, const Scope& scope) {
    try {
        for (std::size_t d = 0; d < launch.countedOffset.size(); ++d) {
            const Number number = scope.evaluate(launch.countedOffset[d]);
            const auto whole = number.whole();
            if (!whole || *whole < 0 || *whole > INT64_MAX)
                throw ExpressionError(formatted("it is {}, and must be a whole number from 0", number.text()));
            offset[d] = static_cast<std::uint64_t>(*whole);
        }
    } catch (const ExpressionError& error) {
        refuse(Code::BadWorkSize, launch.pointer + "/offset",
               formatted("the offset of {}, {}: {}", launch.spec.subject(), whenText(launch, scope), error.what()));
    }
}

std::vector<BoundArgument> bindArguments(const Plan& plan, const PlannedStep& launch,
                                         const std::vector<KernelSignature>& kernels) {
    const std::string& name = launch.launch()->kernel;
    const auto kernel = std::ranges::find(kernels, name, &KernelSignature::name);
    if (kernel == kernels.end())
        refuse(launch.pointer + "/launch",
               formatted("the source has no kernel {}: {}", inQuotes(name), choiceHint(name, namesIn(kernels))));
    const std::vector<KernelParameter> named = parametersAsNamed(plan, launch, kernel->parameters);
    const std::vector<std::string> parameters = namesIn(named);
    for (const auto& given : launch.launch()->args)
        if (std::ranges::count(parameters, given.first) == 0)
            refuse(Code::ArgumentMismatch, pointerTo(launch.pointer + "/args", given.first),
                   formatted("{} has no parameter {}: {}", name, inQuotes(given.first),
                             choiceHint(given.first, parameters)));
    const Scope scope = scopeOf(plan, launch);
    std::vector<BoundArgument> arguments;
    for (const KernelParameter& parameter : named)
        arguments.push_back(Binder(plan, scope, launch, parameter).bind());
    return arguments;
}

} // namespace clwb
