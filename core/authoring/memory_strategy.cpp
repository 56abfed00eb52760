#include "core/authoring/memory_strategy.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb {

Svm svmOf(Strategy strategy) {
    return strategy == Strategy::CoarseSvm ? Svm::Coarse : strategy == Strategy::FineSvm ? Svm::Fine : Svm::None;
}

bool canBeSvm(const Experiment& experiment, const BufferSpec& buffer) {
    return !buffer.as<ImageSpec>() && buffer.flags.host == HostAccess::Default &&
           std::ranges::none_of(experiment.buffers, [&](const BufferSpec& other) {
               return other.parent() == buffer.name && other.flags != MemoryFlags{};
           });
}

void setSvm(Experiment& experiment, BufferSpec& buffer, Svm svm) {
    buffer.svm = svm;
    if (svm != Svm::None)
        buffer.flags = {buffer.flags.kernel};
    for (BufferSpec& region : experiment.buffers) {
        if (region.parent() != buffer.name)
            continue;
        region.svm = Svm::None;
        if (svm != Svm::None)
            region.flags = {};
    }
}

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
    if (svmOf(strategy) != Svm::None && !canBeSvm(experiment, buffer))
        refuse(Code::IllegalFlags, {}, formatted("{} is an image, or has flags that SVM cannot have.", name));
    setSvm(experiment, buffer, svmOf(strategy));
    applyStrategy(buffer, strategy);
}

void applyStrategy(BufferSpec& buffer, Strategy strategy) {
    using enum HostPointer;
    constexpr std::array pointers{None, Copy, Use, Use, Alloc, None, None, None};
    constexpr std::array uploads{Via::Write, Via::Default, Via::Default, Via::Default,
                                 Via::Map,   Via::Pinned,  Via::Map,     Via::Map};
    constexpr std::array downloads{Via::Read, Via::Read, Via::Map, Via::Map, Via::Map, Via::Pinned, Via::Map, Via::Map};
    const auto index = static_cast<std::size_t>(strategy);
    const bool isOutput = buffer.flags.kernel != KernelAccess::ReadOnly;
    buffer.svm = svmOf(strategy);
    buffer.flags.pointer = pointers[index];
    buffer.upload =
        buffer.fill.kind != Values::Kind::None && buffer.flags.hostMayWrite() ? uploads[index] : Via::Default;
    buffer.download = isOutput && buffer.flags.hostMayRead() ? downloads[index] : Via::Default;
}

} // namespace clwb
