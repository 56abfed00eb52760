#include "core/data/npy.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/data/python_literal.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace clwb {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// Sizes stop growing here, which is more than any file holds.
constexpr std::uint64_t hugeSize = std::uint64_t{1} << 60;

std::uint64_t cappedProduct(std::uint64_t a, std::uint64_t b) {
    return static_cast<std::uint64_t>(std::min<Int128>(Int128{std::min(a, hugeSize)} * b, hugeSize));
}

std::uint64_t cappedProduct(const std::vector<std::uint64_t>& sizes) {
    std::uint64_t product = 1;
    for (const std::uint64_t size : sizes)
        product = cappedProduct(product, size);
    return product;
}

std::string codeOf(ScalarKind kind) {
    return formatted("{}{}", isFloating(kind) ? 'f' : lowestOf(kind) < 0 ? 'i' : 'u', sizeOf(kind));
}

/// A type's letter and its size in bytes, from any of the names that NumPy has for it on 64-bit Linux.
std::string usualCode(const std::string& name) {
    constexpr std::array spellings{"b1 ? bool bool_ bool8",
                                   "i1 b int8 byte",
                                   "u1 B uint8 ubyte",
                                   "i2 h int16 short",
                                   "u2 H uint16 ushort",
                                   "i4 i int32 intc",
                                   "u4 I uint32 uintc",
                                   "i8 l q p n int64 int int_ intp int0 long longlong",
                                   "u8 L Q P N uint64 uint uintp uint0 ulong ulonglong",
                                   "f2 e float16 half",
                                   "f4 f float32 single",
                                   "f8 d float64 float float_ double",
                                   "c8 F complex64 csingle singlecomplex",
                                   "c16 D complex128 complex complex_ cdouble cfloat"};
    for (const char* line : spellings)
        if (const std::vector<std::string> names = splitWords(line); std::ranges::count(names, name) > 0)
            return names.front();
    return name;
}

const PythonLiteral& entryOf(const PythonLiteral& header, const std::string& key) {
    for (std::size_t i = 0; header.kind == PythonLiteral::Kind::Dictionary && i < header.items.size(); i += 2)
        if (header.items[i].text == key)
            return header.items[i + 1];
    throw std::runtime_error("its header lacks " + inQuotes(key));
}

std::vector<std::uint64_t> shapeIn(const PythonLiteral& tuple) {
    constexpr std::size_t mostDimensions = 64;
    if (tuple.kind != PythonLiteral::Kind::Tuple)
        throw std::runtime_error("its shape is no tuple");
    std::vector<std::uint64_t> shape;
    for (const PythonLiteral& size : tuple.items) {
        const char* last =
            size.text.data() + size.text.size() - (size.text.ends_with('L') ? 1 : 0); // Python 2 wrote 3L
        const auto [end, error] = std::from_chars(size.text.data(), last, shape.emplace_back());
        if (error != std::errc() || end != last || shape.size() > mostDimensions)
            throw std::runtime_error("its shape is no tuple of sizes");
    }
    return shape;
}

/// Adds a field of `repeats` values of one type after those that the header has.
void addField(NpyHeader& header, const std::string& name, const std::string& descr, std::uint64_t repeats) {
    const std::string code = usualCode(descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0));
    std::uint64_t size = 0;
    if (code.empty() || std::from_chars(code.data() + 1, code.data() + code.size(), size).ec != std::errc() ||
        code.starts_with('O') || code.find(',') != code.npos)
        throw std::runtime_error(
            formatted("it holds {}, which are no numbers of OpenCL's: convert the file with astype", inQuotes(descr)));
    NpyField field{.name = name, .descr = descr, .isComplex = code == "c8" || code == "c16"};
    field.lanes = cappedProduct(repeats, field.isComplex ? 2 : 1);
    field.offsetBytes = header.itemBytes;
    const std::string scalar = field.isComplex ? formatted("f{}", size / 2) : code == "b1" ? "u1" : code;
    for (std::size_t kind = 0; kind < namesOf(ScalarKind{}).size(); ++kind)
        if (codeOf(static_cast<ScalarKind>(kind)) == scalar)
            field.kind = static_cast<ScalarKind>(kind);
    const std::uint64_t valueBytes = cappedProduct(size, code.starts_with('U') ? 4 : 1); // U counts UTF-32 characters
    header.itemBytes = std::min(header.itemBytes + cappedProduct(valueBytes, repeats), hugeSize);
    if (!header.hasRecords || !name.empty()) // padding has no name
        header.fields.push_back(std::move(field));
}

