#pragma once

#include "core/base/element_type.h"

namespace clwb {

/// What an unfilled buffer starts with, in the low bytes. For floats it is a NaN.
std::uint64_t poisonBits(ScalarKind kind);

/// Whether the poison is so short that a right result may equal it.
bool hasShortPoison(ScalarKind kind);

/// What an unfilled buffer starts with in the further runs that show whether a result depends on it. A maximum is
/// spoilt by the high value and a minimum by the low one. A sum into the buffer comes out right only from zero.
enum class TrialPoison { High, Low, Zero };
Number trialPoisonValue(ScalarKind kind, TrialPoison trial);

} // namespace clwb
