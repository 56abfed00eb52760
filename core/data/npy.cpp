#include "core/data/npy.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace clwb {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

std::string codeOf(ScalarKind kind) {
    return formatted("{}{}", isFloating(kind) ? 'f' : lowestOf(kind) < 0 ? 'i' : 'u', sizeOf(kind));
}

/// What follows a key of the header's Python dictionary.
std::string_view after(std::string_view header, const std::string& key) {
    const std::size_t at = header.find(key), colon = header.find(':', at);
    if (at == header.npos || colon == header.npos)
        throw std::runtime_error("its header lacks " + inQuotes(key));
    return trimmed(header.substr(colon + 1));
}

std::vector<std::uint64_t> shapeIn(std::string_view text) {
    constexpr std::size_t mostDimensions = 64;
    std::vector<std::uint64_t> shape;
    if (!text.starts_with('('))
        throw std::runtime_error("its shape is no tuple");
    for (text = trimmed(text.substr(1)); !text.starts_with(')');) {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
        if (error != std::errc() || shape.size() > mostDimensions)
            throw std::runtime_error("its shape is no tuple of sizes");
        text.remove_prefix(static_cast<std::size_t>(end - text.data()));
        text.remove_prefix(std::min(text.size(), text.find_first_not_of("L, "))); // Python 2 wrote 3L
    }
    return shape;
}

} // namespace

std::uint64_t NpyHeader::scalars() const {
    Int128 product = 1;
    for (const std::uint64_t size : shape)
        product = std::min(product * size, Int128{1} << 60);
    return static_cast<std::uint64_t>(product);
}

NpyHeader parseNpyHeader(std::string_view bytes) {
    if (!bytes.starts_with(magic) || bytes.size() < 12)
        throw std::runtime_error(bytes.starts_with("PK") ? "it is an .npz archive: save one array with numpy.save"
                                                         : "it is no .npy file: write one with numpy.save");
    if (bytes[6] < 1 || bytes[6] > 3)
        throw std::runtime_error(formatted("it has version {} of the format, and 1 to 3 are known", int{bytes[6]}));
    const std::size_t start = bytes[6] == 1 ? 10 : 12;
    std::size_t length = 0;
    for (std::size_t i = start; i-- > 8;)
        length = length << 8 | static_cast<unsigned char>(bytes[i]);
    if (length > bytes.size() - start)
        throw std::runtime_error("it is cut short within its header");
    const std::string_view text = bytes.substr(start, length), descr = after(text, "descr");
    const bool isPlain = descr.starts_with('\'') || descr.starts_with('"');
    NpyHeader header{.descr = isPlain ? std::string(descr.substr(1, descr.find(descr[0], 1) - 1)) : "records",
                     .shape = shapeIn(after(text, "shape")),
                     .isFortranOrder = after(text, "fortran_order").starts_with("True"),
                     .dataOffset = start + length};
    std::string code = header.descr.substr(header.descr.find_first_of("<>|=") == 0 ? 1 : 0);
    header.isComplex = code == "c8" || code == "c16";
    if (header.isComplex) {
        code = code == "c8" ? "f4" : "f8";
        header.shape.push_back(2);
    }
    for (std::size_t kind = 0; kind < namesOf(ScalarKind{}).size(); ++kind)
        if (codeOf(static_cast<ScalarKind>(kind)) == code)
            header.kind = static_cast<ScalarKind>(kind);
    if (header.kind && header.scalars() * sizeOf(*header.kind) > bytes.size() - header.dataOffset)
        throw std::runtime_error(
            formatted("it is cut short: its header promises {}", counted(header.scalars(), "value")));
    return header;
}

std::string npyValues(const NpyHeader& header, std::string_view bytes) {
    const std::size_t scalarBytes = sizeOf(*header.kind);
    bytes = bytes.substr(header.dataOffset, header.scalars() * scalarBytes);
    std::string values(bytes);
    if (header.isFortranOrder && !values.empty()) {
        const std::size_t dimensions = header.shape.size() - (header.isComplex ? 1 : 0),
                          size = scalarBytes * (header.isComplex ? 2 : 1);
        for (std::size_t to = 0; to < values.size() / size; ++to) {
            std::size_t from = 0, rest = to;
            for (std::size_t d = dimensions; d-- > 0; rest /= header.shape[d])
                from = from * header.shape[d] + rest % header.shape[d];
            values.replace(to * size, size, bytes.substr(from * size, size));
        }
    }
    if (header.descr.starts_with('>'))
        for (char* scalar = values.data(); scalar < values.data() + values.size(); scalar += scalarBytes)
            std::reverse(scalar, scalar + scalarBytes);
    return values;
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
