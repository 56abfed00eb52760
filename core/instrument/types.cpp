#include "core/instrument/types.h"

#include "core/base/text.h"

#include <algorithm>
#include <charconv>

namespace clwb::instrumenting {
namespace {

constexpr std::array<std::string_view, 8> ignoredWords{"const",   "volatile",    "restrict",     "__restrict",
                                                       "_Atomic", "__read_only", "__write_only", "__read_write"};

std::uint64_t roundedUp(std::uint64_t bytes, std::uint64_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

bool isPackedDeclaration(const SyntaxNode& declaration) {
    return std::ranges::any_of(declaration.children, [](const SyntaxNode& child) {
        return child.kind == "PackedAttr" || child.kind == "MaxFieldAlignmentAttr";
    });
}

std::optional<ScalarKind> scalarNamed(const std::string& name) {
    using enum ScalarKind;
    static const std::map<std::string, ScalarKind> kinds{{"bool", UChar},
                                                         {"_Bool", UChar},
                                                         {"char", Char},
                                                         {"signed char", Char},
                                                         {"unsigned char", UChar},
                                                         {"short", Short},
                                                         {"unsigned short", UShort},
                                                         {"int", Int},
                                                         {"unsigned int", UInt},
                                                         {"long", Long},
                                                         {"unsigned long", ULong},
                                                         {"half", Half},
                                                         {"float", Float},
                                                         {"double", Double}};
    const auto found = kinds.find(name.starts_with("enum ") ? "int" : name);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

/// Replaces "Outer::(unnamed struct at k.cl:3:9)" by a tag made of its place. Gives the new text, and that tag.
std::pair<std::string, std::string> takeUnnamedTag(std::string text) {
    const std::size_t open = std::min(text.find("(unnamed"), text.find("(anonymous")), close = text.find(')', open);
    if (close == text.npos)
        return {text, ""};
    const std::size_t line = text.rfind(':', text.rfind(':', close) - 1);
    std::string tag = "at" + text.substr(line, close - line);
    std::ranges::replace(tag, ':', '_');
    const std::size_t blank = text.rfind(' ', open), start = blank == text.npos ? 0 : blank + 1;
    const bool hasKeyword = text.substr(0, start).find("struct ") != text.npos ||
                            text.substr(0, start).find("union ") != text.npos ||
                            text.substr(0, start).find("enum ") != text.npos;
    return {text.replace(start, close + 1 - start, (hasKeyword ? "" : "struct ") + tag), tag};
}

std::uint64_t numberAt(std::string_view text) {
    std::uint64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

/// Removes a vector's attribute from the text. Gives 1 if there is none.
unsigned takeVectorLanes(std::string& text) {
    constexpr std::string_view attribute = "__attribute__((ext_vector_type(";
    const std::size_t at = text.find(attribute), end = text.find(")))", at);
    if (end == text.npos)
        return 1;
    const std::uint64_t lanes = numberAt(std::string_view(text).substr(at + attribute.size()));
    text.erase(at, end + 3 - at);
    return static_cast<unsigned>(lanes);
}

std::vector<std::uint64_t> takeDimensions(std::string& text) {
    std::vector<std::uint64_t> dimensions;
    for (std::size_t open = 0; (open = text.find('[')) != text.npos;) {
        dimensions.push_back(numberAt(std::string_view(text).substr(open + 1)));
        text.erase(open, std::min(text.find(']', open), text.size() - 1) + 1 - open);
    }
    return dimensions;
}

} // namespace

TypeTable::TypeTable(const SyntaxNode& tree) {
    forEachNode(tree, [this](const SyntaxNode& scope) { addDeclarations(scope); });
}

void TypeTable::addDeclarations(const SyntaxNode& scope) {
    const SyntaxNode* unnamed = nullptr; // the declarations that follow such a struct give it its name
    const SyntaxNode* enumeration = nullptr;
    for (const SyntaxNode& node : scope.children) {
        if (node.kind == "RecordDecl" && !node.children.empty()) {
            unnamed = node.name.empty() ? &node : nullptr;
            if (!m_records.insert_or_assign("struct " + node.name, &node).second && !unnamed)
                m_reusedNames.insert("struct " + node.name);
            for (const SyntaxNode& field : node.children)
                if (field.kind == "FieldDecl" && (isPackedDeclaration(node) || isPackedDeclaration(field)))
                    m_packedFields.insert(field.id);
            continue;
        }
        if (node.kind == "EnumDecl")
            enumeration = &node;
        if (node.kind == "TypedefDecl" && enumeration && node.begin <= enumeration->begin &&
            node.end >= enumeration->end && node.type.find_first_of("*[") == std::string::npos) {
            m_typedefs[node.name] = "int";
            continue;
        }
        const bool declaresUnnamed = unnamed && node.begin <= unnamed->begin && node.end >= unnamed->end;
        if (node.kind == "TypedefDecl" && declaresUnnamed && m_typedefs.contains(node.name))
            m_reusedNames.insert("struct " + node.name);
        if (node.kind == "TypedefDecl" && declaresUnnamed && !m_typedefs.contains(node.name) &&
            node.type.find_first_of("*[") == std::string::npos) {
            m_typedefs[node.name] = "struct " + node.name;
            m_records["struct " + node.name] = unnamed;
        } else if (node.kind == "TypedefDecl" && node.type != node.name) {
            m_typedefs[node.name] = node.type;
        }
        if (const std::string tag = takeUnnamedTag(node.type).second; unnamed && !tag.empty())
            m_records.try_emplace("struct " + tag, unnamed);
    }
}

const Type& TypeTable::describe(const std::string& typeString) const {
    if (const auto known = m_described.find(typeString); known != m_described.end())
        return known->second;
    m_described[typeString] = {.opaque = typeString}; // ends a cycle of typedefs, as shadowed names can make
    return m_described[typeString] = parse(typeString);
}

Type TypeTable::parse(std::string text) const {
    Type type;
    text = takeUnnamedTag(text).first;
    const std::size_t star = text.rfind('*');
    unsigned lanes = 1;
    if (star != text.npos) {
        // As in "__global float *const[2]", or "float (__local *)[4]" for a pointer to an array.
        const std::size_t close = text.find(')', star), open = close == text.npos ? close : text.rfind('(', star);
        type.pointee = open == text.npos ? text.substr(0, star)
                                         : text.substr(0, open) + " " + text.substr(open + 1, star - open - 1) +
                                               text.substr(close + 1);
        text = text.substr(star + 1, close == text.npos ? close : close - star - 1);
    } else {
        lanes = takeVectorLanes(text);
    }
    type.dimensions = takeDimensions(text);
    std::ranges::replace_if(
        text, [](char c) { return c == '(' || c == ')'; }, ' ');
    std::vector<std::string> words;
    bool hasSpace = false;
    for (const std::string& word : splitWords(text)) {
        const auto space = word.starts_with("__") ? parseName<AddressSpace>(word.substr(2)) : std::nullopt;
        hasSpace = hasSpace || space;
        type.space = space.value_or(type.space);
        type.isConst = type.isConst || word == "const";
        type.isVolatile = type.isVolatile || word == "volatile";
        if (!space && std::ranges::count(ignoredWords, word) == 0)
            words.push_back(word);
    }
    const std::string name = joined(words, " ");
    if (!type.pointee.empty())
        return type;
    if (const auto scalar = scalarNamed(name)) {
        type.element = {*scalar, lanes};
    } else if (name.starts_with("struct ") || name.starts_with("union ")) {
        type.record = "struct " + words.back();
    } else if (const auto named = m_typedefs.find(name); named != m_typedefs.end()) {
        Type inner = describe(named->second);
        inner.space = hasSpace ? type.space : inner.space;
        inner.isConst = inner.isConst || type.isConst;
        inner.isVolatile = inner.isVolatile || type.isVolatile;
        inner.dimensions.insert(inner.dimensions.begin(), type.dimensions.begin(), type.dimensions.end());
        if (inner.element && lanes > 1)
            inner.element->lanes = lanes;
        return inner;
    } else {
        type.opaque = name;
    }
    return type;
}

std::optional<TypeSize> TypeTable::sizeOf(const Type& type) const {
    TypeSize size;
    if (type.element) {
        size = {type.element->sizeBytes(), type.element->sizeBytes()};
    } else if (!type.pointee.empty()) {
        size = {8, 8, false};
    } else if (const SyntaxNode* record = declarationOf(type)) {
        constexpr std::uint64_t largestAlignment = 128;
        const SyntaxNode& declaration = *record;
        const bool isAligned = anyNode(declaration, [](const SyntaxNode& node) { return node.kind == "AlignedAttr"; });
        // A union is laid out like a struct here, which bounds its size.
        size.isExact = !isAligned && !hasPackedFields(type) && declaration.operation != "union";
        for (const SyntaxNode& field : declaration.children) {
            if (field.kind != "FieldDecl")
                continue;
            const auto own = of(field).record == type.record ? std::nullopt : sizeOf(of(field));
            if (!own)
                return std::nullopt;
            const std::uint64_t alignment = isAligned ? largestAlignment : own->alignment;
            size = {roundedUp(size.bytes, alignment) + own->bytes, std::max(size.alignment, alignment),
                    size.isExact && own->isExact};
        }
        size.bytes = roundedUp(size.bytes, size.alignment);
    } else {
        return std::nullopt;
    }
    for (const std::uint64_t length : type.dimensions)
        size.bytes *= length;
    return size;
}

const SyntaxNode* TypeTable::declarationOf(const Type& type) const {
    const auto record = m_records.find(type.record);
    return record == m_records.end() || m_reusedNames.contains(type.record) ? nullptr : record->second;
}

bool TypeTable::hasPackedFields(const Type& type) const {
    const auto record = m_records.find(type.record);
    return record != m_records.end() && std::ranges::any_of(record->second->children, [&](const SyntaxNode& field) {
               return field.kind == "FieldDecl" && (m_packedFields.contains(field.id) ||
                                                    (of(field).record != type.record && hasPackedFields(of(field))));
           });
}

} // namespace clwb::instrumenting
