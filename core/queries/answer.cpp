#include "core/queries/answer.h"

#include "core/base/format.h"

#include <algorithm>
#include <cstring>

namespace clwb {
namespace {

using Names = std::vector<std::string>;

std::uint64_t numberIn(std::string_view bytes) {
    std::uint64_t number = 0;
    std::copy_n(bytes.data(), std::min(bytes.size(), sizeof number), reinterpret_cast<char*>(&number));
    return number;
}

std::vector<std::string_view> recordsIn(std::string_view bytes, std::size_t size) {
    std::vector<std::string_view> records;
    for (; bytes.size() >= size; bytes.remove_prefix(size))
        records.push_back(bytes.substr(0, size));
    return records;
}

std::vector<std::uint64_t> numbersIn(std::string_view bytes, std::size_t size) {
    std::vector<std::uint64_t> numbers;
    for (const std::string_view record : recordsIn(bytes, size))
        numbers.push_back(numberIn(record));
    return numbers;
}

std::string textIn(std::string_view bytes) {
    return std::string(trimmed(bytes.substr(0, bytes.find('\0'))));
}

std::string versionText(std::uint64_t version) {
    return formatted("{}.{}.{}", version >> 22, (version >> 12) & 0x3ff, version & 0xfff);
}

std::string uuidText(std::string_view bytes) {
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        text += formatted("{}{:02x}", bytes.size() == 16 && i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                          static_cast<unsigned char>(bytes[i]));
    return text;
}

Names symbolsIn(const Query& query, std::string_view bytes) {
    Names names;
    if (query.type == Query::Type::Flags) {
        for (std::uint64_t bit = 1; bit != 0; bit <<= 1)
            if ((numberIn(bytes) & bit) != 0)
                names.push_back(symbolName(query.symbols, bit));
        return names;
    }
    const auto numbers = numbersIn(bytes, query.type == Query::Type::Properties ? 8 : 4);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::string name = symbolName(query.symbols, query.type == Query::Type::Switches ? i : numbers[i]);
        if (numbers[i] != 0 && !(query.type == Query::Type::Properties && name.starts_with("0x")))
            names.push_back(name);
    }
    return names;
}

} // namespace

bool Abilities::hasVersion(std::string_view least) const {
    const Names words = splitWords(version);
    return words.size() > 1 && words[1] >= least;
}

bool Abilities::allows(const Query& query) const {
    const Names needs = splitWords(query.needs);
    return needs.empty() || std::ranges::any_of(needs, [&](const std::string& need) {
               return need.starts_with("cl_") ? (" " + extensions + " ").find(" " + need + " ") != std::string::npos
                                              : hasVersion(need);
           });
}

std::string symbolName(std::span<const Symbol> symbols, std::uint64_t value) {
    const auto found = std::ranges::find(symbols, value, &Symbol::value);
    return found == symbols.end() ? formatted("{:#x}", value) : found->name;
}

InfoValue decodeAnswer(const Query& query, std::string_view bytes, const HandleNamer& nameOfHandle) {
    using enum Query::Type;
    Names names;
    std::string padded(bytes);
    padded.resize(24);
    switch (query.type) {
    case Text:
        return textIn(bytes);
    case Bool:
        return numberIn(bytes) != 0;
    case Version:
        return versionText(numberIn(bytes.substr(0, 4)));
    case Extents:
    case Sizes:
        return numbersIn(bytes, sizeof(std::size_t));
    case Counts:
        return numbersIn(bytes, 4);
    case Choice:
        return symbolName(query.symbols, numberIn(bytes));
    case Flags:
    case Choices:
    case Properties:
    case Switches:
        return symbolsIn(query, bytes);
    case Handle:
        for (const std::uint64_t address : numbersIn(bytes, sizeof(void*)))
            if (address != 0)
                names.push_back(nameOfHandle(reinterpret_cast<const void*>(address)));
        if (std::string_view(query.key).ends_with("DEVICES"))
            return names;
        return names.empty() ? InfoValue() : InfoValue(names.front());
    case NamedVersions: {
        std::vector<NamedVersion> entries;
        for (const std::string_view record : recordsIn(bytes, 68))
            entries.push_back({textIn(record.substr(4)), versionText(numberIn(record.substr(0, 4)))});
        return entries;
    }
    case Uuid:
        return uuidText(bytes);
    case PciAddress: {
        const auto parts = numbersIn(padded, 4);
        return formatted("{:04x}:{:02x}:{:02x}.{:x}", parts[0], parts[1], parts[2], parts[3]);
    }
    case AmdTopology: {
        const auto parts = numbersIn(padded, 1);
        return formatted("{:02x}:{:02x}.{:x}", parts[21], parts[22], parts[23]);
    }
    case QueueFamilies:
        for (const std::string_view record : recordsIn(bytes, 88))
            names.push_back(formatted("{} × {}", textIn(record.substr(20, 64)), numberIn(record.substr(16, 4))));
        return names;
    default:
        return numberIn(bytes);
    }
}

} // namespace clwb
