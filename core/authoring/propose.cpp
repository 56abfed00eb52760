#include "core/authoring/propose.h"

#include "core/authoring/edits.h"
#include "core/authoring/proposed_sizes.h"
#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/expr/expression.h"

#include <algorithm>

namespace clwb {
namespace {

class Proposer {
public:
    /// `size` is the expression for int arguments, and `count` the one for the length of buffers that `sizes` has no
    /// rule for.
    Proposer(Experiment& experiment, const std::vector<RecordType>& records, std::set<std::string> words,
             ProposedSizes sizes, Expr size, Expr count)
        : m_experiment(experiment), m_records(records), m_words(std::move(words)), m_sizes(std::move(sizes)),
          m_size(std::move(size)), m_count(std::move(count)) {}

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
        const std::optional<std::uint64_t> fixed = fixedIntegerFor(name, kind);
        return fixed ? std::to_string(*fixed) : m_size;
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
        const auto countsIt = [&](const StepSpec& step) {
            return step.as<RepeatStep>() && step.as<RepeatStep>()->counter == parameter.name;
        };
        if (findNamed(m_experiment.params, parameter.name) || findNamed(m_experiment.defines, parameter.name) ||
            std::ranges::any_of(m_experiment.steps, countsIt))
            return {};
        if (unusedName(m_experiment, parameter.name) != parameter.name)
            return {.text = value};
        m_experiment.params.emplace_back(parameter.name, value); // so that expectations and the reference can use it
        return {};
    }

    Values fillFor(ScalarKind kind) const {
        const bool isSafe = isFloating(kind) || m_sizes.indicesAreKnown;
        return isSafe ? Values{.kind = Values::Kind::Random,
                               .low = isFloating(kind) ? "0" : "1",
                               .high = isFloating(kind) ? "1" : "100"}
                      : Values::of("0");
    }

    ImageSpec imageFor(const KernelParameter& parameter) const {
        const std::string access = parameter.writable ? "write_image" : "read_image";
        const ChannelType type = m_words.contains(access + "ui")  ? ChannelType::UInt32
                                 : m_words.contains(access + "i") ? ChannelType::Int32
                                                                  : ChannelType::Float;
        const ImageFormat format{ChannelOrder::RGBA, type};
        // A launch with a work-item for each pixel fills the whole image, and follows a picture that is loaded.
        const Expr side = m_sizes.dimensions > 1 ? m_size : std::to_string(std::max<std::uint64_t>(64, m_sizes.side));
        const Expr slices = m_sizes.dimensions > 2 ? m_size : "16";
        const std::map<std::string, ImageSpec> images{{"image1d_t", {side, {}, format}},
                                                      {"image1d_array_t", {side, {}, format, {}, side}},
                                                      {"image2d_t", {side, side, format}},
                                                      {"image2d_array_t", {side, side, format, {}, slices}},
                                                      {"image3d_t", {side, side, format, slices}}};
        const auto image = images.find(parameter.typeName);
        if (image == images.end())
            refuse(Code::ArgumentMismatch, {},
                   formatted(
                       "the parameter {} is {}, which cannot be supplied: pass a buffer, an image of 1 to 3 dimensions "
                       "or an array of images",
                       parameter.name, parameter.typeName));
        return image->second;
    }

    Extent extentFor(const KernelParameter& parameter, const BufferFit& fit) const {
        switch (fit.kind) {
        case BufferFit::Kind::Fixed:
            return {std::to_string(fit.number)};
        case BufferFit::Kind::Line:
            return {m_size};
        case BufferFit::Kind::Plane:
            return {.shape = {fit.number == 0 ? m_size : formatted("{} + {}", m_size, fit.number), m_size}};
        case BufferFit::Kind::Cube:
            return {.shape = {formatted("{0} * {0}", m_size), m_size}};
        case BufferFit::Kind::Roomy:
            break;
        }
        // Every device has 64 KiB of constant memory, for all such buffers together.
        const std::uint64_t most =
            (parameter.kind == ParameterKind::Constant ? 16 << 10 : 16 << 20) / elementBytes(parameter);
        return {most >= 1 << 16 ? m_count : std::to_string(std::max<std::uint64_t>(1, most))};
    }

    std::string addBufferFor(const KernelParameter& parameter) {
        if (m_experiment.findBuffer(parameter.name))
            return parameter.name;
        BufferSpec buffer{.name = unusedName(m_experiment, parameter.name),
                          .flags = {parameter.writable ? KernelAccess::Default : KernelAccess::ReadOnly}};
        const RecordType* record = parameter.type ? nullptr : findRecord(m_records, parameter.typeName);
        const BufferFit& fit = m_sizes.buffers[parameter.name];
        const Extent extent = extentFor(parameter, fit);
        if (parameter.kind == ParameterKind::Image) {
            const ImageSpec image = imageFor(parameter);
            buffer.memory = image;
            buffer.fill = fillFor(image.format.pixelType().scalar);
        } else if (record) {
            StructArraySpec structs{record->name, extent};
            for (const RecordField& field : record->fields)
                if (isFloating(field.type.scalar) && !fit.isOnlyWritten)
                    structs.fields.push_back({field.name, {.fill = fillFor(field.type.scalar)}});
            buffer.memory = structs;
            buffer.fill = Values::of("0");
        } else {
            const ElementType type = parameter.type.value_or(ElementType{ScalarKind::UInt});
            buffer.memory = ArraySpec{type, extent};
            buffer.fill = fit.isCounter ? Values::of("0") : fillFor(type.scalar);
        }
        if (fit.isOnlyWritten)
            buffer.fill = {};
        m_experiment.buffers.push_back(buffer);
        return buffer.name;
    }

