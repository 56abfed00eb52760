#include "core/engine/device_buffers.h"

#include "core/base/format.h"
#include "core/engine/transfers.h"

namespace clwb {

DeviceBuffers::DeviceBuffers(const Setup& setup, const HostData& data)
    : m_setup(setup), m_data(data), m_memories(setup.plan.buffers.size()) {}

DeviceBuffers::~DeviceBuffers() {
    while (!m_memories.empty()) // a sub-buffer goes before its parent
        m_memories.pop_back();
}

void DeviceBuffers::create(CommandRecorder& recorder, const Queue& queue, Report& report) {
    for (std::size_t i = 0; i < m_memories.size(); ++i)
        if (m_setup.plan.buffers[i].ownsMemory())
            createRoot(recorder, queue, i);
    createViews(report);
}

Region DeviceBuffers::valuesOf(std::size_t buffer) const {
    return {m_memories[buffer], 0, m_setup.plan.buffers[buffer].sizeBytes()};
}

Region DeviceBuffers::guardOf(std::size_t root) const {
    return {m_memories[root], m_setup.plan.buffers[root].sizeBytes(), m_data.initialArray(root).guard().sizeBytes()};
}

void DeviceBuffers::createRoot(CommandRecorder& recorder, const Queue& queue, std::size_t root) {
    const PlannedBuffer& buffer = m_setup.plan.buffers[root];
    const Context& context = m_setup.context;
    const ArrayView host = m_data.hostArray(root).withGuard();
    const auto create = [&] {
        m_memories[root] = match(
            buffer.storage,
            [&](const LinearStorage&) {
                if (buffer.svm != Svm::None)
                    return Memory::ofSvm(context, buffer.name, buffer.flags.kernel, buffer.svm, host.sizeBytes());
                return Memory::buffer(context, buffer.name, buffer.flags, host.sizeBytes(), host.data);
            },
            [&](const ImageShape& image) {
                return Memory::ofImage(context, buffer.name, buffer.flags, image, host.data);
            });
    };
    const bool takesPointer = buffer.flags.takesHostPointer();
    if (takesPointer) {
        recorder.onHost({.kind = CommandKind::Create, .label = buffer.name, .bytes = buffer.sizeBytes()}, create);
    } else {
        create();
        putUntimed(context, queue, guardOf(root), m_data.initialArray(root).guard().data);
    }
    const std::byte* values = (buffer.upload == Via::Pinned ? m_data.host(root) : m_data.initial(root)).data;
    if (buffer.upload != Via::Default || (!takesPointer && m_setup.plan.isFilled(root) && buffer.flags.hostMayWrite()))
        recorder.wait(upload(recorder, {.queue = 0}, valuesOf(root), values, buffer.upload));
    else if (!takesPointer)
        putUntimed(context, queue, valuesOf(root), values);
}

void DeviceBuffers::createViews(Report& report) {
    const Plan& plan = m_setup.plan;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (buffer.origin == PlannedBuffer::Origin::Alias) {
            m_memories[i] = m_memories[buffer.source];
            m_memories[i].name = buffer.name;
        }
        if (buffer.origin != PlannedBuffer::Origin::SubBuffer)
            continue;
        std::optional<Diagnostic> misaligned = misalignment(plan, buffer);
        try {
            m_memories[i] = m_memories[buffer.root].subBuffer(buffer.name, buffer.ownFlags, buffer.offsetBytes(),
                                                              buffer.sizeBytes());
        } catch (const OpenClError& error) {
            if (!misaligned || error.code != CL_MISALIGNED_SUB_BUFFER_OFFSET)
                throw;
            misaligned->severity = Severity::Error;
            misaligned->detail = error.diagnostic.message;
            throw Failure(Status::Invalid, *misaligned);
        }
        if (misaligned) {
            misaligned->message += ". This driver accepts it, but others refuse it, so the code is not portable";
            report.diagnostics.push_back(*misaligned);
        }
    }
}

void DeviceBuffers::setArguments(cl::Kernel& kernel, const std::vector<BoundArgument>& arguments) {
    cl_uint index = 0;
    for (const BoundArgument& argument : arguments) {
        const auto set = [&](std::size_t size, const void* value) {
            check(kernel.setArg(index++, size, value), "clSetKernelArg", argument.parameter.name);
        };
        if (argument.buffer)
            m_memories[*argument.buffer].setAsArgument(kernel, index++, argument.parameter.name);
        else if (argument.parameter.takesMemory())
            set(sizeof(cl_mem), nullptr);
        else if (argument.parameter.kind == ParameterKind::Sampler)
            set(sizeof(cl_sampler), &m_samplers.emplace_back(makeSampler(m_setup.context, argument.sampler))());
        else if (argument.parameter.kind == ParameterKind::Local)
            set(argument.localBytes, nullptr);
        else
            set(argument.value.size(), argument.value.data());
    }
}

} // namespace clwb
