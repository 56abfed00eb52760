#include "core/capture/launch_experiment.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/capture/argument_values.h"
#include "core/capture/file_names.h"
#include "core/model/opencl_constants.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

Expr sizeIfAny(std::uint64_t size) {
    return size > 0 ? std::to_string(size) : "";
}

ImageSpec imageSpecOf(const ImageNote& image, const KernelParameter& parameter) {
    const auto order = withConstant<ChannelOrder>(image.order);
    const auto channelType = withConstant<ChannelType>(image.channelType);
    if (!withConstant<ImageKind>(image.type))
        throw std::runtime_error(formatted("its parameter {} is {}, a kind of image that experiments do not have",
                                           parameter.name, parameter.typeName));
    if (!order || !channelType)
        throw std::runtime_error(formatted("its image {} has the channel order {:#X} and the channel type {:#X}, a "
                                           "format that experiments do not have",
                                           parameter.name, image.order, image.channelType));
    return {sizeIfAny(image.width),
            sizeIfAny(image.height),
            {*order, *channelType},
            sizeIfAny(image.depth),
            sizeIfAny(image.layers)};
}

class Composer {
public:
    Composer(const LogEntry& entry, const LaunchNote& launch, const CapturedProgram& program,
             const KernelSignature& kernel, const std::vector<RecordType>& records)
        : m_entry(entry), m_launch(launch), m_kernel(kernel), m_records(records), m_result{program.experiment()},
          m_fileNames(m_result.experiment.sources), m_step{.kernel = kernel.name} {
        for (const NamedText& header : program.headers)
            m_fileNames.take(header.name);
    }

    LaunchExperiment compose(const std::vector<MemoryFiles>& files) {
        for (std::size_t d = 0; d < m_entry.dimensions; ++d) {
            m_step.global.push_back(std::to_string(m_entry.global[d]));
            if (m_entry.local[0] != 0)
                m_step.local.push_back(std::to_string(m_entry.local[d]));
            if (std::ranges::any_of(m_launch.offset, std::identity()))
                m_step.offset.push_back(std::to_string(m_launch.offset[d]));
        }
        for (std::size_t i = 0; i < m_kernel.parameters.size(); ++i)
            if (Argument argument = argumentOf(i);
                !m_kernel.parameters[i].takesMemory() || argument != Argument{.text = m_kernel.parameters[i].name})
                m_step.args.emplace_back(m_kernel.parameters[i].name, std::move(argument));
        addValues(files);
        m_result.experiment.steps.push_back({m_step});
        return m_result;
    }

private:
    Argument argumentOf(std::size_t index) {
        const KernelParameter& parameter = m_kernel.parameters[index];
        const ArgumentNote& given = m_launch.arguments[index];
        const std::string bytes = given.bytes.value_or("");
        if (parameter.kind == ParameterKind::Value)
            return argumentOfBytes(parameter, m_records, bytes);
        if (parameter.kind == ParameterKind::Local) {
            const std::uint64_t unit = parameter.type ? sizeOf(parameter.type->scalar) : 1;
            return {Argument::Kind::LocalBytes, std::to_string((given.size + unit - 1) / unit * unit)};
        }
        if (parameter.kind == ParameterKind::Sampler && given.sampler) {
            const auto addressing = withConstant<Addressing>(given.sampler->addressing);
            const auto filter = withConstant<Filter>(given.sampler->filter);
            if (addressing && filter)
                return {.kind = Argument::Kind::Sampler, .sampler = {given.sampler->normalized, *addressing, *filter}};
        }
        if (parameter.takesMemory() && given.memory)
            return {.text = bufferFor(index)};
        if (parameter.takesMemory() && bytes.find_first_not_of('\0') == std::string::npos)
            return {Argument::Kind::Null};
        throw std::runtime_error(formatted(
            "its parameter {} got {}, which is not captured", parameter.name,
            given.obstacle.empty() ? "an object that an extension made, or that was released" : given.obstacle));
    }

    /// The parameters that got this memory, or a region of it.
    std::vector<std::size_t> takersOf(std::uint32_t memory) const {
        std::vector<std::size_t> takers;
        for (std::size_t i = 0; i < m_kernel.parameters.size(); ++i)
            if (m_kernel.parameters[i].takesMemory() && m_launch.arguments[i].memory == memory)
                takers.push_back(i);
        return takers;
    }

    bool isRegion(std::size_t parameter) const {
        const ArgumentNote& given = m_launch.arguments[parameter];
        return given.memoryBytes != m_launch.memories.at(given.memory.value()).bytes;
    }

    std::string bufferFor(std::size_t parameter) {
        const ArgumentNote& given = m_launch.arguments[parameter];
        const std::uint32_t memory = given.memory.value();
        if (!m_wholes.contains(memory))
            addWhole(memory);
        const Whole& whole = m_wholes.at(memory);
        std::vector<BufferSpec>& buffers = m_result.experiment.buffers;
        if (!isRegion(parameter))
            return buffers[whole.buffer].name;
        const MemorySpec region = SubBufferSpec{buffers[whole.buffer].name,
                                                std::to_string(given.firstByte / whole.elementBytes),
                                                {std::to_string(given.memoryBytes / whole.elementBytes)}};
        if (const auto same = std::ranges::find(buffers, region, &BufferSpec::memory); same != buffers.end())
            return same->name;
        return buffers.emplace_back(BufferSpec{freeName(m_kernel.parameters[parameter].name), region}).name;
    }