/// A type is a string, a tuple of a type and a shape, or a list of fields. A field is a name, a type and maybe a shape.
void addType(NpyHeader& header, const std::string& name, const PythonLiteral& type, std::uint64_t repeats) {
    using enum PythonLiteral::Kind;
    const auto repeatsIn = [](const PythonLiteral& shape) {
        return cappedProduct(shapeIn(shape.kind == Word ? PythonLiteral{Tuple, {}, {shape}} : shape));
    };
    if (type.kind == String)
        return addField(header, name, type.text, repeats);
    if (type.kind == Tuple && type.items.size() == 2)
        return addType(header, name, type.items[0], cappedProduct(repeats, repeatsIn(type.items[1])));
    if (type.kind != List)
        throw std::runtime_error("its header names no type");
    header.hasRecords = true;
    NpyHeader inner{.hasRecords = true};
    for (const PythonLiteral& field : type.items) {
        if (field.items.size() != 2 && field.items.size() != 3)
            throw std::runtime_error("its header has a field without a name and a type");
        const PythonLiteral& label = field.items[0]; // a name, or a title and a name
        addType(inner, label.items.empty() ? label.text : label.items.back().text, field.items[1],
                field.items.size() == 3 ? repeatsIn(field.items[2]) : 1);
    }
    if (repeats != 1) // no struct has fields within an array of structs, so only its size matters
        return addField(header, name, formatted("V{}", inner.itemBytes), repeats);
    for (NpyField& field : inner.fields) {
        if (name.size() + field.name.size() > limits::nameLength)
            throw std::runtime_error("its header has a field whose name is too long");
        field.name.insert(0, name.empty() ? "" : name + ".");
        field.offsetBytes += header.itemBytes;
        header.fields.push_back(std::move(field));
    }
    header.itemBytes = std::min(header.itemBytes + inner.itemBytes, hugeSize);
}

} // namespace

std::uint64_t NpyHeader::items() const {
    return cappedProduct(shape);
}

std::uint64_t NpyHeader::scalarsOf(const NpyField& field) const {
    return cappedProduct(items(), field.lanes);
}

bool isNpy(std::string_view bytes) {
    return bytes.starts_with(magic);
}

NpyHeader parseNpyHeader(std::string_view start, std::uint64_t sizeBytes) {
    start = start.substr(0, longestNpyHeader);
    if (!isNpy(start) || start.size() < 12)
        throw std::runtime_error(start.starts_with("PK") ? "it is an archive: end its name in .npz"
                                                         : "it is no .npy file: write one with numpy.save");
    if (start[6] < 1 || start[6] > 3)
        throw std::runtime_error(formatted("it has version {} of the format, and 1 to 3 are known", int{start[6]}));
    const std::size_t textOffset = start[6] == 1 ? 10 : 12;
    std::size_t length = 0;
    for (std::size_t i = textOffset; i-- > 8;)
        length = length << 8 | static_cast<unsigned char>(start[i]);
    if (length > start.size() - textOffset)
        throw std::runtime_error("it is cut short within its header");
    const PythonLiteral entries = PythonLiteral::parse(start.substr(textOffset, length));
    const std::string& order = entryOf(entries, "fortran_order").text;
    if (order != "True" && order != "False")
        throw std::runtime_error("its 'fortran_order' is neither True nor False");
    NpyHeader header{.shape = shapeIn(entryOf(entries, "shape")),
                     .isFortranOrder = order == "True",
                     .dataOffset = textOffset + length};
    addType(header, "", entryOf(entries, "descr"), 1);
    if (sizeBytes < header.dataOffset ||
        cappedProduct(header.items(), header.itemBytes) > std::min(sizeBytes - header.dataOffset, hugeSize - 1))
        throw std::runtime_error(
            formatted("it is cut short: its header promises {}", counted(header.items(), "value")));
    return header;
}

StoredArray npyArray(const NpyHeader& header, const NpyField& field, const SharedBytes& file) {
    const std::uint64_t scalars = header.scalarsOf(field);
    return {.bytes = {file.view.substr(scalars == 0 ? 0 : header.dataOffset + field.offsetBytes), file.owner},
            .kind = *field.kind,
            .scalars = scalars,
            .lanes = field.lanes,
            .strideBytes = header.itemBytes,
            .isBigEndian = field.descr.starts_with('>'),
            .fortranShape = header.isFortranOrder ? header.shape : std::vector<std::uint64_t>()};
}

bool isPlainNpyOf(std::string_view file, ScalarKind kind, std::string_view values) {
    const NpyHeader header = parseNpyHeader(file);
    return !header.hasRecords && !header.isFortranOrder && header.fields.front().descr.substr(1) == codeOf(kind) &&
           !header.fields.front().descr.starts_with('>') && file.substr(header.dataOffset) == values;
}

std::string npyPrefix(ScalarKind kind, const std::vector<std::uint64_t>& shape) {
    std::string sizes;
    for (const std::uint64_t size : shape)
        sizes += formatted("{},", size);
    std::string header = formatted("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}), }}", codeOf(kind), sizes);
    header.append(63 - (10 + header.size()) % 64, ' ').append("\n");
    return std::string(magic) + '\1' + '\0' + static_cast<char>(header.size() & 0xff) +
           static_cast<char>(header.size() >> 8) + header;
}

std::string numpyNameOf(ScalarKind kind) {
    return formatted("{}{}", isFloating(kind) ? "float" : lowestOf(kind) < 0 ? "int" : "uint", 8 * sizeOf(kind));
}

} // namespace clwb
