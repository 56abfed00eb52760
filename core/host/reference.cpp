#include "core/host/reference.h"

#include "core/base/variants.h"
#include "core/model/reference_language.h"
#include "core/plan/check_plan.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clwb {
namespace {

std::uint64_t bitsAt(const ArrayView& view, std::uint64_t index) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, view.scalarAt(index), sizeOf(view.type.scalar));
    return bits;
}

bool holdsNan(const ArrayView& view) {
    for (std::uint64_t i = 0; i < view.scalars(); ++i)
        if (std::isnan(view.at(i).real()))
            return true;
    return false;
}

bool haveSameBits(const ArrayView& view, const ArrayView& other) {
    for (std::uint64_t i = 0; i < view.scalars(); ++i)
        if (bitsAt(view, i) != bitsAt(other, i))
            return false;
    return true;
}

/// `other` is from a run that began with the poison's inverse. Each value must be the same in both, or untouched in
/// both.
bool dependsOnPoison(const ArrayView& view, const ArrayView& other) {
    const std::uint64_t poison = poisonBits(view.type.scalar);
    const std::uint64_t inverse = ~poison & (UINT64_MAX >> (64 - 8 * sizeOf(view.type.scalar)));
    for (std::uint64_t i = 0; i < view.scalars(); ++i)
        if (const std::uint64_t first = bitsAt(view, i), second = bitsAt(other, i);
            first != second && (first != poison || second != inverse))
            return true;
    return false;
}

} // namespace

Reference::Reference(const Sources& sources, const Plan& plan, PythonProcess& python)
    : m_function(languageOfReference(sources.reference->name) == ReferenceLanguage::Python
                     ? Function(PythonReference(*sources.reference, python))
                     : Function(CReference(sources, plan))) {}

const ReferenceText& Reference::text() const {
    static const ReferenceText unknown;
    return isPython() ? unknown : std::get<CReference>(m_function).text();
}

std::string Reference::key(const Plan& plan, const Schedule& schedule, const std::vector<std::string>& fillKeys,
                           const ReferenceText& latest) const {
    return match(
        m_function, [&](const CReference& function) { return function.key(plan, schedule, fillKeys); },
        [&](const PythonReference& function) { return function.key(plan, schedule, fillKeys, latest); });
}

Reference::Outputs Reference::run(const Plan& plan, const Schedule& schedule,
                                  const std::vector<HostArray>& initial) const {
    const auto call = [&](bool invertsPoison) {
        return std::visit([&](const auto& function) { return function.call(plan, schedule, initial, invertsPoison); },
                          m_function);
    };
    const ReferenceCall first = call(false);
    Outputs outputs{.text = first.text, .durationNs = first.durationNs};
    std::optional<ReferenceCall> again; // the poison is told from a result by running on its inverse too
    const std::vector<std::size_t> unfilled = unfilledReferenceArguments(plan, first.text);
    const bool getsIntegerPoison =
        std::ranges::any_of(unfilled, [&](std::size_t part) { return !isFloating(plan.buffers[part].type.scalar); });
    for (const auto& result : first.results) {
        const std::size_t index = result.first;
        const ReferenceCall::Values& values = result.second;
        const PlannedBuffer& buffer = plan.buffers[index];
        Output& output = outputs.buffers[index];
        output.values = [values](std::uint64_t from, std::uint64_t count, std::byte* to) {
            values.view.gather(from, count, to);
        };
        outputs.changedAnything = outputs.changedAnything || (!values.couldKeepInitial && !plan.isFilled(index)) ||
                                  !haveSameBits(values.view, partOf(initial[buffer.root].values(), buffer));
        if (!plan.isFilled(index) && values.couldKeepInitial)
            output.leftAlone = [](std::uint64_t) { return true; };
        // A float that is computed from a float's poison is NaN. Anything else may be anything.
        if (unfilled.empty() || (!getsIntegerPoison && isFloating(buffer.type.scalar) && !holdsNan(values.view)))
            continue;
        if (!again)
            again = call(true);
        if (!again->results.contains(index)) {
            output.dependsOnPoison = true;
            continue;
        }
        const ReferenceCall::Values& other = again->results.at(index);
        output.dependsOnPoison =
            output.leftAlone ? dependsOnPoison(values.view, other.view) : !haveSameBits(values.view, other.view);
        if (output.leftAlone)
            output.leftAlone = [values, other](std::uint64_t i) {
                return bitsAt(values.view, i) != bitsAt(other.view, i);
            };
    }
    return outputs;
}

} // namespace clwb
