#include "core/engine/host_data.h"

#include "core/engine/output_capture.h"
#include "core/host/markers.h"
#include "core/plan/file_values.h"

#include <algorithm>
#include <utility>

namespace clwb {

namespace {

HostArray pinnedCopy(const Setup& setup, const HostArray& array) {
    const ArrayView all = array.withGuard();
    HostArray copy(all.type, array.values().count, array.guard().count,
                   allocatePinned(setup.context, setup.devices.front(), all.sizeBytes()));
    std::memcpy(copy.values().data, all.data, all.sizeBytes());
    return copy;
}

SharedBytes bytesOfDataFile(const PlannedValues& values, const std::vector<DataFile>& files,
                            const ReceivedFiles& received) {
    const auto file = std::ranges::find(files, values.file, &DataFile::name);
    return file == files.end() ? SharedBytes() : received.bytesOf(*file);
}

} // namespace

FractionDone beginStage(const ProgressSink& progress, const std::string& stage) {
    progress({stage});
    return [&progress, stage](double fraction) { progress({stage, fraction}); };
}

ValueSource HostData::sourceOf(const PlannedValues& values, const PlannedBuffer& target,
                               const std::vector<DataFile>& files, const ReceivedFiles& received) const {
    if (values.kind != PlannedValues::Kind::File)
        return values
                   ? makeValueSource(
                         m_setup.plan, values, target, [this](std::size_t input) { return initial(input); }, m_compiler)
                   : ValueSource();
    return fileValues(m_setup.plan, values, target, bytesOfDataFile(values, files, received));
}

void HostData::fill(const std::vector<ValueSource>& fills, const ProgressSink& progress) {
    const Plan& plan = m_setup.plan;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if ((!m_initial[i] && buffer.origin != PlannedBuffer::Origin::Field) || isReused(buffer))
            continue;
        if (fills[i])
            fillArray(initial(i), fills[i], beginStage(progress, "computing " + buffer.fill.what));
        else if (plan.fieldsOf(i).empty())
            poison(initial(i));
        const ArrayView guard = m_initial[buffer.root].guard();
        fillGuard(m_initial[i] ? guard : partOf(guard, buffer), buffer.name);
    }
}

void HostData::hideExpectedPoison(const ProgressSink& progress) {
    const std::vector<Check>& checks = m_setup.checks.checks;
    constexpr int mostRounds = 256; // hundreds of snapshots could expect every value that a byte has
    bool hasChanged = true;
    for (int round = 0; round < mostRounds && std::exchange(hasChanged, false); ++round) {
        for (std::size_t i = checks.size(); i-- > 0;) {
            if (!checks[i].needsUnexpectedPoison(m_setup.plan))
                continue;
            progress({"computing " + (checks[i].expected ? checks[i].expected.what : "the reference")});
            hasChanged =
                keepPoisonUnexpected(initial(checks[i].holder), m_expected[i], checks[i].tolerance.abs.value_or(0)) ||
                hasChanged;
        }
    }
}

void HostData::allocate(const std::vector<std::string>& keys, std::map<std::string, HostArray> kept) {
    const Plan& plan = m_setup.plan;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (kept.contains(keys[i]) && staysAsFilled(i)) {
            m_initial.push_back(kept.at(keys[i]));
            m_reused.push_back(buffer.name);
        } else { // its pages are touched only after the rest of `kept` is gone
            m_initial.push_back(buffer.ownsMemory() ? HostArray(buffer.type, buffer.count, m_setup.guardElements[i])
                                                    : HostArray());
        }
    }
}

bool HostData::isReused(const PlannedBuffer& buffer) const {
    return std::ranges::count(m_reused, m_setup.plan.buffers[buffer.root].name) > 0;
}

/// Poison is adjusted to the expectations, or overwritten by the results, so it is always made afresh.
bool HostData::staysAsFilled(std::size_t root) const {
    const Plan& plan = m_setup.plan;
    return plan.buffers[root].ownsMemory() && plan.isFilled(root) &&
           std::ranges::all_of(plan.fieldsOf(root), [&](std::size_t field) { return plan.isFilled(field); });
}

void HostData::findExpected(const std::vector<DataFile>& files, const ReceivedFiles& received) {
    for (const Check& check : m_setup.checks.checks)
        m_expected.push_back(sourceOf(check.expected, check.layout(m_setup.plan), files, received));
}

void HostData::warnOfFileShapes(const std::vector<DataFile>& files, const ReceivedFiles& received) {
    const Plan& plan = m_setup.plan;
    const auto examine = [&](const PlannedValues& values, const PlannedBuffer& target) {
        if (values.kind != PlannedValues::Kind::File)
            return;
        const auto warning = warningOfFileShape(plan, values, target, bytesOfDataFile(values, files, received));
        if (warning && std::ranges::count(m_warnings, warning->pointer, &Diagnostic::pointer) == 0)
            m_warnings.push_back(*warning); // the fields of structs share one file
    };
    for (const PlannedBuffer& buffer : plan.buffers)
        examine(buffer.fill, buffer);
    for (const Check& check : m_setup.checks.checks)
        examine(check.expected, check.layout(plan));
}

