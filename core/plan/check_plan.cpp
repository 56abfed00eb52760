#include "core/plan/check_plan.h"

#include "core/model/earlier_results.h"
#include "core/plan/poison.h"
#include "core/plan/rounding.h"
#include "core/source/assigned_parameters.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clwb {
namespace {

using Origin = PlannedBuffer::Origin;

void addOnce(std::vector<std::size_t>& indices, std::size_t index) {
    if (std::ranges::count(indices, index) == 0)
        indices.push_back(index);
}

std::vector<std::size_t> fieldsOrItself(const Plan& plan, std::size_t buffer) {
    const std::vector<std::size_t> fields = plan.fieldsOf(plan.buffers[buffer].root);
    return fields.empty() ? std::vector{buffer} : fields;
}

std::vector<MemoryCheck> memoryChecksOf(const Plan& plan, const Schedule& schedule, bool guard) {
    std::vector<MemoryCheck> memory;
    for (const PlannedBuffer& buffer : plan.buffers) {
        const bool hasRoomForGuard = match(
            buffer.storage, [](const LinearStorage&) { return true; }, [](const ImageShape&) { return false; });
        const bool hasGuard = guard && buffer.ownsMemory() && hasRoomForGuard;
        memory.push_back({.guardElements = hasGuard ? guardElementsFor(buffer.type) : 0});
    }
    for (const ScheduledStep& step : schedule.steps) {
        for (const BoundArgument& argument : step.arguments)
            if (argument.buffer && argument.parameter.writable && !argument.writes)
                memory[plan.buffers[*argument.buffer].root].isExposed = true;
        for (const Access& access : step.accesses) {
            const std::size_t root = plan.buffers[access.buffer].root;
            if (access.writes && (!access.onHost || plan.buffers[root].flags.pointer == HostPointer::Use))
                addOnce(memory[root].writableParts, access.buffer);
        }
    }
    return memory;
}

/// A buffer is read back if something is expected of it, the file asks for it, or the device may have changed it.
void markReadBack(std::vector<MemoryCheck>& memory, const Plan& plan, const Schedule& schedule,
                  const std::vector<std::size_t>& referenceOutputs) {
    std::vector<bool> isWritten(plan.buffers.size());
    for (const ScheduledStep& step : schedule.steps)
        for (const Access& access : step.accesses)
            if (access.writes && !access.onHost)
                isWritten[access.buffer] = isWritten[plan.buffers[access.buffer].root] = true;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        memory[i].isReadBack = buffer.expect.values || std::ranges::count(referenceOutputs, i) > 0 ||
                               buffer.download != Via::Default || buffer.origin == Origin::Clone ||
                               buffer.origin == Origin::Alias || isWritten[plan.holderOf(i)] ||
                               (buffer.origin == Origin::Field && memory[buffer.root].isReadBack);
    }
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        if (plan.buffers[i].origin == Origin::Field && memory[i].isReadBack)
            memory[plan.buffers[i].root].isReadBack = true;
}

void setRules(Check& check, const Plan& plan, const Expectation& expectation, bool isReferenceOutput) {
    const ScalarKind kind = plan.buffers[check.buffer].type.scalar;
    const PlannedValues& values = expectation.values;
    check.source = values ? Check::Source::Written : isReferenceOutput ? Check::Source::Reference : Check::Source::None;
    check.expected = values;
    check.tolerance = withDefaults(expectation.tolerance, kind);
    check.startsAsPoison = !plan.isFilled(check.holder);
    check.expectsFromPoison =
        std::ranges::any_of(values.inputs, [&](std::size_t input) { return !plan.isFilled(input); });
    // In a file of the user's own, a short poison is far more likely a real value.
    const bool mayHoldPoison = values.kind == PlannedValues::Kind::File &&
                               (!hasShortPoison(kind) || values.file.starts_with(earlierResultsPrefix));
    if (check.source == Check::Source::Reference && !plan.isFilled(check.buffer))
        check.gaps = Check::Gaps::LeftByReference;
    else if (mayHoldPoison && check.startsAsPoison)
        check.gaps = Check::Gaps::LeftByEarlierRun;
}

/// The sources, with every define as the compiler will get it.
std::string wholeProgramText(const Plan& plan, const Sources& sources) {
    std::string text = sources.wholeText() + "\n#define clwb_options ";
    for (const std::string& option : splitWords(sources.options))
        text += option.substr(option.starts_with("-D") ? 2 : 0) + " ";
    for (const auto& [name, value] : plan.scope.macros)
        text += "\n#define " + name + " " + value;
    return text + "\n";
}

