#pragma once

#include "core/instrument/program_outline.h"
#include "core/instrument/types.h"

#include <map>

namespace clwb::instrumenting {

/// Turns Clang's types into the ValueTypes of an outline. Structs are laid out by the rules of OpenCL C, and one with
/// an alignment attribute stays opaque.
class ValueTypes {
public:
    /// Both must outlive this.
    ValueTypes(const TypeTable& types, std::vector<ValueType>& table) : m_types(types), m_table(table) {
        m_table.resize(1); // the type that is not known
    }

    /// The type's index in the table, to which it is added with its parts if it is new.
    std::size_t indexOf(const Type& type);

private:
    std::string nameFor(const Type& type) const;
    void layOut(std::size_t index, const Type& record);

    const TypeTable& m_types;
    std::vector<ValueType>& m_table;
    std::map<std::string, std::size_t> m_indices;      ///< by name
    std::map<std::size_t, std::uint64_t> m_alignments; ///< by index
};

} // namespace clwb::instrumenting
