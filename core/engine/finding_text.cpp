#include "core/engine/finding_text.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/engine/watched_memory.h"

#include <algorithm>
#include <bit>

namespace clwb {
namespace {

using device_layout::FindingClass;

/// "-2,048"
std::string signedText(std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    return value < 0 ? "-" + grouped(0 - bits) : grouped(bits);
}

/// "work-item 5" or "work-item (5, 2)", by the ids that get_global_id() gives.
std::string workItemText(const SanitizedLaunch& launch, std::uint64_t linearId) {
    std::vector<std::string> ids;
    for (std::size_t d = 0; d < launch.size().global.size(); ++d)
        ids.push_back(std::to_string(launch.idsOf(linearId).at(d)));
    return "work-item " + (ids.size() == 1 ? ids.front() : "(" + joined(ids) + ")");
}

std::string workItemText(const SanitizedLaunch& launch, const TracedAccess& access) {
    return workItemText(launch, launch.globalIdOf(access.group, access.item));
}

/// Names the step, unless it is the only launch.
std::string stepPrefix(const SanitizedLaunch& launch) {
    const std::vector<PlannedStep>& steps = launch.setup.plan.steps;
    const auto launches =
        std::ranges::count_if(steps, [](const PlannedStep& step) { return step.launch() != nullptr; });
    if (launches == 1)
        return {};
    const bool isInLoop = passesOf(launch.setup.plan, launch.step().authored) > 1;
    return formatted("in {}{}, ", isInLoop ? formatted("pass {} of ", launch.at().pass) : "", launch.step().label);
}

Diagnostic diagnosticAt(const SanitizedLaunch& launch, const Site& site, std::uint64_t item, Code code,
                        const std::string& message) {
    const StepPass at = launch.at();
    return {.code = code,
            .message = stepPrefix(launch) + message,
            .file = site.file,
            .line = site.line,
            .detail = site.text,
            .findingPlace = FindingPlace{at.step, at.pass, launch.idsOf(item)}};
}

const char* verbOf(const Site& site) {
    return site.reads && site.writes ? "updates" : site.writes ? "writes" : "reads";
}

/// A buffer or a variable, as a message names and measures it.
struct NamedMemory {
    std::string name;
    std::uint64_t elementBytes = 0; ///< 0 if unknown
    std::optional<std::uint64_t> sizeBytes;
    const PlannedBuffer* buffer = nullptr;
    bool isNull = false;
    bool isConstant = false;

