#include "core/authoring/proposed_sizes.h"

#include "core/base/text.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace clwb {
namespace {

using GroupSize = std::vector<std::uint64_t>;

constexpr std::uint64_t mostItemsInGroup = 1024;

bool isIntegerValue(const KernelParameter& parameter) {
    return parameter.kind == ParameterKind::Value && parameter.type && !isFloating(parameter.type->scalar);
}

bool isBufferParameter(const KernelParameter& parameter) {
    return parameter.kind == ParameterKind::Global || parameter.kind == ParameterKind::Constant;
}

class SizeFinder {
public:
    SizeFinder(const KernelSignature& kernel, const std::vector<RecordType>& records, const KernelUsage& usage)
        : m_kernel(kernel), m_records(records), m_usage(usage) {
        sizes.side = usage.dimensions == 1 && std::ranges::count_if(kernel.parameters, isIntegerValue) <= 1 ? 64 : 16;
        sizes.dimensions = usage.dimensions;
        chooseLocalSize();
        std::uint64_t elementsReached = 0;
        if (usage.reachOf) {
            chooseSide();
            elementsReached = fitBuffers();
        }
        sizes.room = roomFor(elementsReached);
    }

    ProposedSizes sizes;

private:
    LaunchReach reachAt(std::uint64_t side, const GroupSize& local) const {
        TrialLaunch launch;
        std::ranges::copy(local, launch.local.begin());
        for (std::size_t d = 0; d < launch.global.size(); ++d)
            launch.global[d] =
                ((d < m_usage.dimensions ? side : 1) + launch.local[d] - 1) / launch.local[d] * launch.local[d];
        for (const KernelParameter& parameter : m_kernel.parameters)
            if (isIntegerValue(parameter))
                launch.integers[parameter.name] =
                    fixedIntegerFor(parameter.name, parameter.type->scalar).value_or(side);
        return m_usage.reachOf(launch);
    }

    void chooseLocalSize() {
        const std::size_t dimensions = m_usage.dimensions;
        if (const GroupSize& required = m_kernel.requiredLocalSize; !required.empty()) {
            sizes.local = required;
            while (sizes.local.size() > dimensions && sizes.local.back() == 1)
                sizes.local.pop_back();
            sizes.kernelFixesLocal = true;
        } else if (m_usage.usesGroups) {
            sizes.local.assign(dimensions, dimensions == 1 ? 16 : dimensions == 2 ? 8 : 4);
            if (m_usage.reachOf)
                fitLocalArrays();
        }
    }

    /// A kernel's local arrays are usually made for one size of group, which is the largest that stays within them.
    void fitLocalArrays() {
        const GroupSize single(sizes.local.size(), 1);
        const std::size_t unavoidable = reachAt(sizes.side, single).localOverruns;
        const auto fits = [&](const GroupSize& local) {
            return reachAt(sizes.side, local).localOverruns <= unavoidable;
        };
        for (std::size_t d = 0; d < single.size(); ++d) {
            const auto fitsWith = [&](std::uint64_t size) {
                GroupSize local = single;
                local[d] = size;
                return fits(local);
            };
            std::uint64_t fitting = 1, tooLarge = mostItemsInGroup + 1;
            if (fitsWith(tooLarge))
                continue;
            while (tooLarge - fitting > 1) {
                const std::uint64_t middle = std::midpoint(fitting, tooLarge);
                (fitsWith(middle) ? fitting : tooLarge) = middle;
            }
            // A row is often one longer than the group, to spread it over the memory's banks.
            sizes.local[d] = fitting > 8 && std::has_single_bit(fitting - 1) ? fitting - 1 : fitting;
            sizes.kernelFixesLocal = true;
        }
        const auto items = [&] {
            return std::accumulate(sizes.local.begin(), sizes.local.end(), std::uint64_t{1}, std::multiplies());
        };
        while (items() > 1 && (items() > mostItemsInGroup || !fits(sizes.local))) {
            std::uint64_t& largest = *std::ranges::max_element(sizes.local);
            largest = std::bit_floor(largest - 1);
        }
    }

    /// The side holds whole groups. A kernel that is cheap and needs no more than N elements gets a longer launch.
    void chooseSide() {
        std::uint64_t step = 1;
        for (std::size_t d = 0; d < std::min(m_usage.dimensions, sizes.local.size()); ++d)
            step = std::lcm(step, sizes.local[d]);
        const auto inWholeGroups = [&](std::uint64_t side) { return (side + step - 1) / step * step; };
        if (step <= (m_usage.dimensions == 1 ? mostItemsInGroup : m_usage.dimensions == 2 ? 64 : 16))
            sizes.side = inWholeGroups(sizes.side);
        if (m_usage.dimensions > 1)
            return;
        const std::uint64_t longSide = inWholeGroups(1024);
        const LaunchReach reach = reachAt(longSide, sizes.local);
        const auto staysInLine = [&](const KernelParameter& parameter) {
            return isBufferParameter(parameter) ? elementsOf(parameter, reach).value_or(longSide + 1) <= longSide
                                                : parameter.kind == ParameterKind::Value;
        };
        if (reach.loopDepth <= 1 && !reach.hasUnknownIndex && std::ranges::all_of(m_kernel.parameters, staysInLine))
            sizes.side = longSide;
    }

