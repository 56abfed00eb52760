#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/export/draft.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace clwb::exporting {
namespace {

/// Writes the steps as they are authored, with one event variable for all passes of each.
class StepWriter {
public:
    explicit StepWriter(Draft& draft)
        : m_draft(draft), m_dialect(draft.dialect), m_code(draft.code), m_steps(draft.job.experiment.steps) {
        for (std::size_t i = 0; i < draft.plan.steps.size(); ++i)
            notePass(i);
    }

    void write() {
        m_code.paragraph(m_events.empty() ? "Kernels" : "Kernels, and the steps' events");
        declareObjects();
        writeRange(0, m_steps.size());
    }

private:
    void notePass(std::size_t index) {
        const std::vector<PlannedStep>& passes = m_draft.plan.steps;
        const std::size_t own = passes[index].authored;
        for (const std::size_t earlier : m_draft.schedule.steps[index].waits) {
            const std::size_t other = passes[earlier].authored;
            if (!passes[earlier].usesQueue)
                continue;
            m_waits[own].insert(other);
            m_events[other];
            // The variable holds only the latest pass, which must then stand for the earlier ones too.
            if (m_lastPass[other] != earlier)
                m_waits[other].insert(other);
        }
        m_lastPass[own] = index;
        // PyOpenCL blocks when the event of a transfer is dropped.
        const StepSpec& spec = passes[index].spec;
        const bool isTransfer = spec.as<UploadStep>() || spec.as<DownloadStep>() || spec.as<SnapshotStep>();
        if (!m_dialect.isCpp() && passes[index].usesQueue && isTransfer)
            m_events[own];
    }

    void declareObjects() {
        std::set<std::string> kernels;
        for (const auto& [index, pass] : m_lastPass) {
            const StepSpec& step = m_steps[index];
            if (step.as<LaunchStep>() && kernels.insert(step.subject()).second)
                m_code.let(
                    m_draft.names.of(step.subject(), "kernel"),
                    call(m_dialect.pick("cl::Kernel", "cl.Kernel"), {"program", m_dialect.string(step.subject())}));
            for (const BoundArgument& argument : m_draft.schedule.steps[pass].arguments)
                if (argument.parameter.kind == ParameterKind::Sampler)
                    declareSampler(index, argument);
            if (m_draft.plan.steps[pass].every > 0)
                declareSnapshotsOfLoop(m_draft.plan.steps[pass]);
        }
        for (auto& [index, variable] : m_events) {
            const StepSpec& step = m_steps[index];
            variable = m_draft.names.fresh((!step.id.empty()        ? step.id
                                            : step.as<LaunchStep>() ? step.subject()
                                                                    : step.key() + "_" + step.subject()) +
                                           "_done");
            m_code.add(m_dialect.pick("cl::Event " + variable, variable + " = None"));
        }
    }

    void declareSampler(std::size_t index, const BoundArgument& argument) {
        const SamplerSpec& sampler = argument.sampler;
        const std::string variable = m_samplers[{index, argument.parameter.name}] =
            m_draft.names.fresh(argument.parameter.name);
        m_code.let(variable,
                   call(m_dialect.pick("cl::Sampler", "cl.Sampler"),
                        {"context",
                         sampler.normalized ? m_dialect.pick("CL_TRUE", "True") : m_dialect.pick("CL_FALSE", "False"),
                         m_dialect.constant("CL_ADDRESS_", "addressing_mode", nameOf(sampler.addressing)),
                         m_dialect.constant("CL_FILTER_", "filter_mode", nameOf(sampler.filter))}));
    }

    void writeRange(std::size_t from, std::size_t to) {
        for (std::size_t i = from; i < to; i = endOfStep(m_steps, i)) {
            const StepSpec& step = m_steps[i];
            m_code.paragraph(formatted("Step {}: {} {}", i, step.key(), step.subject()));
            if (step.as<RepeatStep>())
                writeLoop(i);
            else if (m_lastPass.contains(i))
                writeStep(i);
        }
    }

