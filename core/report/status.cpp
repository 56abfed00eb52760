#include "core/report/status.h"

#include <algorithm>

namespace clwb {
namespace {

bool isKernelFault(const Diagnostic& diagnostic) {
    constexpr std::array faults{Code::WritePastEnd,      Code::InvalidAccess,     Code::DataRace,
                                Code::BarrierDivergence, Code::UninitializedRead, Code::UndefinedArithmetic,
                                Code::UnorderedSteps};
    return diagnostic.severity == Severity::Error && std::ranges::count(faults, diagnostic.code) > 0;
}

} // namespace

Status statusOf(const Report& report) {
    if (std::ranges::any_of(report.diagnostics, isKernelFault))
        return Status::KernelFault;
    if (std::ranges::any_of(report.results, &Result::mismatches))
        return Status::Mismatch;
    return whyUnverified(report).empty() ? Status::Passed : Status::Unverified;
}

std::string whyUnverified(const Report& report) {
    const auto says = [&](Code code) { return std::ranges::count(report.diagnostics, code, &Diagnostic::code) > 0; };
    const bool comparedAny = std::ranges::any_of(report.results, &Result::compared);
    // An expectation made of poison can agree with a kernel that read the same poison.
    if (says(Code::UnfilledInput))
        return comparedAny ? "what was compared proves nothing; see the warning"
                           : "nothing was compared; see the warning";
    if (!comparedAny)
        return std::ranges::any_of(report.results, &Result::undefined)
                   ? "nothing was compared, since OpenCL leaves these values undefined"
                   : "nothing was compared; give an output buffer an expectation";
    for (const Result& result : report.results)
        if (result.hasExpectation && result.compared == 0)
            return "the expectation of " + result.name + " was not judged, since " +
                   (result.undefined ? "OpenCL leaves its values undefined" : "none of its values was ever written");
    if (says(Code::UnorderedSteps))
        return "the values match, but steps race, so that is luck";
    if (report.comparedWithItself)
        return "the device was compared with itself, which shows only that its results repeat";
    return {};
}

} // namespace clwb
