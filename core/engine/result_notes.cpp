#include "core/engine/result_notes.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>
#include <cmath>

namespace clwb {
namespace {

Diagnostic unwrittenOutput(const Result& result, const std::string& pointer) {
    const bool whole = result.unwritten % result.type.lanes == 0;
    const std::uint64_t amount = whole ? result.unwritten / result.type.lanes : result.unwritten;
    const bool isTail =
        result.unwritten == result.mismatches && result.firstMismatch->index + result.unwritten == result.scalars();
    const char* which = result.unwritten == result.scalars() ? "all " : isTail ? "the last " : "";
    return {Severity::Error, Code::UnwrittenOutput,
            formatted("{}{} of {} {} never written: check the global size and the kernel's index, or give {} a fill if "
                      "the kernel adds to it",
                      amount == 1 ? "" : which, counted(amount, whole ? "element" : "value"), result.name,
                      amount == 1 ? "was" : "were", result.name),
            pointer};
}

void warnOfReference(const Plan& plan, const Reference::Outputs& outputs, const Judgement& judgement,
                     std::vector<Diagnostic>& notes) {
    const auto say = [&](Severity severity, Code code, std::string message) {
        notes.push_back({severity, code, std::move(message), "/reference"});
    };
    for (const auto& [buffer, output] : outputs.buffers) {
        const std::string& name = plan.buffers[buffer].name;
        const auto result =
            std::ranges::find(judgement.checks, name, [](const Judged& check) { return check.result.name; });
        if (output.dependsOnPoison)
            say(Severity::Warning, Code::UnfilledInput,
                formatted("what the reference leaves in {} depends on a buffer that has no fill. It sees the initial "
                          "fills, not what a kernel wrote: give that buffer a fill, or compute it first",
                          name));
        else if (result != judgement.checks.end() && result->result.compared == 0 && outputs.changedAnything)
            say(Severity::Note, Code::UnwrittenOutput,
                formatted("the reference wrote nothing to {}, so it was not compared", name));
    }
    // Values that it left as they were agree with a kernel that does nothing either.
    if (!outputs.buffers.empty() && !outputs.changedAnything &&
        std::ranges::count(notes, Code::UnfilledInput, &Diagnostic::code) == 0)
        say(Severity::Warning, Code::UnfilledInput,
            "the reference wrote nothing to any buffer, so it checks nothing: have it compute the results");
}

void warnOfWeakCheck(const Check& check, const Judged& judged, std::vector<Diagnostic>& notes) {
    const Result& result = judged.result;
    const auto warn = [&](Code code, std::string message) {
        notes.push_back(
            {Severity::Warning, code, std::move(message), check.expected ? check.expected.pointer : check.pointer});
    };
    if (check.expectsFromPoison)
        warn(Code::UnfilledInput, formatted("{} reads a buffer that has no fill. Expectations see the initial fills, "
                                            "not what a kernel wrote: give it a fill, or write out its formula",
                                            check.expected.what));
    if (result.compared == 0 || result.mismatches > 0)
        return;
    if (result.head.size() > 1 && result.poisonedHead == 0 &&
        std::ranges::all_of(result.head, [](const Number& value) { return std::isnan(value.real()); }))
        warn(Code::InvalidExperiment, formatted("{} starts with nothing but NaN, on the device and the host alike, "
                                                "which checks little: look at the inputs",
                                                result.name));
    const bool isComputed =
        check.source == Check::Source::Reference || check.expected.kind == PlannedValues::Kind::Compiled;
    const Comparison::Sameness sameness = isComputed ? judged.comparison.sameness() : Comparison::Sameness::Varied;
    if (sameness != Comparison::Sameness::Varied)
        warn(Code::InvalidExperiment,
             formatted("every expected value of {} is {}, which many wrong kernels would give too: look at the fills "
                       "and the expectation",
                       result.name, sameness == Comparison::Sameness::AllZero ? "zero" : "infinite"));
}

std::vector<std::string> relaxedMathOptionsIn(const std::string& options) {
    const std::vector<std::string> relaxed =
        splitWords("-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-mad-enable -cl-finite-math-only "
                   "-cl-no-signed-zeros -cl-denorms-are-zero -cl-single-precision-constant");
    std::vector<std::string> found = splitWords(options);
    std::erase_if(found, [&](const std::string& option) { return std::ranges::count(relaxed, option) == 0; });
    return found;
}

bool isDenormal(ScalarKind kind, double value) {
    const double smallestNormal = kind == ScalarKind::Half ? 0x1p-14 : kind == ScalarKind::Float ? 0x1p-126 : 0x1p-1022;
    return isFloating(kind) && value != 0 && std::abs(value) < smallestNormal;
}

/// Whether the device gave zero for a denormal, or an input at the same index is one.
bool isFlushed(const Setup& setup, const HostData& data, ScalarKind kind, const Mismatch& mismatch) {
    if (mismatch.got.real() == 0 && isDenormal(kind, mismatch.want.real()))
        return true;
    return std::ranges::any_of(setup.checks.floatInputs, [&](std::size_t input) {
        const ArrayView values = data.initial(input);
        return mismatch.index < values.scalars() && isDenormal(values.type.scalar, values.at(mismatch.index).real());
    });
}

/// Whether a long sum in another order, a fused multiply-add or a relaxed function could make every one of these
/// differences. Near zero, a difference is measured against the larger values around it, whose cancellation it may be.
bool areOfRoundingsSize(const Judged& judged) {
    const Result& result = judged.result;
    const ScalarKind kind = result.type.scalar;
    const double share = kind == ScalarKind::Half ? 2e-2 : kind == ScalarKind::Float ? 2e-3 : 1e-9;
    const double typical = judged.comparison.typicalMagnitude();
    double largest = typical;
    for (const Mismatch& mismatch : result.mismatchSample) {
        const double want = std::abs(mismatch.want.real()),
                     error = std::abs(mismatch.got.real() - mismatch.want.real());
        // For a rejected value, cancellation has been ruled out.
        const double scale = judged.comparison.isRejected(mismatch.index) ? std::max(want, std::min(typical, 0.01))
                                                                          : std::max(want, typical / 10);
        if (!std::isfinite(error) || error > share * scale)
            return false;
        largest = std::max(largest, want);
    }
    // The sample holds only the first mismatches.
    return result.largestErrors->rel <= share || result.largestErrors->abs <= share * largest;
}

/// Empty unless rounding of some kind may be the cause of the mismatches.
std::string roundingCauseOf(const Setup& setup, const HostData& data, const Check& check, const Judged& judged) {
    const Result& result = judged.result;
    const ScalarKind kind = result.type.scalar;
    const auto allSampled = [&](const auto& holds) { return std::ranges::all_of(result.mismatchSample, holds); };
    if (!isFloating(kind)) {
        const ImageShape* image = setup.plan.buffers[check.buffer].image();
        const bool isNormalized = image && image->format.channelType <= ChannelType::UNorm16;
        if (!isNormalized || result.largestErrors->abs > 1)
            return {};
        return formatted("{} is at most 1 off, and devices may round a normalized channel either way: set its absolute "
                         "tolerance to 1",
                         result.name);
    }
    if (allSampled([&](const Mismatch& mismatch) { return isFlushed(setup, data, kind, mismatch); }))
        return formatted("the wrong values of {} are denormal or come from denormal inputs, which a device may flush "
                         "to zero: scale the values up, or set an absolute tolerance",
                         result.name);
    if (!areOfRoundingsSize(judged))
        return {};
    return formatted(
        "the differences in {} are small enough to come from rounding, such as a sum in another order or a fused "
        "multiply-add. To tell, {}put #pragma OPENCL FP_CONTRACT OFF in the kernel, or set a tolerance",
        result.name,
        check.source == Check::Source::Reference ? "have the reference accumulate in double, "
                                                 : "compute the expectation in double, ");
}

const Tolerance& writtenToleranceOf(const Check& check, const Plan& plan) {
    return (check.snapshotStep ? plan.steps[*check.snapshotStep].expect : plan.buffers[check.buffer].expect).tolerance;
}

} // namespace

std::vector<Diagnostic> notesOnResults(const Setup& setup, const HostData& data, const Judgement& judgement,
                                       const std::string& options) {
    std::vector<Diagnostic> notes = data.warnings();
    bool floatsDiffer = false;
    for (std::size_t i = 0; i < judgement.checks.size(); ++i) {
        const Check& check = setup.checks.checks[i];
        const Judged& judged = judgement.checks[i];
        const Result& result = judged.result;
        if (result.unwritten > 0)
            notes.push_back(unwrittenOutput(result, check.pointer));
        warnOfWeakCheck(check, judged, notes);
        if (result.mismatches == result.unwritten)
            continue;
        floatsDiffer = floatsDiffer || isFloating(result.type.scalar);
        if (const Tolerance& written = writtenToleranceOf(check, setup.plan);
            !isFloating(result.type.scalar) && (written.rel || written.ulp))
            notes.push_back({Severity::Note, Code::InvalidExperiment,
                             formatted("{} holds integers, for which only an absolute tolerance counts", result.name),
                             check.pointer + "/tolerance"});
        if (const std::string cause = roundingCauseOf(setup, data, check, judged); !cause.empty())
            notes.push_back({Severity::Note, Code::Rounding, cause, check.pointer + "/tolerance"});
    }
    if (const std::vector<std::string> relaxed = relaxedMathOptionsIn(options); floatsDiffer && !relaxed.empty())
        notes.push_back(
            {Severity::Note, Code::CompilerMessage,
             formatted("the kernel was built with {}, which lets the compiler give other floats: try without",
                       joined(relaxed, " and ")),
             "/options"});
    warnOfReference(setup.plan, data.referenceOutputs(), judgement, notes);
    return notes;
}

} // namespace clwb