    void writeLoop(std::size_t index) {
        const RepeatStep& loop = *m_steps[index].as<RepeatStep>();
        const std::size_t end = endOfStep(m_steps, index);
        // Steps that never run were never checked, so there is nothing to write them from.
        if (m_lastPass.lower_bound(index) == m_lastPass.lower_bound(end))
            refuseExport(pointerOfStep(m_steps, index),
                         formatted("step {}, a loop in which no step runs: give it a pass, or remove it", index));
        m_code.beginLoop(loop.counter.empty() ? m_draft.names.fresh(m_dialect.pick("pass", "repetition"))
                                              : m_draft.names.of(loop.counter),
                         m_draft.sizes.whole(loop.passes).within(Term::Binding::Sum));
        m_draft.sizes.enterLoop(loop.counter);
        writeRange(index + 1, end);
        m_draft.sizes.leaveLoop(loop.counter);
        for (std::size_t pair = 0; pair < loop.swap.size(); pair += 2) {
            const PlannedBuffer &a = m_draft.buffer(loop.swap[pair]), &b = m_draft.buffer(loop.swap[pair + 1]);
            writeSwap(m_draft.handleOf(a), m_draft.handleOf(b));
            if (m_draft.hasHostArray(a.root) && m_draft.hasHostArray(b.root))
                writeSwap(m_draft.hostOf(a), m_draft.hostOf(b));
        }
        m_code.endLoop();
    }

    void writeSwap(const std::string& a, const std::string& b) {
        m_code.add(m_dialect.pick(call("std::swap", {a, b}), formatted("{0}, {1} = {1}, {0}", a, b)));
    }

    std::string argumentValue(std::size_t index, const BoundArgument& bound) {
        const KernelParameter& parameter = bound.parameter;
        const Argument* given = findNamed(m_steps[index].as<LaunchStep>()->args, parameter.name);
        const Argument argument = given ? *given : Argument{.text = parameter.name};
        if (parameter.takesMemory()) // newer PyOpenCL takes a null pointer as a number, and refuses None
            return bound.buffer ? m_draft.handleOf(m_draft.buffer(std::string(trimmed(argument.text))))
                                : m_dialect.pick("sizeof(cl_mem), nullptr", "np.uintp(0)");
        if (parameter.kind == ParameterKind::Local)
            return call(m_dialect.pick("cl::Local", "cl.LocalMemory"), {m_draft.sizes.whole(argument.text).text});
        if (parameter.kind == ParameterKind::Sampler)
            return m_samplers.at({index, parameter.name});
        if (!parameter.type) {
            const std::string bytes = m_draft.structValue(parameter, argument);
            return m_dialect.pick(formatted("{0}.size_bytes(), {0}.data()", bytes), bytes);
        }
        const ElementType& type = *parameter.type;
        Texts lanes = argument.kind == Argument::Kind::Expression ? Texts(type.lanes, argument.text) : argument.lanes;
        lanes.resize(type.storedLanes(), "0");
        for (std::string& lane : lanes)
            lane = m_draft.sizes.as(type.scalar, lane);
        return lanes.size() == 1
                   ? lanes[0]
                   : m_dialect.pick("std::array" + m_dialect.list(lanes), call("np.array", {m_dialect.list(lanes)}));
    }

    std::string range(const Texts& sizes) const {
        Texts texts;
        for (const Expr& size : sizes)
            texts.push_back(m_draft.sizes.whole(size).text);
        return texts.empty() ? m_dialect.pick("cl::NullRange", "None")
                             : m_dialect.pick(call("cl::NDRange", texts), m_dialect.list(texts));
    }

    std::string launch(std::size_t index, const LaunchStep& step, const Texts& waits) {
        const std::string kernel = m_draft.names.of(step.kernel, "kernel");
        std::size_t position = 0;
        for (const BoundArgument& bound : m_draft.schedule.steps[m_lastPass[index]].arguments) {
            const std::string value = argumentValue(index, bound);
            m_code.add(call(kernel + m_dialect.pick(".setArg", ".set_arg"), {std::to_string(position++), value}),
                       value.find(bound.parameter.name + "_") == 0 || value.ends_with("(" + bound.parameter.name + ")")
                           ? ""
                           : bound.parameter.name);
        }
        Texts local = step.local;
        const auto& required =
            std::ranges::find(m_draft.checked.build->kernels, step.kernel, &KernelSignature::name)->requiredLocalSize;
        for (std::size_t d = 0; step.local.empty() && d < std::min(required.size(), step.global.size()); ++d)
            local.push_back(std::to_string(required[d]));
        Texts arguments{m_draft.queues[m_steps[index].queue], kernel, range(step.global), range(local),
                        range(step.offset)};
        arguments.insert(arguments.end(), waits.begin(), waits.end());
        while (arguments.back() == range({}))
            arguments.pop_back();
        return call("launch", arguments);
    }

