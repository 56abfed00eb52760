#include "core/plan/rounding.h"

namespace clwb {

double rounding::epsilonOf(ScalarKind kind) {
    return kind == ScalarKind::Half ? 0x1p-10 : kind == ScalarKind::Float ? 0x1p-23 : 0x1p-52;
}

double rounding::gainOf(ScalarKind kind) {
    return kind == ScalarKind::Half ? 16 : 256;
}

double rounding::usualRel(ScalarKind kind) {
    return kind == ScalarKind::Half ? 2e-3 : kind == ScalarKind::Float ? 1e-5 : 1e-12;
}

double rounding::floorOf(ScalarKind kind) {
    return kind == ScalarKind::Half ? 2e-3 : kind == ScalarKind::Float ? 1e-6 : 1e-14;
}

Tolerance withDefaults(Tolerance tolerance, ScalarKind kind) {
    if (!isFloating(kind))
        return {.abs = tolerance.abs};
    if (!tolerance.ulp && !tolerance.rel)
        tolerance.rel = rounding::usualRel(kind);
    return tolerance;
}

} // namespace clwb
