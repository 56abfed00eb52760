#include "core/engine/setup.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/host/host_array.h"
#include "core/plan/simulation.h"

#include <algorithm>

namespace clwb {
namespace {

std::string sizesText(const std::vector<std::uint64_t>& sizes) {
    std::vector<std::string> texts;
    for (const std::uint64_t size : sizes)
        texts.push_back(grouped(size));
    return joined(texts, " × ");
}

std::uint64_t largestDivisor(std::uint64_t of, std::uint64_t atMost) {
    while (of % atMost != 0)
        --atMost;
    return atMost;
}

Int128 productOf(const std::vector<std::uint64_t>& sizes) {
    Int128 product = 1;
    for (const std::uint64_t size : sizes)
        product = std::min(product * size, Int128{1} << 63);
    return product;
}

WorkSize checkedWorkSize(const PlannedStep& step, const Program& program, const KernelLimits& kernel,
                         const Device& device) {
    WorkSize size{step.global, step.local, step.offset};
    const std::string& name = step.spec.subject();
    const auto refuseSize = [&](const char* key, const std::string& message) {
        refuse(Code::BadWorkSize, pointerTo(step.pointer, key), message);
    };
    const Int128 indexable = Int128{1} << std::min<cl_uint>(63, device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS));
    if (productOf(size.global) >= indexable)
        refuseSize("global", formatted("{} work-items are more than {} can index: launch fewer", sizesText(size.global),
                                       device.summary.name));
    if (kernel.requiredSize[0] != 0) {
        const std::vector<std::uint64_t> all(kernel.requiredSize.begin(), kernel.requiredSize.end());
        const std::vector<std::uint64_t> required(all.begin(), all.begin() + std::ssize(size.global));
        if (productOf(required) != productOf(all) || (!size.local.empty() && size.local != required))
            refuseSize("local",
                       formatted("{} has reqd_work_group_size({}, {}, {}): launch it with exactly that local size",
                                 name, all[0], all[1], all[2]));
        size.local = required; // drivers differ on what an omitted size means here
    }
    if (productOf(size.local) > kernel.workGroupSize)
        refuseSize("local",
                   formatted("the local size {} is more than the {} work-items that a group of {} can have on {}: "
                             "make it smaller",
                             sizesText(size.local), grouped(kernel.workGroupSize), name, device.summary.name));
    const auto widest = device.info<std::vector<std::size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    for (std::size_t d = 0; d < size.local.size(); ++d) {
        const std::uint64_t global = size.global[d], local = size.local[d];
        if (d < widest.size() && local > widest[d])
            refuseSize("local",
                       formatted("the local size {} in dimension {} is above the limit of {} on {}: make it smaller",
                                 grouped(local), d, grouped(widest[d]), device.summary.name));
        if (const std::string missing = global % local == 0 ? "" : program.missingForNonUniformGroups(device);
            !missing.empty())
            refuseSize("local",
                       formatted("the local size {} does not divide the global size {}{}: use a local size of {}, "
                                 "or round the global size up to {} and check the index in the kernel. A smaller "
                                 "last group needs {}",
                                 local, global, size.local.size() > 1 ? formatted(" in dimension {}", d) : "",
                                 largestDivisor(global, local), (global / local + 1) * local, missing));
    }
    return size;
}

void checkKernelMemory(Setup& setup, std::size_t index, const KernelLimits& kernel, const Device& device) {
    const PlannedStep& step = setup.plan.steps[index];
    Int128 localBytes = kernel.localBytes;
    for (const BoundArgument& argument : setup.schedule.steps[index].arguments) {
        localBytes += argument.localBytes;
        if (argument.parameter.kind != ParameterKind::Constant || !argument.buffer)
            continue;
        const PlannedBuffer& buffer = setup.plan.buffers[*argument.buffer];
        const auto limit = device.info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
        if (buffer.sizeBytes() > limit)
            refuse(
                Code::TooLarge, buffer.pointer + "/count",
                formatted("{} has {}, and {} allows {} in constant memory: make it smaller, or declare {} global const",
                          buffer.name, bytesText(buffer.sizeBytes()), device.summary.name, bytesText(limit),
                          argument.parameter.name));
        std::uint64_t& guard = setup.guardElements[buffer.root];
        guard = std::min(guard, (limit - buffer.sizeBytes()) / buffer.type.sizeBytes());
    }
    if (const auto limit = device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE); localBytes > limit)
        refuse(Code::TooLarge, step.pointer + "/args",
               formatted("{} needs {} of local memory, and {} has {}: use smaller local arrays", step.spec.subject(),
                         bytesText(static_cast<std::uint64_t>(std::min<Int128>(localBytes, UINT64_MAX))),
                         device.summary.name, bytesText(limit)));
}

