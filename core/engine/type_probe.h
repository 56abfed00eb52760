#pragma once

#include "core/opencl/program.h"

namespace clwb {

/// Drivers report a parameter's type by its typedef name. This asks the device's compiler what each name stands for, by
/// a small kernel appended to the source. None of the user's kernels runs. Structs stay unresolved.
void resolveTypedefs(std::vector<KernelSignature>& kernels, const Context& context, const Device& device,
                     const std::string& source, const std::string& options);

} // namespace clwb