    /// The new values of a host edit, which reads the edited buffer from `own`.
    std::string editedValues(const PlannedStep& pass, const HostEditStep& step, const std::string& own) {
        const auto hostArray = [&](const std::string& name) {
            const PlannedBuffer& input = m_draft.buffer(name);
            if (input.origin == PlannedBuffer::Origin::Field || input.type.storedLanes() != input.type.lanes)
                refuseExport(pass.pointer,
                             formatted("{}, since {} is a 3-vector or a struct's field", pass.label, name));
            return Term{name == step.buffer ? own : m_draft.hostOf(input), input.type.scalar};
        };
        hostArray(step.buffer);
        PlannedValues planned = pass.value;
        if (!Expression::parse(step.value).isNumber()) // a bare counter is a number in each pass
            planned.kind = PlannedValues::Kind::Compiled;
        return call("assign",
                    {own, m_draft.array(planned, Values::of(step.value), m_draft.buffer(step.buffer), hostArray)});
    }

    /// The arguments of a call that enqueues a command on the step's buffer.
    Texts onQueue(const PlannedStep& pass, Texts rest, const Texts& waits) {
        const StepSpec& step = m_steps[pass.authored];
        rest.insert(rest.begin(), {m_draft.queues[step.queue], m_draft.handleOf(m_draft.buffer(step.subject()))});
        rest.insert(rest.end(), waits.begin(), waits.end());
        return rest;
    }

    std::string hostEdit(const PlannedStep& pass, const HostEditStep& edit, const Texts& waits) {
        const PlannedBuffer& buffer = m_draft.buffer(edit.buffer);
        if (pass.via == Via::Host)
            return editedValues(pass, edit, m_draft.hostOf(buffer));
        if (buffer.image())
            refuseExport(pass.pointer, formatted("{}, which maps an image: edit on the host, and upload", pass.label));
        const Texts arguments{m_dialect.pick("CL_MAP_READ | CL_MAP_WRITE", "cl.map_flags.READ | cl.map_flags.WRITE"),
                              m_draft.countOf(buffer, buffer.type.lanes),
                              m_dialect.pick("[&](auto mapped) { ", "lambda mapped: ") +
                                  editedValues(pass, edit, "mapped") + m_dialect.pick("; }", "")};
        const char* helper = buffer.svm == Svm::None     ? "while_mapped"
                             : buffer.svm == Svm::Coarse ? "while_svm_mapped"
                                                         : "with_fine_svm";
        return m_dialect.typedCall(helper, buffer.type.scalar, onQueue(pass, arguments, waits));
    }

    std::string transfer(const PlannedStep& pass, bool toDevice, const std::string& array, const Texts& waits) {
        return m_draft.transfer(m_draft.plan.buffers[pass.buffer], toDevice, pass.via, onQueue(pass, {array}, waits));
    }

    std::string passCountOf(const PlannedStep& snapshot) {
        return m_draft.names.of(snapshot.spec.resultName(), "passes");
    }

    void declareSnapshotsOfLoop(const PlannedStep& pass) {
        const PlannedBuffer all = m_draft.plan.resultOfSnapshot(pass);
        m_code.comment(formatted("{} has room for {}.", all.name, counted(pass.snapshots, "snapshot")));
        m_code.let(m_draft.names.of(all.name),
                   m_dialect.typedCall("filled", all.type.scalar, {m_draft.countOf(all, all.type.storedLanes()), "0"}));
        m_code.let(passCountOf(pass), "0", "size_t");
    }

    std::string snapshot(const PlannedStep& pass, const SnapshotStep& step, const Texts& waits) {
        const std::string host = hostArrayOf(step.buffer);
        std::string variable = m_draft.names.of(step.result.name);
        if (pass.every == 0) {
            m_code.let(variable, call("empty_like", {host}));
        } else {
            const std::string size = host + m_dialect.pick(".size()", ".size");
            const std::string first =
                formatted("({} {} {} - 1) * {}", passCountOf(pass), m_dialect.pick("/", "//"), pass.every, size);
            variable = call("part_of", {variable, first, size});
        }
        return pass.via == Via::Host ? call("assign", {variable, host}) : transfer(pass, false, variable, waits);
    }

