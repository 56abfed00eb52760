#include "core/plan/file_values.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/npy.h"

namespace clwb {
namespace {

/// A pixel's channels, with one letter for each lane as core/data/pixels.h has them.
std::string channelsOf(ChannelOrder order) {
    using enum ChannelOrder;
    if (order == RA)
        return "YA";
    return order == R || order == Intensity || order == Luminance ? "Y" : nameOf(order);
}

DataTarget dataTargetOf(const Plan& plan, const PlannedValues& values, const PlannedBuffer& buffer) {
    DataTarget target{buffer.name, buffer.type, buffer.count, values.isExpectation};
    if (const ImageShape* image = buffer.image()) {
        target.columns = image->width;
        target.channels = channelsOf(image->format.order);
        target.isNormalized = image->format.channelType <= ChannelType::UNorm16 || isFloating(buffer.type.scalar);
    } else if (!buffer.shape.empty()) {
        target.columns = buffer.shape.back();
    }
    target.rows = target.columns == 0 ? 0 : buffer.count / target.columns;
    if (buffer.origin == PlannedBuffer::Origin::Field) {
        const PlannedBuffer& structs = plan.buffers[buffer.root];
        target.member = buffer.name.substr(structs.name.size() + 1);
        target.structBytes = structs.type.sizeBytes();
        if (!values.pointer.starts_with(buffer.pointer))
            target.memberOffsetBytes = buffer.fieldOffsetBytes;
    }
    return target;
}

} // namespace

DataSelection selectionOf(const FileReading& reading) {
    return {reading.array, reading.column, reading.columnIndex, reading.offsetBytes, reading.converts};
}

ScalarReader fileValues(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                        const SharedBytes& file) {
    try {
        return readDataFile(values.file, file, selectionOf(values.reading), dataTargetOf(plan, values, target));
    } catch (const std::runtime_error& error) {
        refuse(values.pointer, formatted("{} cannot be {}: {}", values.what, inQuotes(values.file), error.what()));
    }
}

std::optional<Diagnostic> warningOfFileShape(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                                             const SharedBytes& file) {
    const std::string doubt =
        doubtAboutShape(values.file, file, selectionOf(values.reading), dataTargetOf(plan, values, target));
    if (doubt.empty())
        return std::nullopt;
    return Diagnostic{Severity::Warning, Code::InvalidExperiment,
                      formatted("{} may be transposed: {}", inQuotes(values.file), doubt), values.pointer};
}

std::string resultFile(std::string_view path, const Experiment& experiment, const Result& result, std::string npy) {
    if (dataFormatOf(path).value_or(DataFormat::Npy) == DataFormat::Npy)
        return npy;
    DataTarget source{result.name, result.type, result.count};
    if (!result.shape.empty()) {
        source.columns = result.shape.back();
        source.rows = result.count / source.columns;
    }
    if (const BufferSpec* spec = experiment.findBuffer(result.name); spec && spec->as<ImageSpec>())
        if (const ImageFormat& format = spec->as<ImageSpec>()->format; format.pixelType() == result.type)
            source.channels = channelsOf(format.order);
    const NpyHeader header = parseNpyHeader(npy);
    return writeDataFile(path, npyArray(header, header.fields.front(), {npy}), source);
}

} // namespace clwb
