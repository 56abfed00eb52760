#pragma once

#include "core/engine/setup.h"

namespace clwb {

/// A CPU driver runs a whole work-group on one thread, with the private memory of all its work-items on that thread's
/// stack. Says which launch may need more than the stack has, and what to do. Empty if none does.
std::string stackOverflowIn(const Setup& setup, const Sources& sources);

} // namespace clwb
