#pragma once

#include "core/engine/builder.h"

namespace clwb {

/// The first device's binary where that is text, and what the driver reports of each kernel's resources.
CompiledCode compiledCodeOf(Builder& builder, const Sources& sources, const Named<std::string>& macros,
                            const ProgressSink& progress);

} // namespace clwb
