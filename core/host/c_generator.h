#pragma once

#include "core/plan/plan.h"

#include <cstdint>

namespace clwb {

/// The first read outside an array, or undefined shift or conversion, that generated code was kept from making.
struct IndexFault {
    std::int64_t input = -1; ///< position in PlannedValues::inputs; negative if no read was at fault
    std::int64_t index = 0;  ///< or the distance of the shift
    std::int64_t i = 0;
    std::int64_t shiftedBits = 0; ///< the width of the value; 0 if no shift was at fault; -1 for a conversion
};

/// Writes the scalars from `first` on to `out`, packed. `arrays` and `lengths` follow PlannedValues::inputs.
using GeneratedFunction = void (*)(void* out, std::int64_t first, std::int64_t count, const void* const* arrays,
                                   const std::int64_t* lengths, const std::uint64_t* params, IndexFault* fault);

/// C for one expression. Sizes and params are passed in, so changing them needs no new compilation.
struct GeneratedCode {
    /// What must stand once before the sources.
    static std::string_view prelude();

    std::string symbol;                ///< differs between different sources, so that one library can hold many
    std::string source;                ///< the definition of `symbol`
    std::vector<std::uint64_t> params; ///< the bits of each
};

/// No name or text of the user's reaches the source, other than literals, operators and known functions.
GeneratedCode generateC(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target);

/// "int32_t"
const char* cTypeOf(ScalarKind kind);

} // namespace clwb
