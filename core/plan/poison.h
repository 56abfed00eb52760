#pragma once

#include "core/base/element_type.h"

namespace clwb {

/// What an unfilled buffer starts with, in the low bytes. For floats it is a NaN.
std::uint64_t poisonBits(ScalarKind kind);

/// Whether the poison is so short that a right result may equal it.
bool hasShortPoison(ScalarKind kind);

} // namespace clwb
