#include "core/plan/poison.h"

namespace clwb {

std::uint64_t poisonBits(ScalarKind kind) {
    switch (kind) {
    case ScalarKind::Half:
        return 0x7eb5;
    case ScalarKind::Float:
        return 0x7fcdb7a5;
    case ScalarKind::Double:
        return 0x7ff8cdb7a5e3cdb7;
    default:
        return std::uint64_t{0xcdb7a5e3cdb7a5e3} >> (64 - 8 * sizeOf(kind));
    }
}

bool hasShortPoison(ScalarKind kind) {
    return !isFloating(kind) && sizeOf(kind) < 4;
}

Number trialPoisonValue(ScalarKind kind, TrialPoison trial) {
    if (!isFloating(kind))
        return trial == TrialPoison::High ? highestOf(kind) : trial == TrialPoison::Low ? lowestOf(kind) : 0;
    const double large = kind == ScalarKind::Half ? 6e4 : kind == ScalarKind::Float ? 1e38 : 1e308;
    return trial == TrialPoison::High ? large : trial == TrialPoison::Low ? -large : 0.0;
}

} // namespace clwb
