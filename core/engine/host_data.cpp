#include "core/engine/host_data.h"

#include "core/host/markers.h"

#include <algorithm>

namespace clwb {

namespace {

HostArray pinnedCopy(const Setup& setup, const HostArray& array) {
    const ArrayView all = array.withGuard();
    HostArray copy(all.type, array.values().count, array.guard().count,
                   allocatePinned(setup.context, setup.devices.front(), all.sizeBytes()));
    std::memcpy(copy.values().data, all.data, all.sizeBytes());
    return copy;
}

} // namespace

FractionDone beginStage(const ProgressSink& progress, const std::string& stage) {
    progress({stage});
    return [&progress, stage](double fraction) { progress({stage, fraction}); };
}

HostData::HostData(const Setup& setup, CCompiler& compiler, const ProgressSink& progress)
    : m_setup(setup), m_compiler(compiler) {
    const Plan& plan = setup.plan;
    const std::size_t count = plan.buffers.size();
    for (std::size_t i = 0; i < count; ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        m_initial.push_back(buffer.ownsMemory() ? HostArray(buffer.type, buffer.count, setup.guardElements[i])
                                                : HostArray());
    }

    progress({"compiling the fills and expectations"});
    const auto sourceOf = [&](const PlannedValues& values, const PlannedBuffer& target) {
        return values ? makeValueSource(
                            plan, values, target, [this](std::size_t input) { return initial(input); }, compiler)
                      : ValueSource();
    };
    std::vector<ValueSource> fills;
    for (const PlannedBuffer& buffer : plan.buffers) {
        fills.push_back(sourceOf(buffer.fill, buffer));
        m_bufferExpectations.push_back(sourceOf(buffer.expect.values, buffer));
    }
    for (const PlannedStep& step : plan.steps) {
        m_stepExpectations.push_back(step.expect.values ? sourceOf(step.expect.values, plan.buffers[step.buffer])
                                                        : ValueSource());
        if (step.value) // compiled now, so that a fault in it is refused before any launch
            sourceOf(step.value, plan.buffers[step.buffer]);
    }

    for (std::size_t i = 0; i < count; ++i) {
        if (!m_initial[i])
            continue;
        if (fills[i])
            fillArray(m_initial[i].values(), fills[i], beginStage(progress, "computing " + plan.buffers[i].fill.what));
        else
            poison(m_initial[i].values());
        fillGuard(m_initial[i].guard(), plan.buffers[i].name);
    }
    const auto adjustPoison = [&](std::size_t buffer, const PlannedValues& expect, const ValueSource& expected) {
        const PlannedBuffer& root = plan.buffers[plan.buffers[buffer].root];
        if (!expect || root.fill || !hasShortPoison(root.type.scalar) || readsUnfilled(expect))
            return;
        progress({"computing " + expect.what});
        keepPoisonUnexpected(initial(buffer), expected);
    };
    for (std::size_t i = 0; i < plan.steps.size(); ++i)
        adjustPoison(plan.steps[i].buffer, plan.steps[i].expect.values, m_stepExpectations[i]);
    for (std::size_t i = 0; i < count; ++i)
        adjustPoison(i, plan.buffers[i].expect.values, m_bufferExpectations[i]);
    for (std::size_t i = 0; i < count; ++i)
        m_host.push_back(!m_initial[i] || !setup.needsHostArray(i) ? m_initial[i]
                         : setup.isPinned(i)                       ? pinnedCopy(setup, m_initial[i])
                                                                   : m_initial[i].clone());
}

ArrayView HostData::regionOf(const std::vector<HostArray>& arrays, std::size_t buffer) const {
    const PlannedBuffer& planned = m_setup.plan.buffers[buffer];
    return arrays[planned.root].values().slice(planned.firstElement, planned.count);
}

ArrayView HostData::initial(std::size_t buffer) const {
    return regionOf(m_initial, buffer);
}

ArrayView HostData::host(std::size_t buffer) const {
    return regionOf(m_host, buffer);
}

bool HostData::readsUnfilled(const PlannedValues& values) const {
    const auto& buffers = m_setup.plan.buffers;
    return std::ranges::any_of(values.inputs, [&](std::size_t input) { return !buffers[buffers[input].root].fill; });
}

HostArray HostData::editedValues(const PlannedStep& edit, const ArrayView& current) const {
    const auto inputs = [&](std::size_t input) { return input == edit.buffer ? current : host(input); };
    HostArray edited(current.type, current.count);
    fillArray(edited.values(),
              makeValueSource(m_setup.plan, edit.value, m_setup.plan.buffers[edit.buffer], inputs, m_compiler));
    return edited;
}

} // namespace clwb