    /// "element 64", or "byte 3" where the elements' size is unknown.
    std::string positionText(std::int64_t offset) const {
        const auto size = static_cast<std::int64_t>(elementBytes);
        if (size == 0)
            return "byte " + signedText(offset);
        return "element " + signedText(offset / size - (offset % size < 0 ? 1 : 0));
    }
    /// "element 64 of the 64 in a"
    std::string placeText(std::int64_t offset) const {
        const std::uint64_t count = sizeBytes.value_or(0) / std::max<std::uint64_t>(1, elementBytes);
        if (!buffer && count == 1 && offset >= 0 && static_cast<std::uint64_t>(offset) < elementBytes)
            return name;
        return positionText(offset) + (sizeBytes ? formatted(" of the {} in ", grouped(count)) : " of ") + name;
    }
};

NamedMemory memoryOf(const SanitizedLaunch& launch, std::uint32_t index) {
    if (index <= nullObject || index >= launch.kernel.objects.size())
        return {.name = "an unknown object", .isNull = index == nullObject};
    const MemoryObject& object = launch.kernel.objects[index];
    NamedMemory memory{
        .name = object.name, .elementBytes = object.elementBytes, .isConstant = object.space == AddressSpace::Constant};
    const BoundArgument* argument = launch.argumentOf(index);
    if (!argument || argument->parameter.kind == ParameterKind::Value) {
        if (object.elementBytes > 0 && object.elements > 0)
            memory.sizeBytes = object.elementBytes * object.elements;
        return memory;
    }
    memory.sizeBytes = launch.checkedBytesOf(*argument);
    memory.isNull = !argument->buffer && argument->parameter.takesMemory();
    for (const RecordType& record : launch.setup.plan.records)
        if (memory.elementBytes == 0 && record.name == argument->parameter.typeName)
            memory.elementBytes = record.sizeBytes;
    if (argument->buffer) {
        memory.buffer = &launch.setup.plan.buffers[*argument->buffer];
        if (memory.buffer->name != object.name)
            memory.name = formatted("{} (passed as {})", memory.buffer->name, object.name);
    }
    return memory;
}

/// The kind of a bad access, and what follows "work-item 5 ".
std::pair<std::string, std::string> badAccessText(const Site& site, const NamedMemory& memory, std::uint32_t object,
                                                  std::int64_t offset) {
    const char* verb = verbOf(site);
    if (memory.isNull && object == nullObject)
        return {"null", formatted("{} through a null pointer: set the pointer, or test it first", verb)};
    if (memory.isNull)
        return {"null", formatted("{} through {}, which is a null pointer: pass a buffer, or test the pointer first",
                                  verb, memory.name)};
    const KernelAccess access = memory.buffer ? memory.buffer->flags.kernel : KernelAccess::Default;
    if ((site.writes && access == KernelAccess::ReadOnly) || (site.reads && access == KernelAccess::WriteOnly))
        return {"flags", formatted("{} {}, which is {}: change the flag or the kernel",
                                   access == KernelAccess::ReadOnly ? "writes" : "reads", memory.placeText(offset),
                                   nameOf(access))};
    if (site.writes && memory.isConstant)
        return {"flags", formatted("writes {}, which is constant: do not write it", memory.placeText(offset))};
    if (offset < 0)
        return {"before", formatted("{} before the start, at {}: check the index", verb, memory.placeText(offset))};
    const auto first = static_cast<std::uint64_t>(offset);
    if (memory.sizeBytes && first + std::max<std::uint64_t>(1, site.bytes) > *memory.sizeBytes)
        return {"past", formatted("{} past the end, at {}: check the index", verb,
                                  memory.placeText(std::max(offset, static_cast<std::int64_t>(*memory.sizeBytes))))};
    if (memory.sizeBytes && site.bytes > 0)
        return {"misaligned",
                formatted("{} {} at byte {} of {}, which is misaligned for that type: align the pointer, or use vload "
                          "and vstore",
                          verb, counted(site.bytes, "byte"), offset, memory.name)};
    return {"unknown",
            formatted("{} at byte {} of {}, where the value passes the end or is misaligned: check the index", verb,
                      offset, memory.name)};
}

/// See SiteKind::Pixel for how `value` holds the coordinates.
std::string pixelText(const SanitizedLaunch& launch, const Site& site, std::int64_t value) {
    std::vector<std::string> sizes, coordinates;
    for (const BoundArgument& argument : launch.arguments())
        if (argument.parameter.name == site.name && argument.buffer)
            if (const ImageShape* image = launch.setup.plan.buffers[*argument.buffer].image())
                for (const std::uint64_t size : image->sizes())
                    sizes.push_back(grouped(size));
    const std::uint64_t bits = site.length == 3 ? 21 : 32;
    for (std::uint64_t i = 0; i < site.length; ++i) {
        const std::int64_t coordinate = value << (64 - bits * (i + 1)) >> (64 - bits), limit = std::int64_t{1} << 20;
        const bool isSaturated = site.length == 3 && (coordinate == -limit || coordinate == limit - 1);
        coordinates.push_back(formatted("{}{}", coordinate, isSaturated ? " or beyond" : ""));
    }
    return formatted("{} pixel ({}), outside the image {}{}: check the coordinates{}", verbOf(site),
                     joined(coordinates), site.name, sizes.empty() ? "" : ", which has " + joined(sizes, " × "),
                     site.writes ? "" : ", or use a sampler that clamps");
}

/// What follows "work-item 5 ", for every kind of site but an Access.
std::string siteFaultText(const SanitizedLaunch& launch, const Site& site, const SiteFinding& finding) {
    const std::int64_t value = finding.lowest.value;
    const std::string overflow = formatted(
        "overflows {}, which is undefined: compute in a wider type, or in an unsigned one if wrapping is meant",
        site.name.empty() ? "a signed integer" : site.name);
    switch (site.kind) {
    case SiteKind::Index:
        return formatted("{} {}, at element {} of the {} in {}: check the index", verbOf(site),
                         value < 0 ? "before the start" : "past the end", signedText(value), grouped(site.length),
                         site.name.empty() ? "an array" : site.name);
    case SiteKind::Pixel:
        return pixelText(launch, site, value);
    case SiteKind::Variable:
        return formatted("reads {0} before anything has set it: give {0} a value where it is declared", site.name);
    case SiteKind::Division:
        return finding.lowest.findingClass == FindingClass::Overflow
                   ? overflow
                   : "divides an integer by zero, for which each device has its own result: test the divisor first";
    case SiteKind::Multiply24:
        return formatted("gives {} {}, which does not fit 24 bits, so devices differ in the result: use * instead",
                         site.name.empty() ? "mul24 or mad24" : site.name,
                         value == 0 ? "an operand" : formatted("the operand {}", value));
    case SiteKind::Conversion:
        return formatted("converts {} to {}, which cannot hold it, so devices differ in the result: clamp it first, or "
                         "use convert_{}_sat",
                         value == 0 ? "a value"
                                    : formatted("{:g}", std::bit_cast<float>(static_cast<std::uint32_t>(value))),
                         site.name, site.name);
    case SiteKind::Overflow:
        return overflow;
    case SiteKind::Split:
        return "and others of its group go different ways here, so only some of them reach a barrier: all must reach "
               "it, or none. Move the barrier out of the condition";
    case SiteKind::Access:
    case SiteKind::LostPointer:
    case SiteKind::Barrier:
    case SiteKind::SubGroupBarrier:
    case SiteKind::Fence:
    case SiteKind::Unchecked:
    case SiteKind::Entry:
    case SiteKind::Statement:
    case SiteKind::Resumption:
    case SiteKind::Branch:
    case SiteKind::Assignment:
    case SiteKind::Result:
    case SiteKind::Operations:
        break;
    }
    return "fails a check here";
}

Code codeOf(FindingClass findingClass) {
    switch (findingClass) {
    case FindingClass::Arithmetic:
    case FindingClass::Overflow:
        return Code::UndefinedArithmetic;
    case FindingClass::Uninitialized:
        return Code::UninitializedRead;
    case FindingClass::Split:
        return Code::BarrierDivergence;
    case FindingClass::Memory:
    case FindingClass::LostPointer:
        break;
    }
    return Code::InvalidAccess;
}

std::string raceAdvice(const Race& race, bool isLocal) {
    if (race.storesSameValue)
        return "Both store the same value, so the result is the same in any order, but OpenCL does not promise that: "
               "let one work-item store it, or use an atomic";
    if (race.lacksFlag)
        return formatted("A barrier lies between them, but it does not order {} memory: add {} to its flags",
                         isLocal ? "local" : "global", isLocal ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE");
    if (race.access.group != race.write.group)
        return "They are in different groups, which no barrier can order: give each work-item its own element, or use "
               "an atomic or a second launch";
    return isLocal ? "Put a barrier between them, or give each work-item its own element"
                   : "Give each work-item its own element, or use an atomic, a barrier or a second launch";
}

} // namespace

WordedFinding wordFinding(const SanitizedLaunch& launch, const SiteFinding& finding) {
    const Site& site = launch.kernel.sites[finding.lowest.site];
    std::string likeness = nameOf(site.kind) + " " + site.name, text;
    if (!finding.isLogged && site.kind != SiteKind::Variable && site.kind != SiteKind::Split) {
        text = "fails a check here, and the log had no room to say more: mend the other findings first";
    } else if (site.kind == SiteKind::Access && finding.lowest.findingClass == FindingClass::Uninitialized) {
        const NamedMemory memory = memoryOf(launch, finding.lowest.object);
        likeness = memory.name;
        text = formatted("reads {} before anything has set it: give {} a value where it is declared",
                         memory.placeText(finding.lowest.value), memory.name);
    } else if (site.kind == SiteKind::Access) {
        const NamedMemory memory = memoryOf(launch, finding.lowest.object);
        std::tie(likeness, text) = badAccessText(site, memory, finding.lowest.object, finding.lowest.value);
        likeness += " " + memory.name;
    } else {
        text = siteFaultText(launch, site, finding);
    }
    Diagnostic diagnostic = diagnosticAt(launch, site, finding.lowest.item, codeOf(finding.lowest.findingClass),
                                         workItemText(launch, finding.lowest.item) + " " + text);
    if (finding.lowest.findingClass == FindingClass::Overflow)
        diagnostic.severity = Severity::Warning;
    return {diagnostic, likeness, finding.items};
}

WordedFinding wordFinding(const SanitizedLaunch& launch, const Race& race) {
    const Site &site = launch.kernel.sites[race.access.site], &other = launch.kernel.sites[race.write.site];
    const NamedMemory memory = memoryOf(launch, race.access.object);
    const bool isLocal = launch.kernel.objects[race.access.object].space == AddressSpace::Local;
    const auto lineText = [](const Site& of, const Site& from) {
        return formatted("line {}{}", of.line, of.file == from.file ? "" : " of " + of.file);
    };
    const std::string message =
        formatted("{} at line {} and {} at {} race on {}: {}. {}", workItemText(launch, race.access), site.line,
                  workItemText(launch, race.write), lineText(other, site),
                  memory.placeText(static_cast<std::int64_t>(race.access.offsetBytes)),
                  site.writes ? "both write it" : "one reads it while the other writes it", raceAdvice(race, isLocal));
    WordedFinding worded{
        diagnosticAt(launch, site, launch.globalIdOf(race.access.group, race.access.item), Code::DataRace, message),
        formatted("{} {}:{}", memory.name, other.file, other.line), race.count};
    if (race.storesSameValue)
        worded.diagnostic.severity = Severity::Warning;
    if (other.line != site.line || other.file != site.file)
        worded.otherSide = {.severity = Severity::Note,
                            .code = Code::DataRace,
                            .message = "the other side of the race with " + lineText(site, other),
                            .file = other.file,
                            .line = other.line,
                            .detail = other.text};
    return worded;
}

WordedFinding wordFinding(const SanitizedLaunch& launch, const UnwrittenRead& read) {
    const Site& site = launch.kernel.sites[read.first.site];
    const NamedMemory memory = memoryOf(launch, read.first.object);
    return {diagnosticAt(launch, site, launch.globalIdOf(read.first.group, read.first.item), Code::UninitializedRead,
                         formatted("{} {} {}, which nothing has written. Local memory starts with any value: write "
                                   "it first, and put a barrier after that",
                                   workItemText(launch, read.first), verbOf(site),
                                   memory.placeText(static_cast<std::int64_t>(read.first.offsetBytes)))),
            "local " + memory.name, read.count};
}

} // namespace clwb