    std::string copy(const PlannedStep& pass, const std::string& source, const std::string& destination,
                     const Texts& waits) {
        const PlannedBuffer &from = m_draft.buffer(source), &to = m_draft.buffer(destination);
        if (from.image() || to.image())
            refuseExport(pass.pointer, formatted("{}, which copies to or from an image", pass.label));
        if ((from.svm == Svm::None) != (to.svm == Svm::None))
            refuseExport(pass.pointer, formatted("{}, which copies between SVM and a buffer object", pass.label));
        return call(from.svm == Svm::None ? "copy_buffer" : "copy_svm",
                    onQueue(pass, {m_draft.handleOf(to), m_draft.bytesOf(from)}, waits));
    }

    void declareAlias(const AliasStep& step) {
        const PlannedBuffer &alias = m_draft.buffer(step.result.name), &source = m_draft.buffer(step.buffer);
        m_code.let(m_draft.handleOf(alias), m_draft.handleOf(source));
        if (m_draft.hasHostArray(alias.root))
            m_code.let(m_draft.hostOf(alias), m_draft.hasHostArray(source.root)
                                                  ? m_draft.hostOf(source)
                                                  : m_draft.hostOf(m_draft.plan.buffers[alias.root]));
    }

    std::string hostArrayOf(const std::string& buffer) { return m_draft.hostOf(m_draft.buffer(buffer)); }

    /// Writes what the step needs first, and returns its last statement: an expression for its event, if it has one.
    std::string statementOf(const PlannedStep& pass, const Texts& waits) {
        return match(
            m_steps[pass.authored].action, [&](const LaunchStep& step) { return launch(pass.authored, step, waits); },
            [&](const HostEditStep& step) { return hostEdit(pass, step, waits); },
            [&](const SnapshotStep& step) { return snapshot(pass, step, waits); },
            [&](const CopyStep& step) { return copy(pass, step.buffer, step.to, waits); },
            [&](const CloneStep& step) { return copy(pass, step.buffer, step.result.name, waits); },
            [&](const UploadStep& step) { return transfer(pass, true, hostArrayOf(step.buffer), waits); },
            [&](const DownloadStep& step) { return transfer(pass, false, hostArrayOf(step.buffer), waits); },
            [&](const AliasStep& step) {
                declareAlias(step);
                return std::string();
            },
            [](const RepeatStep&) { return std::string(); }); // see writeLoop()
    }

    void writeStep(std::size_t index) {
        const PlannedStep& pass = m_draft.plan.steps[m_lastPass[index]];
        const StepSpec& step = m_steps[index];
        Texts events, waits;
        for (const std::size_t other : m_waits[index])
            events.push_back(m_events.at(other));
        if (!events.empty()) // in a loop, some have not run before the first pass
            waits = {step.depth > 0 ? call("after", {m_dialect.list(events)}) : m_dialect.list(events)};
        if (!pass.usesQueue && !waits.empty())
            m_code.add(call("wait_for", waits));
        std::string statement = statementOf(pass, waits);
        if (m_events.contains(index) && !statement.empty())
            statement = m_events[index] + " = " + statement;
        if (pass.every > 0) {
            m_code.add(passCountOf(pass) + " += 1");
            m_code.addIf(formatted("{} % {} == 0", passCountOf(pass), pass.every), statement);
        } else if (!statement.empty()) {
            m_code.add(statement);
        }
        if (pass.usesQueue && m_draft.queues.size() > 1) // so that the other queues need not wait for a later call
            m_code.add(m_draft.queues[step.queue] + ".flush()");
    }

    Draft& m_draft;
    const Dialect& m_dialect;
    Statements& m_code;
    const std::vector<StepSpec>& m_steps;
    // All by the index of an authored step.
    std::map<std::size_t, std::size_t> m_lastPass;
    std::map<std::size_t, std::set<std::size_t>> m_waits;
    std::map<std::size_t, std::string> m_events;
    std::map<std::pair<std::size_t, std::string>, std::string> m_samplers;
};

} // namespace

void writeSteps(Draft& draft) {
    StepWriter(draft).write();
}

} // namespace clwb::exporting
