#pragma once

#include "core/base/element_type.h"
#include "core/instrument/instrumented_kernel.h"
#include "core/instrument/syntax_tree.h"

#include <map>
#include <set>

namespace clwb::instrumenting {

/// What one of Clang's type strings says, with every typedef resolved.
struct Type {
    AddressSpace space = AddressSpace::Private;
    bool isConst = false;
    bool isVolatile = false;
    std::vector<std::uint64_t> dimensions; ///< of an array, outermost first; 0 where the length is not known

    // What the type is, or what the array holds. At most one of these is set.
    std::optional<ElementType> element;
    std::string pointee; ///< a pointer's target, as a type string
    std::string record;  ///< a struct's or a union's name
    std::string opaque;  ///< any other name, such as "sampler_t" or "void"

    bool isArray() const { return !dimensions.empty(); }
    bool isPointer() const { return !isArray() && !pointee.empty(); }
    bool isRecord() const { return !isArray() && !record.empty(); }
    bool isImage() const { return opaque.starts_with("image"); }
    /// Nothing unless it is a scalar or a vector.
    std::optional<ElementType> value() const { return isArray() ? std::nullopt : element; }
};

struct TypeSize {
    std::uint64_t bytes = 0;
    std::uint64_t alignment = 1;
    bool isExact = true; ///< otherwise the type has no more than `bytes`
};

/// The typedefs and structs of one program.
class TypeTable {
public:
    explicit TypeTable(const SyntaxNode& tree);

    const Type& describe(const std::string& typeString) const;
    const Type& of(const SyntaxNode& node) const { return describe(node.type); }
    /// What a pointer points to.
    const Type& targetOf(const SyntaxNode& pointer) const { return describe(of(pointer).pointee); }

    /// Nothing for a type whose size cannot be bounded, such as an image.
    std::optional<TypeSize> sizeOf(const Type& type) const;
    /// Whether a MemberExpr names a field that need not be aligned.
    bool isPacked(const SyntaxNode& member) const { return m_packedFields.contains(member.id); }
    /// The RecordDecl of a struct or a union. Null if it has none, or if several scopes define one of that name.
    const SyntaxNode* declarationOf(const Type& type) const;
    bool hasPackedFields(const Type& type) const;

private:
    void addDeclarations(const SyntaxNode& scope);
    Type parse(std::string text) const;

    std::map<std::string, std::string> m_typedefs;
    std::map<std::string, const SyntaxNode*> m_records;
    std::set<std::string>
        m_reusedNames; ///< of structs that several scopes define, which a type string cannot tell apart
    std::set<std::string> m_packedFields; ///< by id
    mutable std::map<std::string, Type> m_described;
};

} // namespace clwb::instrumenting
