#pragma once

#include "core/report/diagnostic.h"

namespace clwb {

/// The exception that is being handled, as a Failure that can be shown. Call it only in a catch block.
Failure currentFailure();

} // namespace clwb
