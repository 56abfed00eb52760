#include "core/instrument/rewriter.h"

#include "core/report/diagnostic.h"

namespace clwb {

InstrumentedKernel instrumentKernel(const PreprocessedProgram&, const SyntaxNode&, const std::string&) {
    refuse(Code::NoSanitizer, {}, "the rewriter is not there yet");
}

std::string rewriterVersion() {
    return "0";
}

} // namespace clwb
