#include "core/report/report.h"

#include <algorithm>

namespace clwb {

std::string KernelParameter::declaration() const {
    switch (kind) {
    case ParameterKind::Global:
        return (writable ? "global " : "global const ") + typeName + "*";
    case ParameterKind::Constant:
    case ParameterKind::Local:
        return nameOf(kind) + " " + typeName + "*";
    case ParameterKind::Image:
        return (writable ? "write_only " : "read_only ") + typeName;
    case ParameterKind::Value:
    case ParameterKind::Sampler:
        break;
    }
    return typeName;
}

bool KernelParameter::takesMemory() const {
    return kind == ParameterKind::Global || kind == ParameterKind::Constant || kind == ParameterKind::Image;
}

std::optional<std::int64_t> Command::durationNs() const {
    if (laterPasses > 0)
        return busyNs;
    return startNs && endNs ? std::optional(*endNs - *startNs) : wallNs;
}

Report Report::of(const Failure& failure) {
    Report report;
    report.fail(failure);
    return report;
}

void Report::fail(const Failure& failure) {
    status = failure.status;
    diagnostics.insert(diagnostics.begin(), failure.diagnostic);
}

std::size_t Report::count(Severity severity) const {
    return static_cast<std::size_t>(std::ranges::count(diagnostics, severity, &Diagnostic::severity));
}

std::vector<Result> Report::arrays() const {
    std::vector<Result> all = results;
    for (const ResultInput& input : inputs)
        all.push_back({.name = input.name,
                       .type = input.type,
                       .count = input.count,
                       .untouched = true,
                       .shape = input.shape,
                       .slices = input.slices,
                       .channels = input.channels});
    return all;
}

double Report::compilerNs() const {
    return build && !build->cached ? static_cast<double>(build->durationNs) : 0;
}

const KernelSignature* findKernel(const std::vector<KernelSignature>& kernels, std::string_view name) {
    const auto found = std::ranges::find(kernels, name, &KernelSignature::name);
    return found == kernels.end() ? nullptr : &*found;
}

} // namespace clwb
