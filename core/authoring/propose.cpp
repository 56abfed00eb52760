#include "core/authoring/propose.h"

#include "core/authoring/edits.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/expr/expression.h"
#include "core/source/kernel_usage.h"

#include <algorithm>
#include <bit>

namespace clwb {
namespace {

bool mentionsAny(const std::string& name, std::string_view parts) {
    return std::ranges::any_of(splitWords(parts),
                               [&](const std::string& part) { return lowered(name).find(part) != std::string::npos; });
}

std::uint64_t bytesOfElement(const KernelParameter& parameter, const std::vector<RecordType>& records) {
    const RecordType* record = findRecord(records, parameter.typeName);
    return parameter.type ? parameter.type->sizeBytes() : record ? record->sizeBytes : 1;
}

/// Elements for each buffer. A small launch does not keep a kernel whose sizes are fixed in its text to small indices.
std::uint64_t roomFor(const KernelSignature& kernel, const std::vector<RecordType>& records, const KernelUsage& usage,
                      std::uint64_t side) {
    constexpr std::uint64_t least = 1 << 16, mostBytesInAll = 256 << 20, mostBytesEach = 128 << 20;
    std::uint64_t bytesInAll = 1, widest = 1;
    for (const KernelParameter& parameter : kernel.parameters) {
        if (parameter.takesMemory()) {
            bytesInAll += bytesOfElement(parameter, records);
            widest = std::max(widest, bytesOfElement(parameter, records));
        }
    }
    const std::uint64_t wanted = 2 * std::max(usage.fixedSide * usage.fixedSide, usage.fixedPlane * side);
    return std::max(least, std::min({std::bit_ceil(wanted), std::bit_floor(mostBytesInAll / bytesInAll),
                                     std::bit_floor(mostBytesEach / widest)}));
}

class Proposer {
public:
    /// `size` is the expression for int arguments, and `count` the one for the buffers' length.
    Proposer(Experiment& experiment, const std::vector<RecordType>& records, KernelUsage usage, Expr size, Expr count)
        : m_experiment(experiment), m_records(records), m_usage(std::move(usage)), m_size(std::move(size)),
          m_count(std::move(count)) {}

    Argument argumentFor(const KernelParameter& parameter) {
        switch (parameter.kind) {
        case ParameterKind::Sampler:
            return {.kind = Argument::Kind::Sampler};
        case ParameterKind::Local:
            return {.kind = Argument::Kind::LocalBytes,
                    .text = std::to_string(std::max<std::uint64_t>(1, localBytes / elementBytes(parameter)) *
                                           elementBytes(parameter))};
        case ParameterKind::Value:
            return valueFor(parameter);
        default:
            return {.text = addBufferFor(parameter)};
        }
    }

    std::uint64_t localBytes = 4096; ///< for each local argument

private:
    std::uint64_t elementBytes(const KernelParameter& parameter) const { return bytesOfElement(parameter, m_records); }

    Expr numberFor(const std::string& name, ScalarKind kind) const {
        if (isFloating(kind))
            return "1.0";
        if (mentionsAny(name, "off start begin first shift"))
            return "0";
        return sizeOf(kind) == 1 || mentionsAny(name, "inc iter step pass stage round") ? "1" : m_size;
    }

    Argument valueFor(const KernelParameter& parameter) {
        if (!parameter.type) {
            const RecordType* record = findRecord(m_records, parameter.typeName);
            if (!record)
                refuse(Code::ArgumentMismatch, {},
                       formatted("the parameter {} is {}, whose size the device's compiler did not tell: pass its "
                                 "fields as separate parameters",
                                 parameter.name, parameter.typeName));
            Argument argument{.kind = Argument::Kind::Fields};
            for (const RecordField& field : record->fields)
                argument.fields.push_back({field.name, {numberFor(field.name, field.type.scalar)}});
            return argument;
        }
        const Expr value = numberFor(parameter.name, parameter.type->scalar);
        if (findNamed(m_experiment.params, parameter.name) || findNamed(m_experiment.defines, parameter.name))
            return {};
        if (unusedName(m_experiment, parameter.name) != parameter.name)
            return {.text = value};
        m_experiment.params.emplace_back(parameter.name, value); // so that expectations and the reference can use it
        return {};
    }

    Values fillFor(ScalarKind kind) const {
        const bool isSafe = isFloating(kind) || m_usage.isElementwise;
        return isSafe ? Values{.kind = Values::Kind::Random,
                               .low = isFloating(kind) ? "0" : "1",
                               .high = isFloating(kind) ? "1" : "100"}
                      : Values::of("0");
    }