/// A signature tells only whether an image is writable, so binding cannot see that a `read_write` image is read too.
void checkReadWriteImages(const Setup& setup, std::size_t index) {
    const PlannedStep& step = setup.plan.steps[index];
    const std::vector<BoundArgument>& arguments = setup.schedule.steps[index].arguments;
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        const BoundArgument& argument = arguments[i];
        if (argument.parameter.kind != ParameterKind::Image || !argument.buffer)
            continue;
        const PlannedBuffer& image = setup.plan.buffers[*argument.buffer];
        if (image.flags.kernel == KernelAccess::WriteOnly && isReadWriteImage(setup.launches[index].kernel, i))
            refuse(Code::ArgumentMismatch, pointerTo(step.pointer + "/args", argument.parameter.name),
                   formatted("{}'s parameter {} is a read_write image, which the kernel may read, and {} is "
                             "WRITE_ONLY: change the flag or the qualifier",
                             step.spec.subject(), argument.parameter.name, image.name));
    }
}

void checkImage(const Setup& setup, const PlannedBuffer& buffer, const ImageShape& image, const Device& device) {
    const std::string at = buffer.pointer + "/image";
    if (!device.summary.images)
        refuse(at, formatted("{} is an image, and {} has no images: choose another device", buffer.name,
                             device.summary.name));
    const std::vector<std::uint64_t> sizes = image.sizes(), largest = largestImageSizes(device, image.kind());
    if (!std::ranges::equal(sizes, largest, std::less_equal()))
        refuse(Code::TooLarge, at,
               formatted("{} is {} pixels, and {} allows {} for an {}: make it smaller", buffer.name, sizesText(sizes),
                         device.summary.name, sizesText(largest), nameOf(image.kind())));
    if (!supportsImageFormat(setup.context, buffer.flags, image))
        refuse(at, formatted("{} has no images of {} {} as an {}: RGBA with FLOAT or UNORM_INT8 works on every device",
                             device.summary.name, nameOf(image.format.order), nameOf(image.format.channelType),
                             nameOf(image.kind())));
}

void checkSvm(const PlannedBuffer& buffer, const Device& device) {
    if (const std::string why = buffer.svm == Svm::None ? "" : whyNoSvm(device, buffer.svm); !why.empty())
        refuse(buffer.pointer + "/svm",
               formatted("{} is {}-grained SVM, and {}: change its 'svm', or choose another device", buffer.name,
                         nameOf(buffer.svm), why));
}

void checkAllocations(Setup& setup, const Device& device) {
    const auto largest = device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < setup.plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = setup.plan.buffers[i];
        if (!buffer.ownsMemory())
            continue;
        match(
            buffer.storage, [&](const LinearStorage&) { checkSvm(buffer, device); },
            [&](const ImageShape& image) { checkImage(setup, buffer, image, device); });
        if (buffer.sizeBytes() > largest)
            refuse(Code::TooLarge, buffer.pointer + "/count",
                   formatted("{} needs {}, and {} allocates at most {} at once: use at most {}", buffer.name,
                             bytesText(buffer.sizeBytes()), device.summary.name, bytesText(largest),
                             counted(largest / buffer.type.sizeBytes(), "element")));
        setup.guardElements[i] =
            std::min(setup.guardElements[i], (largest - buffer.sizeBytes()) / buffer.type.sizeBytes());
        total += setup.bytesWithGuard(i);
    }
    if (const auto memory = device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE); total > memory)
        refuse(Code::TooLarge, "/buffers",
               formatted("the buffers and their guards need {} together, and {} has {}: make them smaller",
                         bytesText(total), device.summary.name, bytesText(memory)));
}

