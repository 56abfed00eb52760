#include "core/authoring/memory_strategy.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb {

void applyStrategy(Experiment& experiment, const std::string& name, Strategy strategy) {
    BufferSpec& buffer = *std::ranges::find(experiment.buffers, name, &BufferSpec::name);
    const bool isEdited = std::ranges::any_of(experiment.steps, [&](const StepSpec& step) {
        const auto* edit = step.as<HostEditStep>();
        if (!edit || edit->via == Via::Map)
            return false;
        const BufferSpec* target = experiment.findBuffer(edit->buffer);
        return !target || target == &buffer || target->parent() == name;
    });
    if (isEdited && strategy == Strategy::UseAligned && buffer.flags.pointer != HostPointer::Use)
        refuse(
            Code::UndefinedHostEdit, {},
            formatted("A step edits {} on the host, which with USE_HOST_PTR would leave the results undefined.", name));
    applyStrategy(buffer, strategy);
}

void applyStrategy(BufferSpec& buffer, Strategy strategy) {
    using enum HostPointer;
    constexpr std::array pointers{None, Copy, Use, Use, Alloc, None};
    constexpr std::array uploads{Via::Write, Via::Default, Via::Default, Via::Default, Via::Map, Via::Pinned};
    constexpr std::array downloads{Via::Read, Via::Read, Via::Map, Via::Map, Via::Map, Via::Pinned};
    const auto index = static_cast<std::size_t>(strategy);
    const bool isOutput = buffer.flags.kernel != KernelAccess::ReadOnly;
    buffer.flags.pointer = pointers[index];
    buffer.upload =
        buffer.fill.kind != Values::Kind::None && buffer.flags.hostMayWrite() ? uploads[index] : Via::Default;
    buffer.download = isOutput && buffer.flags.hostMayRead() ? downloads[index] : Via::Default;
}

} // namespace clwb