    std::optional<std::uint64_t> elementsOf(const KernelParameter& parameter, const LaunchReach& reach) const {
        const auto memory = reach.parameters.find(parameter.name);
        if (memory == reach.parameters.end() || !memory->second.bytes)
            return std::nullopt;
        const std::uint64_t each = bytesOfElement(parameter, m_records);
        return (*memory->second.bytes + each - 1) / each;
    }

    /// A rule must also hold for a much larger side, since the user will raise N. Returns the most elements that the
    /// kernel is known to reach in any buffer without a rule.
    std::uint64_t fitBuffers() {
        const std::uint64_t side = sizes.side, largeSide = 256 * side;
        const LaunchReach reach = reachAt(side, sizes.local), largeReach = reachAt(largeSide, sizes.local);
        sizes.indicesAreKnown = !reach.hasUnknownIndex;
        std::uint64_t most = 0;
        for (const KernelParameter& parameter : m_kernel.parameters) {
            const auto memory = reach.parameters.find(parameter.name);
            if (memory == reach.parameters.end())
                continue;
            BufferFit& fit = sizes.buffers[parameter.name];
            const auto few = elementsOf(parameter, reach), many = elementsOf(parameter, largeReach);
            if (few && many)
                fit = fitOf(*few, side, *many, largeSide);
            fit.isOnlyWritten = memory->second.isWritten && !memory->second.isRead;
            fit.isCounter = memory->second.isChangedAtomically;
            if (fit.kind == BufferFit::Kind::Roomy && isBufferParameter(parameter))
                most = std::max(most, few.value_or(0));
        }
        return most;
    }

    BufferFit fitOf(std::uint64_t few, std::uint64_t side, std::uint64_t many, std::uint64_t largeSide) const {
        using enum BufferFit::Kind;
        constexpr std::uint64_t mostFixed = 1 << 16, mostExtraRows = 16;
        if (few == many && few > 0 && few <= mostFixed)
            return {Fixed, few};
        if (few <= side && many <= largeSide)
            return {Line};
        const auto extraRows = [](std::uint64_t elements, std::uint64_t n) {
            return std::max(n, (elements + n - 1) / n) - n;
        };
        const std::uint64_t extra = std::max(extraRows(few, side), extraRows(many, largeSide));
        if (extra <= mostExtraRows && many > largeSide * largeSide / 2)
            return {Plane, extra};
        const std::uint64_t largeCube = largeSide * largeSide * largeSide;
        const bool fillsCube = few <= side * side * side && many <= largeCube && many > largeCube / 2;
        return {m_usage.dimensions == 3 && fillsCube ? Cube : Roomy};
    }

    /// A small launch does not keep a kernel whose sizes are fixed in its text to small indices.
    std::uint64_t roomFor(std::uint64_t elementsReached) const {
        constexpr std::uint64_t least = 1 << 16, mostBytesInAll = 256 << 20, mostBytesEach = 128 << 20;
        std::uint64_t bytesInAll = 1, widest = 1;
        for (const KernelParameter& parameter : m_kernel.parameters) {
            if (parameter.takesMemory()) {
                bytesInAll += bytesOfElement(parameter, m_records);
                widest = std::max(widest, bytesOfElement(parameter, m_records));
            }
        }
        const std::uint64_t guessed = 2 * std::max({m_usage.fixedSide * m_usage.fixedSide,
                                                    m_usage.fixedPlane * sizes.side, sizes.side * sizes.side});
        const std::uint64_t wanted = std::max(elementsReached, sizes.indicesAreKnown ? 0 : guessed);
        return std::max(least, std::min({std::bit_ceil(wanted), std::bit_floor(mostBytesInAll / bytesInAll),
                                         std::bit_floor(mostBytesEach / widest)}));
    }

    const KernelSignature& m_kernel;
    const std::vector<RecordType>& m_records;
    const KernelUsage& m_usage;
};

} // namespace

ProposedSizes proposeSizes(const KernelSignature& kernel, const std::vector<RecordType>& records,
                           const KernelUsage& usage) {
    return SizeFinder(kernel, records, usage).sizes;
}

std::optional<std::uint64_t> fixedIntegerFor(const std::string& name, ScalarKind kind) {
    const auto mentionsAny = [lower = lowered(name)](std::string_view parts) {
        return std::ranges::any_of(splitWords(parts),
                                   [&](const std::string& part) { return lower.find(part) != lower.npos; });
    };
    if (mentionsAny("off start begin first shift"))
        return 0;
    if (sizeOf(kind) == 1 || mentionsAny("inc iter step pass stage round"))
        return 1;
    return std::nullopt;
}

std::uint64_t bytesOfElement(const KernelParameter& parameter, const std::vector<RecordType>& records) {
    const RecordType* record = findRecord(records, parameter.typeName);
    return parameter.type ? parameter.type->sizeBytes()
           : record       ? std::max<std::uint64_t>(1, record->sizeBytes)
                          : sizeOf(ScalarKind::UInt);
}

} // namespace clwb
