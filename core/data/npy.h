#pragma once

#include "core/base/element_type.h"

namespace clwb {

/// What a NumPy .npy file says of its values.
struct NpyHeader {
    std::string descr;                ///< "<f4"
    std::optional<ScalarKind> kind;   ///< nothing for booleans, strings, objects and the like
    std::vector<std::uint64_t> shape; ///< a complex number counts as a last dimension of 2
    bool isFortranOrder = false;
    bool isComplex = false;
    std::size_t dataOffset = 0;

    std::uint64_t scalars() const;
};

/// Throws std::runtime_error, whose text is the cause, unless the header is valid and all of its values are there.
NpyHeader parseNpyHeader(std::string_view bytes);

/// The values in C order and this machine's byte order. `header` must have a kind.
std::string npyValues(const NpyHeader& header, std::string_view bytes);

/// The bytes of a .npy file that come before its values, for values in this machine's byte order.
std::string npyPrefix(ScalarKind kind, const std::vector<std::uint64_t>& shape);

/// NumPy's name for the type, such as "float32".
std::string numpyNameOf(ScalarKind kind);

} // namespace clwb