void checkHostMemory(const Setup& setup) {
    const bool sharesMemory = setup.devices.front().summary.kind == DeviceKind::Cpu;
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < setup.plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = setup.plan.buffers[i];
        const bool driverCopy = buffer.flags.pointer != HostPointer::Use && sharesMemory;
        if (buffer.ownsMemory())
            total +=
                setup.bytesWithGuard(i) *
                (1U + setup.needsHostArray(i) +
                 ((setup.checks.memory[i].isReadBack || setup.checks.memory[i].isExposed) && !setup.isPureOutput(i)) +
                 driverCopy);
    }
    for (const Check& check : setup.checks.checks)
        if (check.snapshotStep)
            total += check.layout(setup.plan).sizeBytes();
    constexpr std::uint64_t alwaysFits = std::uint64_t{32} << 20;
    if (const auto available = total > alwaysFits ? availableMemoryBytes() : std::nullopt;
        available && total > *available + setup.reclaimableBytes)
        refuse(Code::TooLarge, "/buffers",
               formatted("the run needs {} of host memory for the buffers and their copies, and {} is free: make them "
                         "smaller, or close other programs",
                         bytesText(total), bytesText(*available)));
}

} // namespace

std::uint64_t Setup::bytesWithGuard(std::size_t root) const {
    return plan.buffers[root].sizeBytes() + guardElements[root] * plan.buffers[root].type.sizeBytes();
}

bool Setup::isPureOutput(std::size_t root) const {
    const PlannedBuffer& own = plan.buffers[root];
    const auto dependsOnIt = [&](const PlannedBuffer& other) {
        return (&other != &own && other.root == root) || std::ranges::count(other.expect.values.inputs, root) > 0;
    };
    return own.flags.kernel == KernelAccess::WriteOnly && !plan.isFilled(root) && !needsHostArray(root) &&
           std::ranges::none_of(plan.buffers, dependsOnIt) && std::ranges::all_of(plan.steps, &PlannedStep::launch);
}

bool Setup::isPinned(std::size_t root) const {
    return std::ranges::any_of(plan.buffers,
                               [&](const PlannedBuffer& buffer) {
                                   return buffer.root == root &&
                                          (buffer.upload == Via::Pinned || buffer.download == Via::Pinned);
                               }) ||
           std::ranges::any_of(plan.steps, [&](const PlannedStep& step) {
               return step.via == Via::Pinned && plan.buffers[step.buffer].root == root;
           });
}

bool Setup::needsHostArray(std::size_t root) const {
    // A step that only reads the host's array needs one too, since a further run starts from other values.
    const auto usesHostArray = [&](const PlannedStep& step) {
        return std::ranges::any_of(step.accesses, [&](const Access& access) {
            return access.onHost && plan.buffers[access.buffer].root == root;
        });
    };
    return isPinned(root) || plan.buffers[root].flags.pointer == HostPointer::Use ||
           std::ranges::any_of(plan.steps, usesHostArray);
}

void checkLimits(Setup& setup, const Program& program) {
    const Plan& plan = setup.plan;
    for (const MemoryCheck& memory : setup.checks.memory)
        setup.guardElements.push_back(memory.guardElements);
    for (const Device& device : setup.devices)
        checkAllocations(setup, device);
    setup.launches.resize(plan.steps.size());
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        const PlannedStep& step = plan.steps[i];
        if (!step.launch())
            continue;
        const Device& device = setup.devices[setup.queues[step.spec.queue].device];
        const cl::Kernel kernel = program.kernel(step.spec.subject());
        const KernelLimits limits = limitsOf(kernel, device);
        setup.launches[i] = {kernel, checkedWorkSize(step, program, limits, device)};
        if (WorkSize& size = setup.launches[i].size; setup.isSimulated && size.local.empty())
            size.local = realisticLocalSize(size.global);
        checkKernelMemory(setup, i, limits, device);
        checkReadWriteImages(setup, i);
    }
    checkHostMemory(setup);
}

std::optional<Diagnostic> misalignment(const Plan& plan, const PlannedBuffer& buffer) {
    const std::uint64_t step = alignmentInElements(plan.scope.alignmentBytes, buffer.type);
    if (buffer.origin != PlannedBuffer::Origin::SubBuffer || buffer.svm != Svm::None || buffer.firstElement % step == 0)
        return std::nullopt;
    const std::uint64_t below = buffer.firstElement / step * step;
    const bool aboveFits = below + step < plan.buffers[buffer.root].count;
    return Diagnostic{Severity::Warning, Code::MisalignedSubBuffer,
                      formatted("{} starts at byte {}; this device needs a multiple of {}: use element {}{}",
                                buffer.name, buffer.offsetBytes(), plan.scope.alignmentBytes, below,
                                aboveFits ? formatted(" or {}", below + step) : ""),
                      buffer.pointer + "/first_element"};
}

} // namespace clwb
