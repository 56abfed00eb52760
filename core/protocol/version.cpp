#include "core/protocol/version.h"

namespace clwb {

const char* productVersion() {
    return CLWB_VERSION;
}

} // namespace clwb