    void makeImage(BufferSpec& buffer, const KernelParameter& parameter) const {
        if (parameter.typeName != "image2d_t")
            refuse(Code::ArgumentMismatch, {},
                   formatted("the parameter {} is {}, and only image2d_t can be supplied: pass a buffer or a 2-D image",
                             parameter.name, parameter.typeName));
        const std::string access = parameter.writable ? "write_image" : "read_image";
        const ChannelType type = m_usage.words.contains(access + "ui")  ? ChannelType::UInt32
                                 : m_usage.words.contains(access + "i") ? ChannelType::Int32
                                                                        : ChannelType::Float;
        const ImageFormat format{ChannelOrder::RGBA, type};
        buffer.memory = ImageSpec{"64", "64", format};
        buffer.fill = fillFor(format.pixelType().scalar);
    }

    std::string addBufferFor(const KernelParameter& parameter) {
        if (m_experiment.findBuffer(parameter.name))
            return parameter.name;
        BufferSpec buffer{.name = unusedName(m_experiment, parameter.name),
                          .flags = {parameter.writable ? KernelAccess::Default : KernelAccess::ReadOnly}};
        const RecordType* record = parameter.type ? nullptr : findRecord(m_records, parameter.typeName);
        // Every device has 64 KiB of constant memory, for all such buffers together.
        const std::uint64_t most =
            (parameter.kind == ParameterKind::Constant ? 16 << 10 : 16 << 20) / elementBytes(parameter);
        const Extent extent{
            m_usage.isElementwise || most >= 1 << 16 ? m_count : std::to_string(std::max<std::uint64_t>(1, most))};
        if (parameter.kind == ParameterKind::Image) {
            makeImage(buffer, parameter);
        } else if (record) {
            StructArraySpec structs{record->name, extent};
            for (const RecordField& field : record->fields)
                if (isFloating(field.type.scalar))
                    structs.fields.push_back({field.name, {.fill = fillFor(field.type.scalar)}});
            buffer.memory = structs;
            buffer.fill = Values::of("0");
        } else {
            const ElementType type = parameter.type.value_or(ElementType{ScalarKind::UInt});
            buffer.memory = ArraySpec{type, extent};
            buffer.fill = m_usage.outputs.contains(parameter.name) ? Values{} : fillFor(type.scalar);
        }
        m_experiment.buffers.push_back(buffer);
        return buffer.name;
    }

