#pragma once

#include "core/base/element_type.h"
#include "core/base/shared_bytes.h"

#include <functional>

namespace clwb {

/// Writes any stretch of an array's scalars, packed. The arguments are the first scalar's index, the number of scalars,
/// and where to put them. It may be called from several threads at once.
using ScalarReader = std::function<void(std::uint64_t, std::uint64_t, std::byte*)>;

/// Scalars where a file has them. They come in groups of `lanes`, such as a record's field or a complex number.
struct StoredArray {
    SharedBytes bytes; ///< from the first scalar on; they need not be aligned
    ScalarKind kind = ScalarKind::UChar;
    std::uint64_t scalars = 0;
    std::uint64_t lanes = 1;
    std::uint64_t strideBytes = 0; ///< from one group to the next, or 0 if there is nothing between them
    bool isBigEndian = false;
    std::vector<std::uint64_t> fortranShape; ///< of the groups, if their first index changes fastest in the file

    static StoredArray packed(ScalarKind kind, std::string bytes);

    /// In C order and this machine's byte order.
    void read(std::uint64_t first, std::uint64_t count, std::byte* to) const;
    std::string all() const;
};

/// Why `kind` cannot stand for a value of type `from`, or nothing if it can. Only floats are ever rounded.
std::optional<std::string> whyNotConvertible(ScalarKind from, const Number& value, ScalarKind kind);

/// The array's values as `kind`, converted whenever they are read. Throws std::runtime_error now if one does not fit.
ScalarReader readerOf(StoredArray array, ScalarKind kind);

} // namespace clwb
