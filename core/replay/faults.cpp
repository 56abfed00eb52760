#include "core/replay/faults.h"

#include "core/base/format.h"

namespace clwb::replaying {
namespace {

using device_layout::FindingClass;

std::string faultText(const Site& site, FindingClass findingClass, const std::string& object) {
    constexpr const char* notTheDevices =
        " From here on, the values need not be those of a run without checks, and further faults are not marked.";
    const std::string what = site.text.empty() ? "This statement" : site.text;
    const std::string memory = !object.empty() ? object : !site.name.empty() ? site.name : "memory";
    switch (findingClass) {
    case FindingClass::Memory:
        if (site.kind == SiteKind::Index)
            return formatted("{} has an index outside the {} elements of {}, and the recording used 0 instead.{}", what,
                             site.length, memory, notTheDevices);
        if (site.kind == SiteKind::Pixel)
            return formatted("{} lies outside the image {}.{}", what, memory, notTheDevices);
        return formatted("{} is an invalid {} {}: out of bounds, misaligned, or against the buffer's flags. The "
                         "recording sent it to scratch memory.{}",
                         what, site.writes ? "write to" : "read of", memory, notTheDevices);
    case FindingClass::Arithmetic:
        if (site.kind == SiteKind::Division)
            return formatted(
                "{} divides an integer by zero, for which each device has its own result. The recording divided by 1.",
                what);
        if (site.kind == SiteKind::Conversion)
            return formatted("{} converts a value to {}, which cannot hold it.", what, site.name);
        return formatted("{} has an operand that does not fit 24 bits.", what);
    case FindingClass::Overflow:
        return formatted("{} overflows a signed integer, which is undefined.", what);
    case FindingClass::Uninitialized:
        return formatted("This reads {} before anything has set it.",
                         site.kind == SiteKind::Variable ? site.name : memory);
    case FindingClass::Split:
        return formatted("The work-group goes different ways here, so only some of its items would reach a barrier. "
                         "The recording sent them all one way.{}",
                         notTheDevices);
    case FindingClass::LostPointer:
        break;
    }
    return formatted("What {} points into is not known, so accesses through it are neither checked nor named.", what);
}

} // namespace

std::vector<Fault> faultsOf(const ItemIndex& index) {
    const InstrumentedKernel& kernel = index.kernel();
    const recording_layout::SliceHeader& header = index.item().header;
    std::vector<Fault> faults;
    for (std::size_t i = 0; i < device_layout::findingClasses; ++i) {
        const std::size_t site = header.findingCodes[i] % device_layout::mostSites;
        const std::size_t object = header.findingCodes[i] / device_layout::mostSites;
        const std::optional<Index> step = index.stepNumbered(header.findingSteps[i]);
        if (site == 0 || site >= kernel.sites.size() || !step)
            continue;
        const bool isNamed = object > nullObject && object < kernel.objects.size();
        std::string text = faultText(kernel.sites[site], static_cast<FindingClass>(i),
                                     isNamed                ? kernel.objects[object].name
                                     : object == nullObject ? "a null pointer"
                                                            : "");
        faults.push_back({*step, &kernel.sites[site], std::move(text)});
    }
    return faults;
}

} // namespace clwb::replaying
