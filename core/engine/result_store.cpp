#include "core/engine/result_store.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb {
namespace {

constexpr std::size_t mostInputsShown = 6;

/// A buffer's final contents or a snapshot, and what is expected of it.
struct Subject {
    std::string name;
    std::string pointer;
    std::size_t buffer = 0;
    ArrayView got;
    const Expectation& expectation;
    const ValueSource& expected;
    bool undefined = false;
};

std::vector<Subject> subjectsOf(const Setup& setup, const HostData& data, const Readings& readings) {
    const Plan& plan = setup.plan;
    std::vector<Subject> subjects;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        if (const PlannedBuffer& buffer = plan.buffers[i]; setup.isResult(i))
            subjects.push_back({buffer.name, buffer.pointer, i,
                                readings.buffers[buffer.root].values().slice(buffer.firstElement, buffer.count),
                                buffer.expect, data.expectedOfBuffer(i), setup.schedule.undefinedAtEnd[i]});
    for (std::size_t i = 0; i < plan.steps.size(); ++i)
        if (const PlannedStep& step = plan.steps[i]; readings.snapshots[i])
            subjects.push_back({step.spec.as, step.pointer, step.buffer, readings.snapshots[i].values(), step.expect,
                                data.expectedOfStep(i), setup.schedule.steps[i].undefined && step.via != Via::Host});
    return subjects;
}

/// What the expectation reads, or else the filled buffers that the launches writing this one get.
std::vector<std::size_t> inputsOf(const Setup& setup, const Subject& subject) {
    const Plan& plan = setup.plan;
    std::vector<std::size_t> inputs = subject.expectation.values.inputs;
    if (inputs.empty()) {
        for (const ScheduledStep& step : setup.schedule.steps) {
            if (std::ranges::none_of(step.arguments,
                                     [&](const BoundArgument& a) { return a.writes && a.buffer == subject.buffer; }))
                continue;
            for (const BoundArgument& argument : step.arguments)
                if (argument.buffer && std::ranges::count(inputs, *argument.buffer) == 0)
                    inputs.push_back(*argument.buffer);
        }
    }
    std::erase_if(inputs, [&](std::size_t input) { return !plan.buffers[plan.buffers[input].root].fill; });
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

} // namespace

ResultStore::ResultStore(const Setup& setup, const HostData& data, const Readings& readings, Report& report,
                         const ProgressSink& progress)
    : m_arrays(readings.buffers) {
    const Plan& plan = setup.plan;
    m_arrays.insert(m_arrays.end(), readings.snapshots.begin(), readings.snapshots.end());
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        m_arrays.push_back(data.initialArray(i));

    std::vector<Result> results; // a report must not list values that were lost with a failure here
    for (const Subject& subject : subjectsOf(setup, data, readings)) {
        const PlannedValues& values = subject.expectation.values;
        const FractionDone fraction =
            beginStage(progress, values ? "computing " + values.what : "summing " + subject.name);
        const Comparison::Rules rules{subject.expectation.tolerance,
                                      !plan.buffers[plan.buffers[subject.buffer].root].fill,
                                      data.readsUnfilled(values)};
        Entry entry{Comparison(subject.got, subject.undefined ? ValueSource() : subject.expected, rules)};
        Result& result = results.emplace_back(entry.comparison.summarize(fraction));
        result.name = subject.name;
        result.undefined = subject.undefined;
        for (const std::size_t input : inputsOf(setup, subject)) {
            result.inputs.push_back({plan.buffers[input].name, plan.buffers[input].type});
            entry.inputs.push_back(data.initial(input));
        }
        m_entries.push_back(std::move(entry));
        if (result.unwritten > 0)
            report.diagnostics.push_back(unwrittenOutput(result, subject.pointer));
        if (rules.expectsFromPoison)
            report.diagnostics.push_back(
                {Severity::Warning, Code::UnfilledInput,
                 formatted("{} reads a buffer that has no fill. Expectations see the initial "
                           "fills, not what a kernel wrote: give it a fill, or write out its formula",
                           values.what),
                 values.pointer});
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
    return page;
}

std::optional<std::uint64_t> ResultStore::findMismatch(std::size_t result, std::uint64_t from, bool forward) const {
    return m_entries.at(result).comparison.findMismatch(from, forward);
}

} // namespace clwb
