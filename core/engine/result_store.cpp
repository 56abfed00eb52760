#include "core/engine/result_store.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/host/markers.h"
#include "core/host/thinning.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clwb {
namespace {

constexpr std::size_t mostInputsShown = 6;

ArrayView deviceValuesOf(const Check& check, const Plan& plan, const Readings& readings) {
    if (check.snapshotStep)
        return readings.snapshots[*check.snapshotStep].values();
    const PlannedBuffer& holder = plan.buffers[check.holder];
    return partOf(readings.buffers[holder.root].values(), holder);
}

/// What the expectation reads, or else the filled buffers that the launches writing this one get.
std::vector<std::size_t> inputsOf(const Setup& setup, const Check& check) {
    const Plan& plan = setup.plan;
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

std::uint64_t countChanges(const ArrayView& before, const ArrayView& now) {
    const std::size_t size = sizeOf(now.type.scalar);
    std::vector<std::byte> packed(now.scalars() * size);
    now.gather(0, now.scalars(), packed.data());
    return findChanges(before, {before.type, before.count, packed.data()}).elements;
}

void warnOfReference(const Plan& plan, const Reference::Outputs& outputs, const std::vector<Result>& results,
                     Report& report) {
    const auto say = [&](Severity severity, Code code, std::string message) {
        report.diagnostics.push_back({severity, code, std::move(message), "/reference"});
    };
    for (const auto& [buffer, output] : outputs.buffers) {
        const std::string& name = plan.buffers[buffer].name;
        const auto result = std::ranges::find(results, name, &Result::name);
        if (output.dependsOnPoison)
            say(Severity::Warning, Code::UnfilledInput,
                formatted("what the reference leaves in {} depends on a buffer that has no fill. It sees the initial "
                          "fills, not what a kernel wrote: give that buffer a fill, or compute it first",
                          name));
        else if (result != results.end() && result->compared == 0 && outputs.changedAnything)
            say(Severity::Note, Code::UnwrittenOutput,
                formatted("the reference wrote nothing to {}, so it was not compared", name));
    }
    // Values that it left as they were agree with a kernel that does nothing either.
    if (!outputs.buffers.empty() && !outputs.changedAnything &&
        std::ranges::count(report.diagnostics, Code::UnfilledInput, &Diagnostic::code) == 0)
        say(Severity::Warning, Code::UnfilledInput,
            "the reference wrote nothing to any buffer, so it checks nothing: have it compute the results");
}

/// Tells whether an expected value that equals the poison is a gap in the expectation: see Check::Gaps.
std::function<bool(std::uint64_t)> gapsIn(const Check& check, const HostData& data, const ArrayView& got) {
    const ScalarKind kind = got.type.scalar;
    switch (check.gaps) {
    case Check::Gaps::LeftByReference:
        return data.referenceOutputs().buffers.at(check.buffer).leftAlone;
    case Check::Gaps::LeftByEarlierRun:
        // Where a short poison is expected, the buffer began with the poison's inverse.
        return [got, poison = hasShortPoison(kind) ? ~poisonBits(kind) : poisonBits(kind)](std::uint64_t i) {
            return std::memcmp(got.scalarAt(i), &poison, sizeOf(got.type.scalar)) == 0;
        };
    case Check::Gaps::None:
        break;
    }
    return {};
}

bool isUntouched(const Check& check, const HostData& data, const ArrayView& got) {
    const ArrayView initial = data.initial(check.holder);
    if (check.startsAsPoison)
        return false;
    if (initial.fieldStride == 0)
        return std::memcmp(initial.data, got.data, initial.sizeBytes()) == 0;
    for (std::uint64_t i = 0; i < initial.scalars(); ++i)
        if (std::memcmp(initial.scalarAt(i), got.scalarAt(i), sizeOf(initial.type.scalar)) != 0)
            return false;
    return true;
}

} // namespace

ResultStore::ResultStore(const Setup& setup, const HostData& data, const Readings& readings,
                         const std::map<std::string, HostArray>& earlier, Report& report, const ProgressSink& progress)
    : m_arrays(readings.buffers) {
    const Plan& plan = setup.plan;
    m_arrays.insert(m_arrays.end(), readings.snapshots.begin(), readings.snapshots.end());
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        m_arrays.push_back(data.initialArray(i));

    std::vector<Result> results; // a report must not list values that were lost with a failure here
    for (std::size_t index = 0; index < setup.checks.checks.size(); ++index) {
        const Check& check = setup.checks.checks[index];
        const ArrayView got = deviceValuesOf(check, plan, readings);
        const PlannedValues& values = check.expected;
        const FractionDone fraction =
            beginStage(progress, values ? "computing " + values.what : "summing " + check.name);
        const std::vector<std::uint64_t>& shape = plan.buffers[check.buffer].shape;
        const Comparison::Rules rules{check.tolerance, check.startsAsPoison, check.expectsFromPoison,
                                      gapsIn(check, data, got), shape.empty() ? 0 : shape[1]};
        Entry entry{check.name, Comparison(got, check.undefined ? ValueSource() : data.expected(index), rules)};
        Result& result = results.emplace_back(entry.comparison.summarize(fraction));
        result.name = check.name;
        result.undefined = check.undefined;
        result.shape = shape;
        if (const PlannedBuffer& buffer = plan.buffers[check.buffer];
            buffer.origin == PlannedBuffer::Origin::SubBuffer && buffer.name == check.name)
            result.parent = plan.buffers[buffer.root].name;
        result.untouched = isUntouched(check, data, got);
        if (check.source == Check::Source::Reference && result.referenceNs)
            result.referenceNs = data.referenceOutputs().durationNs;
        if (const auto old = earlier.find(check.name); old != earlier.end() &&
                                                       old->second.values().type.scalar == result.type.scalar &&
                                                       old->second.values().count == result.scalars()) {
            entry.earlier = old->second;
            result.changed = countChanges(entry.earlier.values(), got);
        }
        for (const std::size_t input : inputsOf(setup, check)) {
            result.inputs.push_back({plan.buffers[input].name, plan.buffers[input].type});
            entry.inputs.push_back(data.initial(input));
        }
        m_entries.push_back(std::move(entry));
        if (result.compared > 1 && result.mismatches == 0 && result.head.size() > 1 &&
            std::ranges::all_of(result.head, [](const Number& value) { return std::isnan(value.real()); }) &&
            result.poisonedHead == 0)
            report.diagnostics.push_back({Severity::Warning, Code::InvalidExperiment,
                                          formatted("{} starts with nothing but NaN, on the device and the host alike, "
                                                    "which checks little: look at the inputs",
                                                    result.name),
                                          check.pointer});
        if (result.unwritten > 0)
            report.diagnostics.push_back(unwrittenOutput(result, check.pointer));
        if (rules.expectsFromPoison)
            report.diagnostics.push_back(
                {Severity::Warning, Code::UnfilledInput,
                 formatted("{} reads a buffer that has no fill. Expectations see the initial "
                           "fills, not what a kernel wrote: give it a fill, or write out its formula",
                           values.what),
                 values.pointer});
    }
    warnOfReference(plan, data.referenceOutputs(), results, report);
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

std::map<std::string, HostArray> ResultStore::keepsakes() const {
    std::uint64_t room = std::uint64_t{32} << 20;
    std::map<std::string, HostArray> kept;
    for (const Entry& entry : m_entries) {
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