/// The buffers whose contents a step may carry into other values.
std::vector<std::size_t> buffersRead(const PlannedStep& step, const ScheduledStep& scheduled,
                                     const std::function<bool(const std::string&)>& isOnlyAssigned) {
    std::vector<std::size_t> buffers;
    if (step.launch()) {
        for (const BoundArgument& argument : scheduled.arguments)
            if (argument.buffer && !isOnlyAssigned(argument.parameter.name))
                buffers.push_back(*argument.buffer);
        return buffers;
    }
    for (const Access& access : step.accesses) {
        const auto writesElsewhere = [&](const Access& other) { return other.writes && other.buffer != access.buffer; };
        if (!step.overwrites || (!access.writes && std::ranges::any_of(step.accesses, writesElsewhere)))
            buffers.push_back(access.buffer);
    }
    return buffers;
}

std::vector<std::size_t> unfilledPartsRead(const Plan& plan, const Schedule& schedule, const Sources& sources) {
    std::vector<std::size_t> unfilled, read;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        if (plan.buffers[i].origin == Origin::Declared)
            for (const std::size_t part : fieldsOrItself(plan, i))
                if (!plan.isFilled(part))
                    unfilled.push_back(part);
    std::map<std::string, std::set<std::string>> assignedByKernel;
    for (std::size_t i = 0; i < plan.steps.size() && !unfilled.empty(); ++i) {
        const auto isOnlyAssigned = [&](const std::string& parameter) {
            const std::string& kernel = plan.steps[i].launch()->kernel;
            if (!assignedByKernel.contains(kernel))
                assignedByKernel[kernel] = parametersOnlyAssigned(kernel, wholeProgramText(plan, sources));
            return assignedByKernel[kernel].contains(parameter);
        };
        for (const std::size_t buffer : buffersRead(plan.steps[i], schedule.steps[i], isOnlyAssigned))
            for (const std::size_t part : unfilled)
                if (plan.buffers[part].root == plan.buffers[buffer].root)
                    addOnce(read, part);
    }
    return read;
}

/// Samples such as pixels cannot be nudged, so the floor must cover the rounding of sums as large as they are.
double largestSampleIn(const Plan& plan, const std::vector<std::size_t>& inputs) {
    double largest = 1;
    for (const std::size_t input : inputs) {
        const PlannedBuffer& buffer = plan.buffers[input];
        if (!plan.isFilled(input) || buffer.type.isRecord || !hasShortPoison(buffer.type.scalar))
            continue;
        if (buffer.fill.numbers.empty())
            largest = std::max(largest, static_cast<double>(highestOf(buffer.type.scalar)));
        for (const Number& number : buffer.fill.numbers)
            largest = std::max(largest, std::abs(number.real()));
    }
    return largest;
}

/// The buffers that the expected values follow from. Values from a list or a file name none.
std::vector<std::size_t> inputsOf(const Check& check, const Plan& plan, const ReferenceText* reference) {
    std::vector<std::size_t> inputs;
    if (check.source != Check::Source::Reference)
        return check.expected.inputs;
    for (const ReferenceParameter& parameter : reference->parameters)
        if (parameter.buffer)
            for (const std::size_t part : fieldsOrItself(plan, *parameter.buffer))
                inputs.push_back(part);
    return inputs;
}

bool isAllZero(const PlannedValues& fill) {
    return fill.kind == PlannedValues::Kind::Constant &&
           std::ranges::all_of(fill.numbers, [](const Number& number) { return number.real() == 0; });
}

void planRounding(CheckPlan& checks, const Plan& plan, const ReferenceText* reference) {
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        if (const PlannedBuffer& buffer = plan.buffers[i];
            buffer.fill && isFloating(buffer.type.scalar) && !isAllZero(buffer.fill)) {
            checks.floatInputs.push_back(i);
            checks.nudgeStep = std::max(checks.nudgeStep, rounding::epsilonOf(buffer.type.scalar));
        }
    }
    const auto isNudged = [&](std::size_t input) {
        return std::ranges::any_of(
            checks.floatInputs, [&](std::size_t part) { return plan.buffers[part].root == plan.buffers[input].root; });
    };
    std::vector<std::size_t> allBuffers(plan.buffers.size());
    std::iota(allBuffers.begin(), allBuffers.end(), std::size_t{0});
    for (Check& check : checks.checks) {
        const ScalarKind kind = plan.buffers[check.buffer].type.scalar;
        if (check.source == Check::Source::None || !isFloating(kind) || check.tolerance.abs || check.tolerance.ulp)
            continue;
        const std::vector<std::size_t> inputs = inputsOf(check, plan, reference);
        const double scale = largestSampleIn(plan, inputs.empty() ? allBuffers : inputs);
        using enum RoundingRule::Probe;
        // With no float input to nudge, the floor must cover all rounding.
        constexpr double scaleWithoutFloats = 10;
        if (checks.floatInputs.empty())
            check.rounding = {Nothing, rounding::floorOf(kind) * std::max(scale, scaleWithoutFloats)};
        else
            check.rounding = {std::ranges::any_of(inputs, isNudged) ? ExpectedValues : DeviceValues,
                              rounding::floorOf(kind) * scale};
        checks.nudgeStep = std::max(checks.nudgeStep, rounding::epsilonOf(kind));
    }
}

} // namespace

