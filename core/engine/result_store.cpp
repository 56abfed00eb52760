#include "core/engine/result_store.h"

#include "core/base/text.h"
#include "core/host/markers.h"
#include "core/host/thinning.h"
#include "core/report/value_names.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

namespace clwb {
namespace {

constexpr std::size_t mostInputsShown = 6;

/// What the expectation reads, or else the filled buffers that the launches writing this one get.
std::vector<std::size_t> inputsOf(const Setup& setup, const Check& check) {
    const Plan& plan = setup.plan;
    if (check.isSeries(plan)) // their rows would line up with the first snapshot alone
        return {};
    std::vector<std::size_t> inputs = check.expected.inputs;
    if (inputs.empty()) {
        for (const ScheduledStep& step : setup.schedule.steps) {
            if (std::ranges::none_of(step.arguments,
                                     [&](const BoundArgument& a) { return a.writes && a.buffer == check.buffer; }))
                continue;
            for (const BoundArgument& argument : step.arguments)
                if (argument.buffer && std::ranges::count(inputs, *argument.buffer) == 0)
                    inputs.push_back(*argument.buffer);
        }
    }
    std::erase_if(inputs,
                  [&](std::size_t input) { return !plan.isFilled(input) || plan.buffers[input].type.isRecord; });
    if (check.source == Check::Source::Reference) // rows of another length would not line up with the result's
        std::erase_if(inputs, [&](std::size_t input) {
            return plan.buffers[input].scalars() != plan.buffers[check.buffer].scalars();
        });
    inputs.resize(std::min(inputs.size(), mostInputsShown));
    return inputs;
}

ResultInput describeInput(const PlannedBuffer& buffer) {
    ResultInput input{buffer.name, buffer.type, buffer.count, buffer.shape};
    if (const ImageShape* image = buffer.image()) {
        input.slices = image->height > 0 && image->slices() > 1 ? image->slices() : 0;
        input.channels = lowered(nameOf(image->format.order)).substr(0, buffer.type.lanes);
    }
    return input;
}

/// The rows and columns of a result for each work-group of the last launch that writes it, if the launch's x runs along
/// the rows. Empty unless that launch has two dimensions or more, and a local size.
std::vector<std::uint64_t> groupShapeOf(const Setup& setup, const Check& check, const Nesting& nesting) {
    for (std::size_t index = setup.plan.steps.size(); nesting.hasShape && index-- > 0;) {
        const PlannedStep& step = setup.plan.steps[index];
        if (std::ranges::none_of(setup.schedule.steps[index].arguments, [&](const BoundArgument& argument) {
                return argument.writes && argument.buffer == setup.plan.buffers[check.holder].root;
            }))
            continue;
        if (step.local.size() < 2)
            return {};
        // A launch that is smaller than the result gives each work-item several elements.
        const auto side = [&](std::size_t axis, std::uint64_t elements) {
            return step.local[axis] * ((elements + step.global[axis] - 1) / step.global[axis]);
        };
        return {side(1, nesting.rows), side(0, nesting.columns)};
    }
    return {};
}

std::uint64_t countChanges(const ArrayView& before, const ArrayView& now) {
    const std::size_t size = sizeOf(now.type.scalar);
    std::vector<std::byte> packed(now.scalars() * size);
    now.gather(0, now.scalars(), packed.data());
    return findChanges(before, {before.type, before.count, packed.data()}).elements;
}

} // namespace

ResultStore::ResultStore(const Setup& setup, const HostData& data, const Judgement& judgement,
                         const std::map<std::string, HostArray>& earlier, Report& report)
    : m_arrays(judgement.readings.buffers) {
    const Plan& plan = setup.plan;
    std::ranges::copy(judgement.readings.snapshots, std::back_inserter(m_arrays));
    std::ranges::copy(data.initialArrays(), std::back_inserter(m_arrays));
    std::vector<Result> results; // a report must not list values that were lost with a failure here
    for (const Check& check : setup.checks.checks) {
        const Judged& judged = judgement.checks[results.size()];
        Entry& entry = m_entries.emplace_back(Entry{check.name, judged.comparison});
        Result& result = results.emplace_back(judged.result);
        const ResultInput layout = describeInput(plan.buffers[check.buffer]);
        result.slices = layout.slices;
        result.channels = layout.channels;
        result.groupShape = groupShapeOf(setup, check, Nesting(result));
        if (check.source == Check::Source::Reference && result.referenceNs)
            result.referenceNs = data.referenceOutputs().durationNs;
        if (const auto old = earlier.find(check.name); old != earlier.end() &&
                                                       old->second.values().type.scalar == result.type.scalar &&
                                                       old->second.values().count == result.scalars()) {
            entry.earlier = old->second;
            result.changed = countChanges(entry.earlier.values(), judged.comparison.values());
        }
        for (const std::size_t input : inputsOf(setup, check)) {
            result.inputs.push_back(describeInput(plan.buffers[input]));
            entry.inputs.push_back(data.initial(input));
        }
    }
    m_results = results.size();
    report.inputs.clear();
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
        const PlannedBuffer& buffer = plan.buffers[index];
        const bool isWhole =
            buffer.origin == PlannedBuffer::Origin::Declared || buffer.origin == PlannedBuffer::Origin::Field;
        if (!isWhole || buffer.type.isRecord || !plan.isFilled(index))
            continue;
        m_entries.push_back({buffer.name, Comparison(data.initial(index), {}, {})});
        report.inputs.push_back(describeInput(buffer));
    }
    report.results = std::move(results);
}

Page ResultStore::page(std::size_t result, std::uint64_t first, std::uint64_t count) const {
    const Entry& entry = m_entries.at(result);
    Page page = entry.comparison.page(first, count);
    for (std::size_t k = 0; k < page.rows.size(); ++k)
        for (const ArrayView& input : entry.inputs)
            page.rows[k].inputs.push_back(first + k < input.scalars() ? std::optional(input.at(first + k))
                                                                      : std::nullopt);
    const ArrayView &now = entry.comparison.values(), before = entry.earlier.values();
    for (std::size_t k = 0; entry.earlier && k < page.rows.size(); ++k)
        if (std::memcmp(before.scalarAt(first + k), now.scalarAt(first + k), sizeOf(now.type.scalar)) != 0)
            page.rows[k].before = before.at(first + k);
    return page;
}

std::optional<std::uint64_t> ResultStore::findMismatch(std::size_t result, std::uint64_t from, bool forward) const {
    return m_entries.at(result).comparison.findMismatch(from, forward);
}

Overview ResultStore::overview(const OverviewRequest& request) const {
    return overviewOf(m_entries.at(request.result).comparison, request);
}

std::string ResultStore::bytes(std::size_t result, std::uint64_t first, std::uint64_t count) const {
    const ArrayView& values = m_entries.at(result).comparison.values();
    count = std::min(count, values.scalars() - std::min(first, values.scalars()));
    std::string packed(count * sizeOf(values.type.scalar), '\0');
    values.gather(first, count, reinterpret_cast<std::byte*>(packed.data()));
    return packed;
}

std::map<std::string, HostArray> ResultStore::copiesToKeep() const {
    std::uint64_t room = std::uint64_t{32} << 20;
    std::map<std::string, HostArray> kept;
    for (const Entry& entry : std::span(m_entries).first(m_results)) {
        const ArrayView& values = entry.comparison.values();
        if (values.sizeBytes() > room)
            continue;
        room -= values.sizeBytes();
        kept[entry.name] = HostArray({values.type.scalar}, values.scalars());
        values.gather(0, values.scalars(), kept[entry.name].values().data);
    }
    return kept;
}

} // namespace clwb
