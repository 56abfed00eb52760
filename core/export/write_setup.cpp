#include "core/base/format.h"
#include "core/base/text.h"
#include "core/export/draft.h"

#include <algorithm>
#include <set>
#include <string>

namespace clwb::exporting {
namespace {

using Kind = Expression::Kind;

/// Declares params after those that they use. Those that ask the device for its alignment wait until there is one.
class ParamWriter {
public:
    explicit ParamWriter(Draft& draft) : m_draft(draft) {}

    void writeAll(bool hasContext) {
        for (const Named<Expr>* list : {&m_draft.job.experiment.params, &m_draft.job.experiment.defines})
            for (const auto& entry : *list)
                write(entry.first, hasContext);
    }

private:
    bool write(const std::string& name, bool hasContext) {
        const Experiment& experiment = m_draft.job.experiment;
        if (m_written.contains(name) || !m_draft.plan.scope.values.contains(name))
            return true;
        const Expr* param = findNamed(experiment.params, name);
        const Expression expression = Expression::parse(param ? *param : *findNamed(experiment.defines, name));
        const auto isReady = [&](const std::string& used) { return write(used, hasContext); };
        if (m_waiting.contains(name) && !hasContext)
            return false;
        if ((!hasContext && !expression.names(Kind::Align).empty()) ||
            !std::ranges::all_of(expression.names(Kind::Name), isReady)) {
            m_waiting.insert(name);
            return false;
        }
        const ScalarKind type = m_draft.sizes.translate({.kind = Kind::Name, .text = name}).type;
        m_draft.code.let(m_draft.names.of(name), m_draft.sizes.translate(expression).text,
                         type == ScalarKind::Double  ? "const double"
                         : type == ScalarKind::ULong ? "const uint64_t"
                                                     : "const int64_t");
        m_written.insert(name);
        return true;
    }

    Draft& m_draft;
    std::set<std::string> m_written;
    std::set<std::string> m_waiting;
};

/// Declares the devices, and gives the variable of each queue's.
Texts writeDevices(Draft& draft) {
    const Dialect& dialect = draft.dialect;
    const auto& devices = draft.checked.devices;
    draft.code.let("device", call("find_device", {"argument", dialect.string(devices.front().label())}), "cl::Device");
    Texts ofQueues;
    for (std::size_t i = 0; i < draft.checked.queues.size(); ++i) {
        const std::size_t index = draft.checked.queues[i].device;
        const bool isAnyOther = i > 0 && lowered(draft.job.experiment.queues[i].device) == "other";
        if (index == 0 && !isAnyOther) {
            ofQueues.emplace_back("device");
            continue;
        }
        Texts arguments{"device"};
        if (!isAnyOther) {
            const auto twins = std::count_if(devices.begin() + 1, devices.begin() + static_cast<std::ptrdiff_t>(index),
                                             [&](const DeviceSummary& other) { return other == devices[index]; });
            arguments = {"device", dialect.string(devices[index].name), std::to_string(twins)};
        }
        ofQueues.push_back(draft.names.fresh(formatted("device{}", i)));
        draft.code.let(ofQueues.back(), call("other_device", arguments), "cl::Device");
    }
    return ofQueues;
}

void writeQueues(Draft& draft) {
    const Dialect& dialect = draft.dialect;
    const Experiment& experiment = draft.job.experiment;
    const Texts devices = writeDevices(draft);
    Texts distinct;
    for (const std::string& device : devices)
        if (std::ranges::count(distinct, device) == 0)
            distinct.push_back(device);
    const ContextType type = experiment.contextType;
    const char* typeName = type == ContextType::Gpu ? "GPU" : type == ContextType::Cpu ? "CPU" : "ALL";
    draft.code.let("context", type != ContextType::FromDevices
                                  ? call("context_of_type",
                                         {"device", dialect.constant("CL_DEVICE_TYPE_", "device_type", typeName)})
                              : distinct.size() > 1 ? call("context_of", {dialect.list(distinct)})
                                                    : dialect.pick("cl::Context(device)", "cl.Context([device])"));
    for (std::size_t i = 0; i < devices.size(); ++i) {
        Texts properties, arguments{"context", devices[i]};
        if (experiment.queues[i].profiling)
            properties.push_back(dialect.constant("CL_QUEUE_", "command_queue_properties", "PROFILING_ENABLE"));
        if (experiment.queues[i].outOfOrder)
            properties.push_back(call("out_of_order", {devices[i]}));
        if (!properties.empty())
            arguments.push_back(joined(properties, " | "));
        draft.queues.push_back(devices.size() == 1 ? "queue" : draft.names.fresh(formatted("queue{}", i)));
        draft.code.let(draft.queues.back(), call(dialect.pick("cl::CommandQueue", "cl.CommandQueue"), arguments));
    }
}

void writeProgram(Draft& draft) {
    const Dialect& dialect = draft.dialect;
    std::string options = draft.job.sources.options + (draft.job.sources.headers.empty() ? "" : " -I."), preamble;
    Texts parts, files;
    if (options = trimmed(options); !options.empty()) // first, so that a define wins over an option, as in a run
        parts.push_back(dialect.string(options));
    for (const auto& [name, text] : draft.plan.scope.macros) {
        const auto value = draft.plan.scope.values.find(name);
        if (value != draft.plan.scope.values.end() && value->second.isInteger() && value->second.text() == text) {
            const std::string option = formatted("{}-D{}=", parts.empty() ? "" : " ", name);
            parts.push_back(dialect.pick(formatted("\"{}\" + std::to_string({})", option, draft.names.of(name)),
                                         formatted("f\"{}{{{}:d}}\"", option, draft.names.of(name))));
        } else {
            preamble += formatted("#define {} {}\n", name, text);
        }
    }
    if (parts.empty() && !preamble.empty())
        parts.push_back(dialect.string(""));
    for (const std::string& file : draft.folder.kernelFiles())
        files.push_back(dialect.string(file));
    Texts arguments{"context", dialect.list(files)};
    if (!parts.empty())
        arguments.push_back(joined(parts, " + "));
    if (!preamble.empty())
        arguments.push_back(dialect.string(preamble));
    draft.code.let("program", call("build_program", arguments));
}

} // namespace

void writeSetup(Draft& draft) {
    ParamWriter params(draft);
    draft.code.paragraph("Parameters");
    params.writeAll(false);
    draft.code.paragraph("The device and its queues");
    writeQueues(draft);
    draft.code.paragraph("Parameters that depend on the device");
    params.writeAll(true);
    draft.code.paragraph("The kernels' program");
    writeProgram(draft);
}

} // namespace clwb::exporting
