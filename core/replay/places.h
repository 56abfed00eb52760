#pragma once

#include "core/replay/item_index.h"

namespace clwb::replaying {

// Names for positions in memory, as a user would write them.

/// "x" to "w", or "s0" to "sf" in a vector of more than four lanes.
std::string laneName(unsigned lane, unsigned lanes);

/// The type of an array's innermost elements, or the type itself.
std::size_t innermostType(const InstrumentedKernel& kernel, std::size_t type);

/// The element of the object that this byte lies in. It is the byte itself where the elements' size is not known.
std::int64_t elementIndexOf(const InstrumentedKernel& kernel, std::uint32_t object, std::int64_t offset);

/// "a[15]", "tile[3][4]", "p[7].x", or "a[4..7]" for several elements. `type` is that of the value in `range`.
std::string placeName(const InstrumentedKernel& kernel, std::uint32_t object, ByteRange range, std::size_t type);

/// "a + 15", "&p.x" or "null", for a pointer to values of `type`.
std::string pointerName(const InstrumentedKernel& kernel, Pointee pointee, std::size_t type);

} // namespace clwb::replaying
