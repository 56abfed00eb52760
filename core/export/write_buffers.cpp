#include "core/base/format.h"
#include "core/base/text.h"
#include "core/export/draft.h"

#include <algorithm>
#include <optional>
#include <string>

namespace clwb::exporting {
namespace {

using Origin = PlannedBuffer::Origin;

std::string flagsText(const Dialect& dialect, const PlannedBuffer& buffer) {
    Texts flags = buffer.ownFlags.names();
    if (flags.empty() && buffer.ownsMemory())
        flags = {"READ_WRITE"};
    if (buffer.svm == Svm::Fine)
        flags.emplace_back("SVM_FINE_GRAIN_BUFFER");
    for (std::string& flag : flags)
        flag = dialect.constant("CL_MEM_", buffer.svm == Svm::None ? "mem_flags" : "svm_mem_flags", flag);
    return flags.empty() ? "0" : joined(flags, " | ");
}

/// Whether all of this root is read at the end, so that a write to a wrong place in it shows.
bool isInspected(const Draft& draft, std::size_t root) {
    for (std::size_t i = 0; i < draft.plan.buffers.size(); ++i)
        if (draft.checks.memory[i].isReadBack && draft.plan.buffers[draft.plan.holderOf(i)].root == root)
            return true;
    return draft.checks.memory[root].isExposed;
}

/// Whether a kernel gets all of this root as constant memory, of which a device has little.
bool isConstantArgument(const Draft& draft, std::size_t root) {
    const auto isWholeRoot = [&](const PlannedBuffer& buffer) {
        return buffer.root == root && buffer.count == draft.plan.buffers[root].count;
    };
    for (const ScheduledStep& step : draft.schedule.steps)
        for (const BoundArgument& argument : step.arguments)
            if (argument.buffer && argument.parameter.kind == ParameterKind::Constant &&
                isWholeRoot(draft.plan.buffers[*argument.buffer]))
                return true;
    return false;
}

/// The regions that the steps may write; nothing if that is the whole buffer.
std::optional<Texts> writableRegions(const Draft& draft, std::size_t root) {
    const PlannedBuffer& whole = draft.plan.buffers[root];
    const unsigned lanes = whole.type.storedLanes();
    Texts regions;
    for (const std::size_t part : draft.checks.memory[root].writableParts) {
        const PlannedBuffer& buffer = draft.plan.buffers[part];
        if (buffer.ownsMemory())
            return std::nullopt;
        const std::string region = draft.dialect.list({draft.firstOf(buffer, lanes), draft.countOf(buffer, lanes)});
        if (std::ranges::count(regions, region) == 0)
            regions.push_back(region);
    }
    return regions;
}

std::string newImage(Draft& draft, const PlannedBuffer& buffer, const std::string& pointer) {
    const Dialect& dialect = draft.dialect;
    const BufferSpec* spec = draft.job.experiment.findBuffer(buffer.name);
    if (!spec)
        refuseExport(buffer.pointer, formatted("{}, which is a clone of an image", buffer.name));
    const ImageSpec& image = *spec->as<ImageSpec>();
    const std::string format = call(dialect.pick("cl::ImageFormat", "cl.ImageFormat"),
                                    {dialect.constant("CL_", "channel_order", nameOf(image.format.order)),
                                     dialect.constant("CL_", "channel_type", nameOf(image.format.channelType))});
    const ImageKind kind = buffer.image()->kind();
    if (!dialect.isCpp() && image.height.empty())
        refuseExport(buffer.pointer + "/image",
                     formatted("the {} {}, which PyOpenCL cannot transfer: export to C++", nameOf(kind), buffer.name));
    Texts sides;
    for (const Expr& side : {image.width, image.height, image.depth, image.layers})
        if (!side.empty())
            sides.push_back(draft.sizes.whole(side).text);
    Texts arguments{"context", flagsText(dialect, buffer), format};
    if (!dialect.isCpp()) {
        arguments.push_back("(" + joined(sides) + ")");
        if (!image.layers.empty())
            arguments.emplace_back("is_array=True");
        if (buffer.flags.takesHostPointer())
            arguments.push_back("hostbuf=" + pointer);
        return call("cl.Image", arguments);
    }
    // CLHPP takes the layers first, and after the sizes a pitch for each side but the first.
    if (!image.layers.empty())
        std::ranges::rotate(sides, sides.end() - 1);
    arguments.insert(arguments.end(), sides.begin(), sides.end());
    if (buffer.flags.takesHostPointer() || !image.layers.empty())
        arguments.insert(arguments.end(), sides.size() - 1, "0");
    if (buffer.flags.takesHostPointer())
        arguments.push_back(pointer);
    constexpr std::array classes{"cl::Image1D", "cl::Image1DArray", "cl::Image2D", "cl::Image2DArray", "cl::Image3D"};
    return call(classes[static_cast<std::size_t>(kind)], arguments);
}

/// Declares the allocation, with room for the guard, and gives the expression for its pointer.
std::string allocateSvm(Draft& draft, std::size_t root, const std::string& guardBytes) {
    const PlannedBuffer& buffer = draft.plan.buffers[root];
    const std::string allocation = draft.names.of(buffer.name, "allocation");
    draft.code.let(allocation,
                   call("allocate_svm", {draft.queues[0], flagsText(draft.dialect, buffer),
                                         draft.bytesOf(buffer) + (guardBytes.empty() ? "" : " + " + guardBytes)}));
    return allocation + draft.dialect.pick(".get()", "");
}

std::string newBuffer(Draft& draft, std::size_t root, const std::string& pointer) {
    const Dialect& dialect = draft.dialect;
    const PlannedBuffer& buffer = draft.plan.buffers[root];
    const std::string host = draft.hostOf(buffer);
    const auto regions = isInspected(draft, root) ? writableRegions(draft, root) : std::nullopt;
    if (draft.guardBytesOf(root) > 0 || regions) {
        if (!draft.hasGuards)
            draft.code.let("guards", "Guards" + dialect.pick("{" + draft.queues[0] + "}", "(" + draft.queues[0] + ")"));
        draft.hasGuards = true;
        std::string guardBytes = std::to_string(draft.guardBytesOf(root));
        if (isConstantArgument(draft, root))
            guardBytes = call("guard_within",
                              {"context", dialect.constant("CL_DEVICE_", "device_info", "MAX_CONSTANT_BUFFER_SIZE"),
                               draft.bytesOf(buffer), guardBytes});
        Texts arguments{dialect.string(buffer.name), flagsText(dialect, buffer), host, guardBytes};
        if (buffer.svm != Svm::None)
            arguments = {"guards", dialect.string(buffer.name), allocateSvm(draft, root, guardBytes), host, guardBytes};
        if (regions)
            arguments.push_back(dialect.pick("Regions", "") + dialect.list(*regions));
        return call(buffer.svm == Svm::None ? "guards.buffer" : "guarded_svm", arguments);
    }
    if (buffer.svm != Svm::None)
        return allocateSvm(draft, root, {});
    Texts arguments{"context", flagsText(dialect, buffer), draft.bytesOf(buffer)};
    if (buffer.flags.takesHostPointer())
        arguments.push_back(pointer);
    return call(dialect.pick("cl::Buffer", "cl.Buffer"), arguments);
}

void writeRoot(Draft& draft, std::size_t root) {
    const PlannedBuffer& buffer = draft.plan.buffers[root];
    if (draft.hasHostArray(root)) {
        const bool isPadded = buffer.type.storedLanes() != buffer.type.lanes;
        const std::string values = isPadded ? call("padded", {draft.valuesOf(buffer)}) : draft.valuesOf(buffer);
        draft.code.let(draft.hostOf(buffer), draft.isPinned(root) ? call("pinned_copy", {draft.queues[0], values})
                                             : isPadded           ? values
                                                                  : call("copy_of", {values}));
    }
    const std::string pointer = draft.hostOf(buffer) + draft.dialect.pick(".data()", "");
    const std::string memory = match(
        buffer.storage, [&](const LinearStorage&) { return newBuffer(draft, root, pointer); },
        [&](const ImageShape&) { return newImage(draft, buffer, pointer); });
    draft.code.let(draft.handleOf(buffer), memory);
    if (buffer.upload != Via::Default || !buffer.flags.takesHostPointer())
        draft.code.add(draft.transfer(buffer, true, buffer.upload,
                                      {draft.queues[0], draft.handleOf(buffer), draft.hostOf(buffer)}) +
                       ".wait()");
}

void writeSubBuffer(Draft& draft, const PlannedBuffer& buffer) {
    const PlannedBuffer& parent = draft.plan.buffers[buffer.root];
    const unsigned lanes = buffer.type.storedLanes();
    if (draft.hasHostArray(buffer.root))
        draft.code.let(draft.hostOf(buffer), call("part_of", {draft.hostOf(parent), draft.firstOf(buffer, lanes),
                                                              draft.countOf(buffer, lanes)}));
    const std::string whole = draft.handleOf(parent), origin = draft.firstOf(buffer, buffer.type.sizeBytes());
    draft.code.let(draft.handleOf(buffer),
                   buffer.svm == Svm::None
                       ? call("sub_buffer", {whole, flagsText(draft.dialect, buffer), origin, draft.bytesOf(buffer)})
                       : call("part_of_svm", {whole, origin}));
}

/// A program picks each transfer's call once, by the name of the buffer, so swapped names must be of one kind.
void checkSwaps(const Draft& draft) {
    const std::vector<StepSpec>& steps = draft.job.experiment.steps;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const auto* loop = steps[i].as<RepeatStep>();
        for (std::size_t pair = 0; loop && pair + 1 < loop->swap.size(); pair += 2) {
            const auto a = draft.plan.findBuffer(loop->swap[pair]), b = draft.plan.findBuffer(loop->swap[pair + 1]);
            if (a && b && draft.plan.buffers[*a].svm != draft.plan.buffers[*b].svm)
                refuseExport(pointerOfStep(steps, i) + "/swap",
                             formatted("the swap of {} and {}, which differ in their 'svm': make them agree",
                                       loop->swap[pair], loop->swap[pair + 1]));
        }
    }
}

} // namespace

void writeBuffers(Draft& draft) {
    checkSwaps(draft);
    draft.code.paragraph(draft.largestGuardBytes() > 0 ? "Buffers, each with a guard of so many bytes after its end"
                                                       : "Buffers");
    for (std::size_t i = 0; i < draft.plan.buffers.size(); ++i)
        if (draft.plan.buffers[i].ownsMemory())
            writeRoot(draft, i);
    draft.code.paragraph("Regions, by their origin and size in bytes");
    for (const PlannedBuffer& buffer : draft.plan.buffers)
        if (buffer.origin == Origin::SubBuffer)
            writeSubBuffer(draft, buffer);
}

} // namespace clwb::exporting
