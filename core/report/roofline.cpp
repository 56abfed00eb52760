#include "core/report/roofline.h"

#include "core/base/format.h"
#include "core/base/wording.h"

namespace clwb {

std::string flopsText(double flopsPerNs) {
    return flopsPerNs < 1000 ? formatted("{:.4g} GFLOP/s", flopsPerNs) : formatted("{:.4g} TFLOP/s", flopsPerNs / 1000);
}

std::vector<std::string> ratesOf(const KernelTiming& kernel) {
    std::vector<std::string> rates;
    const auto time = static_cast<double>(kernel.medianNs.value_or(0));
    if (time > 0 && kernel.bytes > 0)
        rates.push_back(rateText(static_cast<double>(kernel.bytes), time) + (kernel.bytesAreEstimated ? " (estimated)"
                                                                             : kernel.bytesAreCounted ? " (counted)"
                                                                                                      : ""));
    if (time > 0 && kernel.flops)
        rates.push_back(flopsText(*kernel.flops / time) + (kernel.flopsAreCounted ? " (counted)" : ""));
    return rates;
}

std::string shareText(const Report& report, const KernelTiming& kernel) {
    const auto time = static_cast<double>(kernel.medianNs.value_or(0));
    if (!report.ceilings || time <= 0 || report.queues.at(kernel.queue).device != 0)
        return {};
    const Ceilings& ceilings = *report.ceilings;
    const double ofMemory = static_cast<double>(kernel.bytes) / time / ceilings.bytesPerNs;
    const double ofArithmetic = kernel.flops.value_or(0) / time / ceilings.flopsPerNs;
    const auto overhead = static_cast<double>(kernel.clock == Clock::Wall ? ceilings.launchNs : ceilings.emptyKernelNs);
    const auto percent = [](double share) { return formatted("{:.{}f}%", 100 * share, share < 0.095 ? 1 : 0); };
    if (overhead / time > std::max({0.5, ofMemory, ofArithmetic}))
        return formatted("mostly launch overhead: an empty kernel takes {}", durationText(overhead));
    if (ofArithmetic > ofMemory)
        return percent(ofArithmetic) + " of the arithmetic ceiling";
    if (kernel.bytes == 0)
        return {};
    return (kernel.bytesAreEstimated ? "an estimated " : "") + percent(ofMemory) + " of the memory ceiling" +
           (ofMemory > 1.05 ? ", so the data may be in a cache" : "");
}

std::string ceilingsText(const Ceilings& ceilings) {
    return formatted("Memory {} · arithmetic {} in float · launch {}", rateText(ceilings.bytesPerNs, 1),
                     flopsText(ceilings.flopsPerNs), durationText(static_cast<double>(ceilings.launchNs)));
}

} // namespace clwb
