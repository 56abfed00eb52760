#include "core/instrument/rewriter.h"

namespace clwb {

std::string rewriterVersion() {
    return CLWB_REWRITER_HASH;
}

} // namespace clwb