    Experiment& m_experiment;
    const std::vector<RecordType>& m_records;
    std::set<std::string> m_words; ///< the names in the kernel
    ProposedSizes m_sizes;
    Expr m_size;
    Expr m_count;
};

/// A param that none of the kernel's parameters would take by its name.
std::string addParam(Experiment& experiment, const KernelSignature& kernel, std::string stem, const Expr& value) {
    while (std::ranges::any_of(kernel.parameters, [&](const KernelParameter& parameter) {
        return parameter.name == unusedName(experiment, stem) &&
               (parameter.kind != ParameterKind::Value || stem == "ROOM");
    }))
        stem += "_";
    return experiment.params.emplace_back(unusedName(experiment, stem), value).first;
}

/// A define takes the place of a local size that it sets, so that the launch follows a change of the define.
Expr localSizeText(std::uint64_t size, const Experiment& experiment, const KernelUsage& usage) {
    const auto setsSize = [&](const auto& define) {
        return usage.groupMacros.contains(define.first) && define.second == std::to_string(size);
    };
    return std::ranges::count_if(experiment.defines, setsSize) == 1
               ? std::ranges::find_if(experiment.defines, setsSize)->first
               : std::to_string(size);
}

/// Its buffers are as large as the first that the experiment has.
Proposer proposerForAdditions(Experiment& experiment, const std::vector<RecordType>& records) {
    const auto whole = std::ranges::find_if(experiment.buffers, [](const BufferSpec& buffer) {
        return buffer.parent().empty() && buffer.extent() &&
               (!buffer.count().empty() || buffer.extent()->shape.size() == 2);
    });
    const auto countOf = [](const Extent& extent) {
        return extent.count.empty() ? formatted("({}) * ({})", extent.shape[0], extent.shape[1]) : extent.count;
    };
    const Expr size = findNamed(experiment.params, "N") ? "N" : "16";
    return Proposer(experiment, records, {}, {}, size,
                    whole == experiment.buffers.end() ? size : countOf(*whole->extent()));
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
    Proposer proposer = proposerForAdditions(experiment, records);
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
                       const KernelUsage& usage) {
    Experiment proposed = experiment;
    proposed.buffers.clear();
    proposed.steps.clear();
    const auto usesParam = [&](const auto& define) {
        return replaceNames(define.second, [&](const std::string& name) {
                   return findNamed(proposed.params, name) ? "" : name;
               }) != define.second;
    };
    if (std::ranges::none_of(proposed.defines, usesParam))
        proposed.params.clear();
    for (const auto& define : usage.defaults)
        if (unusedName(proposed, define.first) == define.first)
            proposed.defines.push_back(define);
    const ProposedSizes sizes = proposeSizes(kernel, records, usage);
    const Expr size = addParam(proposed, kernel, "N", std::to_string(sizes.side));
    const Expr items = joined(std::vector(usage.dimensions, size), " * ");
    const Expr room = addParam(proposed, kernel, "ROOM", formatted("max({}, {})", sizes.room, items));

    LaunchStep launch{.kernel = kernel.name,
                      .global = std::vector(std::max(usage.dimensions, sizes.local.size()), size)};
    for (std::size_t d = 0; d < sizes.local.size(); ++d) {
        if (!sizes.kernelFixesLocal) {
            launch.local.push_back(std::to_string(sizes.local[d]));
            continue;
        }
        const Expr& local = launch.local.emplace_back(localSizeText(sizes.local[d], proposed, usage));
        launch.global[d] = d < usage.dimensions ? formatted("round_up({}, {})", size, local) : local;
    }
    Proposer proposer(proposed, records, usage.words, sizes, size, room);
    proposer.localBytes =
        16384 / std::max<std::uint64_t>(1, static_cast<std::uint64_t>(std::ranges::count(
                                               kernel.parameters, ParameterKind::Local, &KernelParameter::kind)));
    for (const KernelParameter& parameter : kernel.parameters)
        setArgument(launch, parameter.name, proposer.argumentFor(parameter));
    if (std::ranges::count(proposed.buffers, room, &BufferSpec::count) == 0)
        std::erase_if(proposed.params, [&](const auto& param) { return param.first == room; });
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

void bindNewBuffer(Experiment& experiment, LaunchStep& launch, const KernelParameter& parameter,
                   const std::vector<RecordType>& records) {
    setArgument(launch, parameter.name, proposerForAdditions(experiment, records).argumentFor(parameter));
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