    Experiment& m_experiment;
    const std::vector<RecordType>& m_records;
    KernelUsage m_usage;
    Expr m_size;
    Expr m_count;
};

/// A param that none of the kernel's parameters would take by its name.
std::string addParam(Experiment& experiment, const KernelSignature& kernel, std::string stem, std::uint64_t value) {
    while (std::ranges::any_of(kernel.parameters, [&](const KernelParameter& parameter) {
        return parameter.name == unusedName(experiment, stem) &&
               (parameter.kind != ParameterKind::Value || stem == "ROOM");
    }))
        stem += "_";
    return experiment.params.emplace_back(unusedName(experiment, stem), std::to_string(value)).first;
}

void follow(Experiment& experiment, LaunchStep& launch, const KernelSignature& before, const KernelSignature& now,
            const std::vector<RecordType>& records) {
    const auto lacks = [](const KernelSignature& kernel, const std::string& name) {
        return std::ranges::count(kernel.parameters, name, &KernelParameter::name) == 0;
    };
    const auto argumentOf = [&](const std::string& name) {
        const Argument* given = findNamed(launch.args, name);
        return given ? *given : Argument{.text = name};
    };
    const auto whole = std::ranges::find_if(experiment.buffers, [](const BufferSpec& buffer) {
        return buffer.parent().empty() && !buffer.count().empty();
    });
    const Expr size = findNamed(experiment.params, "N") ? "N" : "16";
    Proposer proposer(experiment, records, {}, size, whole == experiment.buffers.end() ? size : whole->count());
    for (std::size_t i = 0; i < now.parameters.size(); ++i) {
        const KernelParameter& parameter = now.parameters[i];
        auto old = std::ranges::find(before.parameters, parameter.name, &KernelParameter::name);
        if (old == before.parameters.end() && now.parameters.size() == before.parameters.size() &&
            lacks(now, before.parameters[i].name))
            old = before.parameters.begin() + static_cast<std::ptrdiff_t>(i);
        if (old == before.parameters.end() ||
            (old->kind != parameter.kind && !(old->takesMemory() && parameter.takesMemory()))) {
            if (old != before.parameters.end() || !findNamed(launch.args, parameter.name))
                setArgument(launch, parameter.name, proposer.argumentFor(parameter));
            continue;
        }
        const Argument argument = argumentOf(old->name);
        setArgument(launch, parameter.name, argument);
        for (BufferSpec& buffer : experiment.buffers)
            if (auto* array = buffer.as<ArraySpec>(); array && buffer.name == argument.text && array->type &&
                                                      parameter.type && array->type == old->type && !buffer.reinterpret)
                array->type->scalar = parameter.type->scalar;
    }
    std::erase_if(launch.args,
                  [&](const auto& argument) { return lacks(now, argument.first) && !lacks(before, argument.first); });
}

} // namespace

void proposeExperiment(Experiment& experiment, const KernelSignature& kernel, const std::vector<RecordType>& records,
                       std::string_view source) {
    const KernelUsage usage = usageOf(kernel, source);
    Experiment proposed = experiment;
    proposed.buffers.clear();
    const auto usesParam = [&](const auto& define) {
        return replaceNames(define.second, [&](const std::string& name) {
                   return findNamed(proposed.params, name) ? "" : name;
               }) != define.second;
    };
    if (std::ranges::none_of(proposed.defines, usesParam))
        proposed.params.clear();
    const auto ints = std::ranges::count_if(kernel.parameters, [](const KernelParameter& p) {
        return p.kind == ParameterKind::Value && p.type && !isFloating(p.type->scalar);
    });
    const std::uint64_t side = usage.isElementwise ? 1024 : usage.dimensions == 1 && ints <= 1 ? 64 : 16;
    const Expr size = addParam(proposed, kernel, "N", side),
               count = usage.isElementwise ? size
                                           : addParam(proposed, kernel, "ROOM", roomFor(kernel, records, usage, side));

    LaunchStep launch{.kernel = kernel.name, .global = std::vector(usage.dimensions, size)};
    if (const auto& required = kernel.requiredLocalSize; !required.empty()) {
        launch.global.resize(std::max<std::size_t>(usage.dimensions, required[2] > 1   ? 3
                                                                     : required[1] > 1 ? 2
                                                                                       : 1),
                             "1");
        for (std::size_t d = 0; d < launch.global.size(); ++d) {
            launch.local.push_back(std::to_string(required[d]));
            launch.global[d] =
                d < usage.dimensions ? formatted("round_up({}, {})", size, required[d]) : launch.local[d];
        }
    } else if (usage.usesGroups) {
        launch.local.assign(usage.dimensions, usage.dimensions == 1 ? "16" : usage.dimensions == 2 ? "8" : "4");
    }
    Proposer proposer(proposed, records, usage, size, count);
    proposer.localBytes =
        16384 / std::max<std::uint64_t>(1, static_cast<std::uint64_t>(std::ranges::count(
                                               kernel.parameters, ParameterKind::Local, &KernelParameter::kind)));
    for (const KernelParameter& parameter : kernel.parameters)
        setArgument(launch, parameter.name, proposer.argumentFor(parameter));
    proposed.steps = {StepSpec{launch}};
    experiment = std::move(proposed);
}

void followSignatures(Experiment& experiment, const std::vector<KernelSignature>& before, const BuildResult& build) {
    for (StepSpec& step : experiment.steps) {
        auto* launch = step.as<LaunchStep>();
        const KernelSignature* old = launch ? findKernel(before, launch->kernel) : nullptr;
        if (!old)
            continue;
        const KernelSignature* now = findKernel(build.kernels, old->name);
        for (const KernelSignature& other : build.kernels)
            if (!now && !findKernel(before, other.name) && other.parameters == old->parameters)
                now = &other;
        if (!now || *now == *old)
            continue;
        launch->kernel = now->name;
        try {
            follow(experiment, *launch, *old, *now, build.records);
        } catch (const Failure&) {
            // The check that comes next names the parameter that could not be given anything.
        }
    }
}

const KernelSignature& chooseKernel(const BuildResult& build, const std::string& name) {
    if (build.kernels.empty())
        refuse("/source", "the source has no kernel: it may be meant as a header, or need a define that enables one");
    if (const KernelSignature* kernel = name.empty() ? &build.kernels.front() : findKernel(build.kernels, name))
        return *kernel;
    std::vector<std::string> names;
    std::ranges::transform(build.kernels, std::back_inserter(names), &KernelSignature::name);
    refuse({}, formatted("the source has no kernel {}: {}", inQuotes(name), choiceHint(name, names)));
}

} // namespace clwb