PlannedBuffer Check::layout(const Plan& plan) const {
    return snapshotStep ? plan.resultOfSnapshot(plan.steps[*snapshotStep]) : plan.buffers[buffer];
}

bool Check::needsUnexpectedPoison(const Plan& plan) const {
    return source != Source::None && startsAsPoison && !expectsFromPoison &&
           hasShortPoison(plan.buffers[holder].type.scalar);
}

Number CheckPlan::trialStart(const Plan& plan, std::size_t buffer, TrialPoison trial) const {
    constexpr std::uint64_t distinctStarts = 16;
    const ScalarKind kind = plan.buffers[buffer].type.scalar;
    if (isFloating(kind) || trial != TrialPoison::High)
        return trialPoisonValue(kind, trial);
    const auto rootOf = [&](std::size_t part) { return plan.buffers[part].root; };
    const auto position = std::ranges::find(unfilledReads, rootOf(buffer), rootOf) - unfilledReads.begin();
    return highestOf(kind) - static_cast<std::uint64_t>(position) % distinctStarts;
}

std::uint64_t guardElementsFor(const ElementType& type) {
    constexpr std::uint64_t usualElements = 1024, mostBytes = 128 << 10;
    return std::clamp<std::uint64_t>(mostBytes / type.sizeBytes(), 1, usualElements);
}

std::vector<std::size_t> referenceOutputs(const Plan& plan, const ReferenceText& reference) {
    std::vector<std::size_t> outputs = reference.returned;
    for (const ReferenceParameter& parameter : reference.parameters)
        if (parameter.writes)
            for (const std::size_t part : fieldsOrItself(plan, *parameter.buffer))
                addOnce(outputs, part);
    return outputs;
}

std::vector<std::size_t> unfilledReferenceArguments(const Plan& plan, const ReferenceText& reference) {
    std::vector<std::size_t> parts;
    for (const ReferenceParameter& parameter : reference.parameters)
        if (parameter.buffer)
            for (const std::size_t part : fieldsOrItself(plan, plan.buffers[*parameter.buffer].root))
                if (!plan.isFilled(part))
                    addOnce(parts, part);
    return parts;
}

CheckPlan makeCheckPlan(const Plan& plan, const Schedule& schedule, const Sources& sources,
                        const ReferenceText* reference, bool guard) {
    const std::vector<std::size_t> outputs =
        reference ? referenceOutputs(plan, *reference) : std::vector<std::size_t>();
    CheckPlan checks{.memory = memoryChecksOf(plan, schedule, guard)};
    markReadBack(checks.memory, plan, schedule, outputs);
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        // A buffer of structs is reported field by field.
        const bool hasOwnResult =
            buffer.expect.values || buffer.origin == Origin::Field || plan.fieldsOf(buffer.root).empty();
        if (!checks.memory[i].isReadBack || !hasOwnResult)
            continue;
        Check& check = checks.checks.emplace_back(Check{buffer.name, buffer.pointer, i, plan.holderOf(i)});
        check.undefined = schedule.undefinedAtEnd[check.holder];
        setRules(check, plan, buffer.expect, std::ranges::count(outputs, i) > 0);
    }
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        const PlannedStep& step = plan.steps[i];
        // A result that is a new buffer has its check already.
        const StepResult* result = step.spec.result();
        if (!result || plan.findBuffer(result->name))
            continue;
        auto check = std::ranges::find(checks.checks, result->name, &Check::name);
        if (check == checks.checks.end())
            check = checks.checks.insert(check, Check{result->name, step.pointer, step.buffer, step.buffer, i});
        check->undefined = check->undefined || (schedule.steps[i].undefined && step.via != Via::Host);
        if (plan.isFilled(check->holder)) // of the buffers that a loop swaps, one without a fill decides the rules
            check->holder = step.buffer;
        setRules(*check, plan, plan.steps[*check->snapshotStep].expect, false);
    }
    planRounding(checks, plan, reference);
    if (std::ranges::any_of(checks.checks, [](const Check& check) { return check.source != Check::Source::None; }))
        checks.unfilledReads = unfilledPartsRead(plan, schedule, sources);
    return checks;
}

} // namespace clwb
