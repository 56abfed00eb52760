#include "core/data/data_formats.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/data/npz.h"
#include "core/data/pixels.h"
#include "core/data/table.h"

#include <algorithm>
#include <stdexcept>

namespace clwb {
namespace {

constexpr std::array<std::pair<std::string_view, DataFormat>, 8> formatsByEnding{{{".npy", DataFormat::Npy},
                                                                                  {".npz", DataFormat::Npz},
                                                                                  {".png", DataFormat::Png},
                                                                                  {".csv", DataFormat::Table},
                                                                                  {".tsv", DataFormat::Table},
                                                                                  {".txt", DataFormat::Table},
                                                                                  {".bin", DataFormat::Raw},
                                                                                  {".raw", DataFormat::Raw}}};

/// A .npy file is known by its start, whatever its name. It is raw all the same if its name says so, and an offset
/// skips that start or the whole file is just as large as the target.
DataFormat checkedFormat(std::string_view name, std::string_view file, const DataSelection& selection,
                         std::uint64_t targetBytes = 0) {
    auto format = dataFormatOf(name);
    if (isNpy(file) && selection.offsetBytes == 0 && (format != DataFormat::Raw || file.size() != targetBytes))
        format = DataFormat::Npy;
    if (!format)
        throw std::runtime_error("its ending names no format: use " + joined(dataFileEndings()));
    const auto forbid = [](bool isMisplaced, std::string_view key, std::string_view owner) {
        if (isMisplaced)
            throw std::runtime_error(formatted("'{}' is only for {}: remove it", key, owner));
    };
    const DataKeys keys = keysOf(*format);
    forbid(!keys.array && !selection.array.empty(), "array", "an .npz archive");
    forbid(!keys.column && (!selection.column.empty() || selection.columnIndex), "column",
           "a .csv, .tsv or .txt table");
    forbid(!keys.offset && selection.offsetBytes != 0, "offset", "a raw .bin or .raw file");
    forbid(!keys.convert && selection.converts, "convert", "NumPy and PNG files, which have a type of their own");
    return *format;
}

DataFormat formatFor(std::string_view name, std::string_view file, const DataSelection& selection,
                     const DataTarget& target) {
    const std::uint64_t elementBytes = target.memberOffsetBytes ? target.structBytes : target.type.sizeBytes();
    return checkedFormat(name, file, selection, target.count * elementBytes);
}

[[noreturn]] void refuseSize(const std::string& fileHas, const std::string& targetHas, const DataTarget& target) {
    throw std::runtime_error(formatted("it has {}, and {} has {}: make them agree", fileHas, target.name, targetHas));
}

/// A fill changes its type only on request. An expectation does so by itself, unless it is less precise than the
/// result.
void checkType(ScalarKind kind, bool isComplex, const DataSelection& selection, const DataTarget& target) {
    const ScalarKind wanted = target.type.scalar;
    if (kind == wanted)
        return;
    const std::string holds = isComplex ? formatted("complex{}", 16 * sizeOf(kind)) : numpyNameOf(kind);
    if (target.type.isRecord)
        throw std::runtime_error(
            formatted("it holds {}, and {} takes its structs as bytes, in uint8", holds, target.name));
    const bool isLessPrecise = isFloating(kind) && isFloating(wanted) && sizeOf(kind) < sizeOf(wanted);
    if (!selection.converts && (!target.isExpectation || isLessPrecise))
        throw std::runtime_error(formatted("it holds {0}, and {1} holds {2}. Which is meant? Make {1} {3}{4}, or add "
                                           "\"convert\": true",
                                           holds, target.name, nameOf(wanted), nameOf(kind), isComplex ? "2" : ""));
}

const NpyField& fieldFor(const NpyHeader& header, const DataTarget& target) {
    if (!header.hasRecords)
        return header.fields.front();
    std::vector<std::string> names;
    std::ranges::transform(header.fields, std::back_inserter(names), &NpyField::name);
    if (target.member.empty())
        throw std::runtime_error(formatted("it holds records of {}, which suit only a whole buffer of structs or its "
                                           "fields: save one field as an array of its own",
                                           inQuotes(joined(names))));
    const auto field = std::ranges::find(header.fields, target.member, &NpyField::name);
    if (field == header.fields.end())
        throw std::runtime_error(
            formatted("its records have no field {}: {}", inQuotes(target.member), choiceHint(target.member, names)));
    if (field->lanes != target.type.lanes)
        refuseSize(formatted("{} in each record's {}", counted(field->lanes, "value"), field->name),
                   grouped(target.type.lanes), target);
    if (header.items() != target.count)
        refuseSize(counted(header.items(), "record"), grouped(target.count), target);
    return *field;
}

ScalarKind kindOf(const NpyField& field) {
    if (!field.kind)
        throw std::runtime_error(formatted(
            "it holds {}, which are no numbers of OpenCL's: convert the file with astype", inQuotes(field.descr)));
    return *field.kind;
}

const NpyField& checkedField(const NpyHeader& header, const DataSelection& selection, const DataTarget& target) {
    const NpyField& field = fieldFor(header, target);
    checkType(kindOf(field), field.isComplex, selection, target);
    const std::uint64_t scalars = header.scalarsOf(field);
    if (scalars != target.scalars())
        refuseSize((field.isComplex ? counted(scalars / 2, "complex number") + ", which make " : "") +
                       counted(scalars, "value"),
                   grouped(target.scalars()), target);
    return field;
}

StoredArray npyValuesFor(const SharedBytes& file, const DataSelection& selection, const DataTarget& target) {
    const NpyHeader header = parseNpyHeader(file.view);
    return npyArray(header, checkedField(header, selection, target), file);
}

StoredArray npzValuesFor(const SharedBytes& file, const DataSelection& selection, const DataTarget& target) {
    const NpzArray array(file, selection.array);
    const NpyHeader& header = array.header();
    const NpyField& field = checkedField(header, selection, target);
    if (!header.hasRecords || !array.isCompressed())
        return npyArray(header, field, array.file());
    // Fields that the struct lacks could make a small archive unpack to any size.
    constexpr std::uint64_t mostTimesLarger = 64;
    if (header.itemBytes > mostTimesLarger * target.structBytes)
        throw std::runtime_error(formatted("its records unpack to {} each, and the struct has {}: save only the fields "
                                           "that are needed, or use numpy.savez",
                                           counted(header.itemBytes, "byte"), grouped(target.structBytes)));
    return StoredArray::packed(*field.kind, npyArray(header, field, array.file()).all());
}

/// The channels that the target has for each of the picture's pixels.
std::string checkedChannels(const Picture& picture, const DataTarget& target) {
    const std::uint64_t pixels = picture.width * picture.height, each = target.scalars() / pixels;
    const bool hasPixelElements = !target.channels.empty() || (target.type.lanes > 1 && target.type.lanes <= 4);
    const bool fits = target.scalars() % pixels == 0 && each <= 4 &&
                      (target.rows == 0 || target.rows == picture.height) &&
                      (!hasPixelElements || target.count == pixels);
    if (!fits)
        refuseSize(formatted("{} rows of {}, which make {}", grouped(picture.height), counted(picture.width, "pixel"),
                             counted(pixels, "pixel")),
                   target.rows == 0 ? counted(target.count, "element")
                                    : formatted("{} rows of {}", grouped(target.rows), grouped(target.columns)),
                   target);
    if (!hasPixelElements && each != 1 && each != picture.channels && (each != 4 || picture.channels != 3))
        refuseSize(formatted("{} of {}", counted(pixels, "pixel"), counted(picture.channels, "channel")),
                   counted(target.scalars(), "value"), target);
    return target.channels.empty() ? usualChannels(each) : target.channels;
}

StoredArray pngValuesFor(std::string_view file, const DataSelection& selection, const DataTarget& target) {
    const Picture header = readPngHeader(file);
    const std::string channels = checkedChannels(header, target);
    const ScalarKind kind = target.type.scalar;
    const bool isScaled = target.isNormalized && kind != header.kind;
    const bool losesLevels = isScaled && !isFloating(kind) && highestOf(kind) < highestOf(header.kind);
    if (target.channels.empty())
        checkType(header.kind, false, selection, target);
    else if (losesLevels && !selection.converts && !target.isExpectation)
        throw std::runtime_error(
            formatted("it has {} bits in each channel, and {} has fewer levels: use a wider channel "
                      "type, or round them with \"convert\": true",
                      8 * sizeOf(header.kind), target.name));
    const StoredArray samples = samplesOf(readPng(file), channels, selection.converts);
    return isScaled ? normalizedSamples(samples, kind) : samples;
}

/// Whether a table's first row is 0, 1, 2 and so on, which are the headings that pandas gives to unnamed columns.
bool startsWithColumnNumbers(std::string_view values, ScalarKind kind, std::uint64_t columns) {
    for (std::uint64_t column = 0; column < columns; ++column)
        if (loadScalar(kind, reinterpret_cast<const std::byte*>(&values[column * sizeOf(kind)])).real() !=
            static_cast<double>(column))
            return false;
    return true;
}

StoredArray tableValuesFor(std::string_view file, const DataSelection& selection, const DataTarget& target) {
    TableColumn column{selection.column, selection.columnIndex};
    if (target.memberOffsetBytes && column.heading.empty() && !column.index && !tableHeadings(file).empty())
        column.heading = target.member;
    const ScalarKind kind = target.type.scalar;
    std::string values;
    const TableSize size = readTable(file, column, kind, [&](const Number& number) {
        std::array<std::byte, 8> scalar{};
        storeScalar(kind, number, scalar.data());
        if (values.size() < target.scalars() * sizeOf(kind))
            values.append(reinterpret_cast<const char*>(scalar.data()), sizeOf(kind));
    });
    const bool mayHaveHeadings = size.rows > 1 && (size.rows - 1) * size.columns == target.scalars() &&
                                 startsWithColumnNumbers(values, kind, size.columns);
    if (target.rows > 1 && target.columns > 1 && target.rows != target.columns && size.rows == target.columns &&
        size.columns == target.rows * target.type.lanes)
        throw std::runtime_error(formatted("it has {} rows of {}, and {} has {} rows of {}: transpose the table, or "
                                           "change the shape",
                                           grouped(size.rows), grouped(size.columns), target.name, grouped(target.rows),
                                           grouped(target.columns * target.type.lanes)));
    if (size.rows * size.columns != target.scalars())
        refuseSize(
            counted(size.rows * size.columns, "value") +
                (size.columns > 1
                     ? formatted(" in {} of {}", counted(size.rows, "row"), counted(size.columns, "column"))
                     : "") +
                (mayHaveHeadings ? " (the first row may be pandas' headings, which header=False leaves out)" : ""),
            grouped(target.scalars()), target);
    return StoredArray::packed(kind, std::move(values));
}

std::string_view afterOffset(std::string_view file, const DataSelection& selection) {
    if (selection.offsetBytes > file.size())
        throw std::runtime_error(
            formatted("it has {}, and the offset is {}", counted(file.size(), "byte"), grouped(selection.offsetBytes)));
    return file.substr(selection.offsetBytes);
}

/// Structs are laid out as on the device. A 3-vector may come with its unused fourth lane or without it.
StoredArray rawValuesFor(const SharedBytes& file, const DataSelection& selection, const DataTarget& target) {
    const std::string_view bytes = afterOffset(file.view, selection);
    const std::size_t scalarBytes = sizeOf(target.type.scalar);
    std::uint64_t stride = target.memberOffsetBytes ? target.structBytes : target.type.lanes * scalarBytes;
    if (!target.memberOffsetBytes && bytes.size() == target.count * target.type.sizeBytes())
        stride = target.type.sizeBytes();
    if (bytes.size() != target.count * stride) {
        const bool holdsStructs = target.memberOffsetBytes || target.type.isRecord;
        const std::uint64_t unitBytes = holdsStructs ? stride : scalarBytes;
        const auto sizeText = [&](std::uint64_t size) {
            return formatted("{}{} in {}", size % unitBytes == 0 ? "" : "more than ",
                             counted(size / unitBytes, holdsStructs ? "struct" : "value"), counted(size, "byte"));
        };
        refuseSize(sizeText(bytes.size()) + (selection.offsetBytes > 0 ? " after the offset" : ""),
                   sizeText(target.count * stride), target);
    }
    return {{bytes.substr(target.memberOffsetBytes.value_or(0)), file.owner},
            target.type.scalar,
            target.scalars(),
            target.type.lanes,
            stride};
}

DataSummary summaryOf(const NpyHeader& header, DataFormat format) {
    if (header.hasRecords)
        return {.format = format, .shape = header.shape, .hasRecords = true};
    return {format, kindOf(header.fields.front()), header.shape, header.fields.front().isComplex ? 2U : 1U};
}

DataSummary summaryOfTable(std::string_view file, const DataSelection& selection) {
    ScalarKind kind = ScalarKind::Int;
    const TableSize size =
        readTable(file, {selection.column, selection.columnIndex}, ScalarKind::Double, [&](const Number& number) {
            for (const ScalarKind wider : {ScalarKind::Long, ScalarKind::Float, ScalarKind::Double})
                if (wider > kind && whyNotConvertible(ScalarKind::Double, number, kind))
                    kind = wider;
        });
    return {DataFormat::Table, kind, size.columns > 1 ? std::vector{size.rows, size.columns} : std::vector{size.rows}};
}

std::string delimitedText(const StoredArray& values, std::uint64_t columns, char delimiter) {
    std::string text;
    for (std::uint64_t i = 0; i < values.scalars; ++i) {
        std::array<std::byte, 8> scalar{};
        values.read(i, 1, scalar.data());
        text += scalarText(values.kind, loadScalar(values.kind, scalar.data()));
        text += (i + 1) % columns == 0 ? '\n' : delimiter;
    }
    return text;
}

} // namespace

std::optional<DataFormat> dataFormatOf(std::string_view name) {
    for (const auto& [ending, format] : formatsByEnding)
        if (lowered(name).ends_with(ending))
            return format;
    return std::nullopt;
}

std::vector<std::string> dataFileEndings() {
    std::vector<std::string> endings;
    for (const auto& known : formatsByEnding)
        endings.emplace_back(known.first);
    return endings;
}

DataKeys keysOf(DataFormat format) {
    return {.array = format == DataFormat::Npz,
            .column = format == DataFormat::Table,
            .offset = format == DataFormat::Raw,
            .convert = format != DataFormat::Table && format != DataFormat::Raw};
}

ScalarReader readDataFile(std::string_view name, const SharedBytes& file, const DataSelection& selection,
                          const DataTarget& target) {
    const ScalarKind kind = target.type.scalar;
    switch (formatFor(name, file.view, selection, target)) {
    case DataFormat::Npy:
        return readerOf(npyValuesFor(file, selection, target), kind);
    case DataFormat::Npz:
        return readerOf(npzValuesFor(file, selection, target), kind);
    case DataFormat::Png:
        return readerOf(pngValuesFor(file.view, selection, target), kind);
    case DataFormat::Table:
        return readerOf(tableValuesFor(file.view, selection, target), kind);
    case DataFormat::Raw:
        break;
    }
    return readerOf(rawValuesFor(file, selection, target), kind);
}

std::string doubtAboutShape(std::string_view name, const SharedBytes& file, const DataSelection& selection,
                            const DataTarget& target) {
    if (target.rows < 2 || target.columns < 2)
        return {};
    const DataFormat format = formatFor(name, file.view, selection, target);
    if (format != DataFormat::Npy && format != DataFormat::Npz)
        return {};
    const DataSummary summary = summarizeDataFile(name, file, selection);
    std::vector<std::uint64_t> axes = summary.shape;
    if (!summary.hasRecords && summary.lanes == 1 && target.type.lanes > 1 && axes.back() == target.type.lanes)
        axes.pop_back();
    std::erase(axes, 1);
    if (axes.size() < 2 || axes.back() == target.columns || std::ranges::count(axes, target.columns) == 0)
        return {};
    return formatted("its rows have {}, and those of {} have {}. The values are taken in the file's order: transpose "
                     "the array, or change the shape",
                     counted(axes.back(), "element"), target.name, grouped(target.columns));
}

DataSummary summarizeDataFile(std::string_view name, const SharedBytes& file, const DataSelection& selection) {
    const DataFormat format = checkedFormat(name, file.view, selection);
    switch (format) {
    case DataFormat::Npy:
        return summaryOf(parseNpyHeader(file.view), format);
    case DataFormat::Npz:
        return summaryOf(NpzArray(file, selection.array).header(), format);
    case DataFormat::Png: {
        const Picture picture = readPngHeader(file.view);
        return {format, picture.kind, {picture.height, picture.width}, picture.channels};
    }
    case DataFormat::Table:
        return summaryOfTable(file.view, selection);
    case DataFormat::Raw:
        break;
    }
    return {.format = format, .shape = {afterOffset(file.view, selection).size()}};
}

std::vector<std::string> partsOfDataFile(std::string_view name, const SharedBytes& file) {
    const DataKeys keys = keysOf(checkedFormat(name, file.view, {}));
    if (keys.array)
        return NpzArray::namesIn(file.view);
    return keys.column ? tableHeadings(file.view) : std::vector<std::string>();
}

std::string writeDataFile(std::string_view name, const StoredArray& values, const DataTarget& source) {
    const DataFormat format = dataFormatOf(name).value_or(DataFormat::Npy);
    if (format == DataFormat::Raw)
        return values.all();
    if (format == DataFormat::Table)
        return delimitedText(values, std::max<std::uint64_t>(1, source.columns) * source.type.lanes,
                             lowered(name).ends_with(".csv") ? ',' : '\t');
    if (format != DataFormat::Png)
        throw std::runtime_error("an archive is not written: end the name in .npy");
    if (source.rows == 0)
        throw std::runtime_error(formatted("a picture needs rows and columns: give {} a 'shape'", source.name));
    return pngOf(pictureOf(values, source.columns, source.rows,
                           source.channels.empty() ? usualChannels(source.type.lanes) : source.channels));
}

} // namespace clwb