void HostData::computeReference(const std::vector<std::string>& fillKeys, InputCache& cache, std::string& printed,
                                const ProgressSink& progress) {
    const Plan& plan = m_setup.plan;
    if (!cache.referenceKey.empty()) {
        m_reused.emplace_back("the reference");
    } else {
        progress({"computing the reference"});
        OutputCapture output;
        try {
            cache.reference = m_setup.reference->run(plan, m_setup.schedule, m_initial);
        } catch (const Failure&) {
            printed = output.finish();
            throw;
        }
        cache.printedByReference = output.finish();
        cache.referenceKey = m_setup.reference->key(plan, m_setup.schedule, fillKeys, cache.reference.text);
    }
    printed = cache.printedByReference;
    m_reference = cache.reference;
    std::erase_if(m_reference.buffers,
                  [&](const auto& output) { return bool(plan.buffers[output.first].expect.values); });
}

void HostData::expectReferenceOutputs() {
    for (std::size_t i = 0; i < m_expected.size(); ++i)
        if (const Check& check = m_setup.checks.checks[i]; check.source == Check::Source::Reference)
            m_expected[i] = m_reference.buffers.at(check.buffer).values;
}

HostData::HostData(Setup& setup, const Job& job, const ReceivedFiles& received, CCompiler& compiler, InputCache& cache,
                   std::string& printed, const ProgressSink& progress)
    : m_setup(setup), m_compiler(compiler) {
    const Plan& plan = setup.plan;
    const std::vector<DataFile>& files = job.data;
    const std::size_t count = plan.buffers.size();
    std::vector<std::string> keys;
    for (std::size_t i = 0; i < count; ++i)
        keys.push_back(fillKey(setup, i, files));
    allocate(keys, std::exchange(cache.arrays, {}));
    if (!setup.reference ||
        cache.referenceKey != setup.reference->key(plan, setup.schedule, keys, cache.reference.text))
        cache = {};
    const bool checksAreComplete = !setup.reference || !setup.reference->isPython();

    progress({"compiling the fills and expectations"});
    compileExpressions(plan, setup.checks, compiler);
    std::vector<ValueSource> fills;
    for (const PlannedBuffer& buffer : plan.buffers)
        fills.push_back(isReused(buffer) ? ValueSource() : sourceOf(buffer.fill, buffer, files, received));
    if (checksAreComplete)
        findExpected(files, received);
    for (const PlannedStep& step : plan.steps)
        if (step.value) // compiled now, so that a fault in it is refused before any launch
            sourceOf(step.value, plan.buffers[step.buffer], files, received);

    fill(fills, progress);
    fills.clear();
    received.releaseMemory();
    if (setup.reference)
        computeReference(keys, cache, printed, progress);
    if (!checksAreComplete) {
        setup.checks = makeCheckPlan(plan, setup.schedule, job.sources, &m_reference.text, job.experiment.guard);
        findExpected(files, received);
    }
    expectReferenceOutputs();
    warnOfFileShapes(files, received);
    for (std::size_t i = 0; i < count; ++i)
        if (staysAsFilled(i))
            cache.arrays[keys[i]] = m_initial[i];
    hideExpectedPoison(progress);
    for (std::size_t i = 0; i < count; ++i)
        m_host.push_back(!m_initial[i] || !setup.needsHostArray(i) ? m_initial[i]
                         : setup.isPinned(i)                       ? pinnedCopy(setup, m_initial[i])
                                                                   : m_initial[i].clone());
}

ArrayView HostData::regionOf(const std::vector<HostArray>& arrays, std::size_t buffer) const {
    const PlannedBuffer& planned = m_setup.plan.buffers[buffer];
    return partOf(arrays[planned.root].values(), planned);
}

ArrayView HostData::initial(std::size_t buffer) const {
    return regionOf(m_initial, buffer);
}

ArrayView HostData::host(std::size_t buffer) const {
    return regionOf(m_host, buffer);
}

std::vector<HostArray> HostData::changedArrays(const std::vector<std::size_t>& parts,
                                               const std::function<void(std::size_t, const ArrayView&)>& change) const {
    const Plan& plan = m_setup.plan;
    std::vector<HostArray> arrays = m_initial;
    for (std::size_t root = 0; root < arrays.size(); ++root) {
        if (arrays[root] && m_setup.isPureOutput(root)) { // its own array holds the results by now
            arrays[root] = HostArray(plan.buffers[root].type, plan.buffers[root].count);
            poison(arrays[root].values());
        } else if (std::ranges::any_of(parts, [&](std::size_t part) { return plan.buffers[part].root == root; })) {
            arrays[root] = m_initial[root].clone();
        }
    }
    for (const std::size_t part : parts)
        change(part, regionOf(arrays, part));
    return arrays;
}

ValueSource HostData::expectedFrom(const Check& check, const std::vector<HostArray>& initial) const {
    const auto inputs = [&](std::size_t input) { return regionOf(initial, input); };
    return makeValueSource(m_setup.plan, check.expected, m_setup.plan.buffers[check.buffer], inputs, m_compiler);
}

HostArray HostData::editedValues(const PlannedStep& edit, const ArrayView& current) const {
    const auto inputs = [&](std::size_t input) { return input == edit.buffer ? current : host(input); };
    HostArray edited(current.type, current.count);
    fillArray(edited.values(),
              makeValueSource(m_setup.plan, edit.value, m_setup.plan.buffers[edit.buffer], inputs, m_compiler));
    return edited;
}

} // namespace clwb