    void addWhole(std::uint32_t index) {
        const MemoryNote& memory = m_launch.memories.at(index);
        const std::vector<std::size_t> takers = takersOf(index);
        const auto ofAll = std::ranges::find_if_not(takers, [&](std::size_t taker) { return isRegion(taker); });
        const KernelParameter& first = m_kernel.parameters[takers.front()];
        BufferSpec buffer{
            .name = freeName(ofAll != takers.end() ? m_kernel.parameters[*ofAll].name : first.name + "_parent"),
            .flags = flagsOfBits(memory.flags)};
        Whole whole{m_result.experiment.buffers.size()};
        whole.isWritten =
            std::ranges::any_of(takers, [&](std::size_t taker) { return m_kernel.parameters[taker].writable; });
        if (memory.image)
            buffer.memory = imageSpecOf(*memory.image, first);
        else
            whole.elementBytes = chooseElements(buffer, memory.bytes, takers);
        m_wholes[index] = whole;
        m_result.experiment.buffers.push_back(std::move(buffer));
    }

    /// Gives the buffer its first parameter's type, or else the nearest one that divides it. Returns that type's size.
    std::uint64_t chooseElements(BufferSpec& buffer, std::uint64_t bytes,
                                 const std::vector<std::size_t>& takers) const {
        const auto divides = [&](std::uint64_t size) {
            return size > 0 && bytes % size == 0 && std::ranges::all_of(takers, [&](std::size_t taker) {
                       return m_launch.arguments[taker].firstByte % size == 0 &&
                              m_launch.arguments[taker].memoryBytes % size == 0;
                   });
        };
        const KernelParameter& first = m_kernel.parameters[takers.front()];
        const RecordType* record = first.type ? nullptr : findRecord(m_records, first.typeName);
        ElementType type = first.type.value_or(ElementType{ScalarKind::UChar});
        if (record && record->sizeBytes <= limits::recordBytes && divides(record->sizeBytes))
            type = record->asBytes();
        else if (!divides(type.sizeBytes()))
            type = {divides(sizeOf(type.scalar)) ? type.scalar : ScalarKind::UChar};
        const Extent extent = extentOf(bytes / type.sizeBytes());
        buffer.memory = type.isRecord ? MemorySpec(StructArraySpec{record->name, extent}) : ArraySpec{type, extent};
        buffer.reinterpret = std::ranges::any_of(takers, [&](std::size_t taker) {
            const KernelParameter& parameter = m_kernel.parameters[taker];
            if (parameter.type)
                return type.isRecord || parameter.type->scalar != type.scalar;
            const RecordType* wanted = findRecord(m_records, parameter.typeName);
            return wanted && (!type.isRecord || wanted != record);
        });
        return type.sizeBytes();
    }

    /// A buffer with one element for each work-item of a 2-D launch is shown as a picture.
    Extent extentOf(std::uint64_t count) const {
        const auto [columns, rows, slices] = m_entry.global;
        if (m_entry.dimensions == 2 && columns > 1 && rows > 1 && count == columns * rows)
            return {.shape = {std::to_string(rows), std::to_string(columns)}};
        return {std::to_string(count)};
    }

    std::string freeName(std::string name) const {
        const Experiment& experiment = m_result.experiment;
        std::ranges::replace_if(name, std::not_fn(isIdentifierCharacter), '_');
        name = name.substr(0, limits::nameLength / 2);
        while (name == "i" || experiment.findBuffer(name) || findNamed(experiment.defines, name))
            name += '_';
        return name;
    }

    void addValues(const std::vector<MemoryFiles>& files) {
        for (const auto& whole : m_wholes) {
            BufferSpec& buffer = m_result.experiment.buffers[whole.second.buffer];
            const auto& [before, after] = files[whole.first];
            buffer.fill = valuesInFile(buffer.name + ".bin", before);
            if (!after.empty() && (after != before || whole.second.isWritten)) {
                buffer.expect = valuesInFile(buffer.name + ".after.bin", after);
                buffer.expect.reading.isCaptured = true;
                if (after == before)
                    m_result.unchanged.insert(buffer.name);
            }
        }
    }

    Values valuesInFile(const std::string& name, const std::filesystem::path& contents) {
        return {.kind = Values::Kind::File, .file = m_result.data.emplace_back(m_fileNames.take(name), contents).first};
    }

    /// The buffer that holds all of one memory.
    struct Whole {
        std::size_t buffer = 0;
        std::uint64_t elementBytes = 1;
        bool isWritten = false; ///< as far as its parameters' declarations tell
    };

    const LogEntry& m_entry;
    const LaunchNote& m_launch;
    const KernelSignature& m_kernel;
    const std::vector<RecordType>& m_records;
    LaunchExperiment m_result;
    FileNames m_fileNames;
    LaunchStep m_step;
    std::map<std::uint32_t, Whole> m_wholes; ///< by the launch's memories
};

} // namespace

LaunchExperiment experimentOfLaunch(const LogEntry& entry, const LaunchNote& launch,
                                    const std::vector<MemoryFiles>& files, const CapturedProgram& program,
                                    const KernelSignature& kernel, const std::vector<RecordType>& records) {
    if (kernel.parameters.size() != launch.arguments.size())
        throw std::runtime_error(
            formatted("its kernel had {} parameters in the application, and has {} when it is built again",
                      launch.arguments.size(), kernel.parameters.size()));
    return Composer(entry, launch, program, kernel, records).compose(files);
}

} // namespace clwb::capturing
