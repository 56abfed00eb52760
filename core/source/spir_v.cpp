#include "core/source/spir_v.h"

#include <stdexcept>

namespace clwb {

void refuseSpirV(std::string_view bytes) {
    if (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03"))
        throw std::runtime_error("it is a SPIR-V module, and only OpenCL C source can be built: use the source that "
                                 "it was compiled from");
}

} // namespace clwb
