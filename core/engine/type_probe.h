#pragma once

#include "core/diagnostics/program_text.h"
#include "core/opencl/program.h"

namespace clwb {

/// Drivers report a parameter's type by its typedef name. This asks the device's compiler what each name stands for,
/// and how each struct is laid out, by a small kernel appended to the source. None of the user's kernels runs.
void resolveTypes(BuildResult& build, const Context& context, const Device& device, const ProgramText& text,
                  const std::string& options);

} // namespace clwb
