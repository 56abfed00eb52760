#pragma once

#include "core/replay/item_index.h"
#include "core/replay/replay.h"

namespace clwb::replaying {

/// Arrays end early once a value has this many parts in all, so that showing it stays quick.
enum class PartLimit : std::size_t { ForText = 40, ForTree = 2048 };

/// Makes ShownValues from the bytes of one variable, array or access.
class ValueDisplay {
public:
    /// The kernel and the contents must outlive it. `changed` are the bytes that the current step set.
    ValueDisplay(const InstrumentedKernel& kernel, const Contents& contents, std::vector<ByteRange> changed = {},
                 PartLimit limit = PartLimit::ForTree);

    /// The value of this type at `offset`.
    ShownValue show(const ValueType& type, std::int64_t offset, std::string name, std::string path);

private:
    void showScalar(ShownValue& value, ScalarKind kind, std::int64_t offset) const;
    void showPointer(ShownValue& value, const ValueType& type, std::int64_t offset) const;
    void addMembers(ShownValue& value, const ValueType& type, std::int64_t offset);
    void addElements(ShownValue& value, const ValueType& type, std::int64_t offset);
    void addLanes(ShownValue& value, const ValueType& type, std::int64_t offset);
    ShownValue::State stateOfAll(ByteRange range) const;

    const InstrumentedKernel& m_kernel;
    const Contents& m_contents;
    std::vector<ByteRange> m_changed;
    std::size_t m_mostParts;
    std::size_t m_shownValues = 0;
};

/// The type of a scalar or a vector.
ValueType numberType(ElementType element);

/// A value that the recording does not have.
ShownValue notRecorded(std::string name);

} // namespace clwb::replaying
