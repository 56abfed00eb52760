#include "core/engine/saved_buffers.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/platform/system_memory.h"

namespace clwb {

SavedBuffers::SavedBuffers(const SanitizedLaunch& launch, const Execution& execution)
    : m_queue(execution.queues()[launch.step().spec.queue]) {
    for (const BoundArgument& argument : launch.arguments())
        if (argument.writes) {
            m_saved.push_back({execution.valuesOf(*argument.buffer)});
            m_sizeBytes += m_saved.back().region.sizeBytes;
        }
    const auto refuseForRoom = [&] {
        refuse(Code::NoSanitizer, "/buffers",
               formatted("{} has no room for a copy of the {} that {} may write: make the buffers smaller",
                         launch.device().summary.name, bytesText(m_sizeBytes), launch.kernel.name));
    };
    if (launch.device().summary.kind == DeviceKind::Cpu && m_sizeBytes > availableMemoryBytes().value_or(UINT64_MAX))
        refuseForRoom();
    try {
        for (Saved& saved : m_saved) {
            const Memory& original = saved.region.memory;
            const std::string name = "the copy of " + original.name;
            const std::uint64_t bytes = saved.region.sizeBytes;
            saved.copy =
                Region::all(original.svm == Svm::None
                                ? Memory::buffer(launch.setup.context, name, {}, bytes, nullptr)
                                : Memory::ofSvm(launch.setup.context, name, KernelAccess::Default, Svm::Coarse, bytes));
            m_queue.copy(saved.region, saved.copy).wait(saved.copy.memory.name);
        }
    } catch (const OpenClError& error) {
        if (error.code != CL_MEM_OBJECT_ALLOCATION_FAILURE)
            throw;
        refuseForRoom();
    }
}

void SavedBuffers::restore() const {
    for (const Saved& saved : m_saved)
        m_queue.copy(saved.copy, saved.region).wait(saved.copy.memory.name);
}

} // namespace clwb
