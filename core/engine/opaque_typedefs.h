#pragma once

#include "core/opencl/program.h"

namespace clwb {

/// Gives each parameter that is an image or a sampler behind a typedef the kind and the name of OpenCL C's own type, as
/// the device's compiler tells them. To the driver, such a sampler looks like any value of an unknown type, so those
/// are asked about only if the source `mentionsSamplers`.
///
/// PoCL and Oclgrind tell these types by their names, so they crash or compute nonsense with a typedef's. The result is
/// the build options that rename each typedef to what they recognise.
std::string resolveOpaqueTypedefs(std::vector<KernelSignature>& kernels, const Context& context, const Device& device,
                                  const std::string& source, const std::string& options, bool mentionsSamplers);

} // namespace clwb
