#pragma once

#include "core/data/stored_array.h"

namespace clwb {

/// The values of a plain NumPy array, or those of one field of its records.
struct NpyField {
    std::string name;               ///< empty in a plain array; "inner.x" within a nested record
    std::string descr;              ///< "<f4"
    std::optional<ScalarKind> kind; ///< nothing for strings, dates and the like; a boolean is a uchar
    bool isComplex = false;
    std::uint64_t lanes = 1; ///< the scalars in each item, of which a complex number has two
    std::uint64_t offsetBytes = 0;
};

/// What a NumPy .npy file says of its values.
struct NpyHeader {
    std::vector<NpyField> fields; ///< exactly one in a plain array
    bool hasRecords = false;
    std::uint64_t itemBytes = 0;
    std::vector<std::uint64_t> shape;
    bool isFortranOrder = false;
    std::size_t dataOffset = 0;

    std::uint64_t items() const;
    std::uint64_t scalarsOf(const NpyField& field) const;
};

/// The most bytes that parseNpyHeader() looks at.
constexpr std::size_t longestNpyHeader = std::size_t{1} << 20;

bool isNpy(std::string_view bytes);

/// `start` is the start of a file of `sizeBytes`. Throws std::runtime_error, whose text is the cause, unless the header
/// is valid and the file has room for all of its values.
NpyHeader parseNpyHeader(std::string_view start, std::uint64_t sizeBytes);
inline NpyHeader parseNpyHeader(std::string_view file) {
    return parseNpyHeader(file, file.size());
}

/// A field's values, which stay in the file. The field must have a kind.
StoredArray npyArray(const NpyHeader& header, const NpyField& field, const SharedBytes& file);

/// Whether a valid file holds just these values of this type after its header, in C order and this machine's byte
/// order.
bool isPlainNpyOf(std::string_view file, ScalarKind kind, std::string_view values);

/// The bytes of a .npy file that come before its values, for values in this machine's byte order.
std::string npyPrefix(ScalarKind kind, const std::vector<std::uint64_t>& shape);

/// NumPy's name for the type, such as "float32".
std::string numpyNameOf(ScalarKind kind);

} // namespace clwb
