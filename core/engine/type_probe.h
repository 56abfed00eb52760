#pragma once

#include "core/diagnostics/program_text.h"
#include "core/opencl/program.h"

namespace clwb {

/// Drivers report a parameter's type by its typedef name. This asks the device's compiler what each name stands for,
/// and how each struct is laid out, by a small kernel appended to the source. None of the user's kernels runs.
/// Returns further options that the program should be built with: see resolveOpaqueTypedefs().
std::string resolveTypes(BuildResult& build, const Context& context, const Device& device, const ProgramText& text,
                         const std::string& options);

} // namespace clwb
