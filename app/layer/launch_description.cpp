#include "app/layer/launch_description.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

/// An argument's bytes within the buffer that owns them. An image is its own root.
struct Stretch {
    std::size_t argument = 0;
    cl_mem handle = nullptr;
    cl_mem root = nullptr;
    std::size_t first = 0;
    std::size_t end = 0;
    cl_mem_flags flags = 0;
    std::optional<ImageNote> image;
};

Stretch stretchOf(std::size_t argument, cl_mem handle) {
    Stretch stretch{argument, handle, handle};
    stretch.flags = infoOf<cl_mem_flags>(driver.clGetMemObjectInfo, handle, CL_MEM_FLAGS);
    const auto type = infoOf<cl_mem_object_type>(driver.clGetMemObjectInfo, handle, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER) {
        if (const auto parent = infoOf<cl_mem>(driver.clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT)) {
            stretch.root = parent;
            stretch.first = infoOf<std::size_t>(driver.clGetMemObjectInfo, handle, CL_MEM_OFFSET);
        }
        stretch.end = stretch.first + infoOf<std::size_t>(driver.clGetMemObjectInfo, handle, CL_MEM_SIZE);
        return stretch;
    }
    const auto size = [&](cl_image_info name, std::initializer_list<cl_mem_object_type> typesWithIt) {
        return std::ranges::count(typesWithIt, type) > 0 ? infoOf<std::size_t>(driver.clGetImageInfo, handle, name) : 0;
    };
    const auto format = infoOf<cl_image_format>(driver.clGetImageInfo, handle, CL_IMAGE_FORMAT);
    const ImageNote& image = stretch.image.emplace(
        ImageNote{type, format.image_channel_order, format.image_channel_data_type, size(CL_IMAGE_WIDTH, {type}),
                  size(CL_IMAGE_HEIGHT, {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D}),
                  size(CL_IMAGE_DEPTH, {CL_MEM_OBJECT_IMAGE3D}),
                  size(CL_IMAGE_ARRAY_SIZE, {CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY})});
    stretch.end = size(CL_IMAGE_ELEMENT_SIZE, {type});
    for (const std::uint64_t extent : {image.width, image.height, image.depth, image.layers})
        stretch.end *= std::max<std::uint64_t>(extent, 1);
    return stretch;
}

/// Stretches that overlap become one memory, which is read through their root.
void addMemories(LaunchDescription& launch, std::vector<Stretch> stretches) {
    std::ranges::sort(stretches, {}, [](const Stretch& stretch) { return std::pair(stretch.root, stretch.first); });
    for (auto first = stretches.begin(), last = first; first != stretches.end(); first = last) {
        std::size_t end = first->end;
        MemoryNote memory{.flags = first->flags, .image = first->image};
        MemorySource source{first->handle};
        for (; last != stretches.end() && last->root == first->root && (last == first || last->first < end); ++last) {
            end = std::max(end, last->end);
            memory.isWritable |= (last->flags & CL_MEM_READ_ONLY) == 0;
            if (last->handle != first->handle) {
                source = {first->root, first->first};
                memory.flags = infoOf<cl_mem_flags>(driver.clGetMemObjectInfo, first->root, CL_MEM_FLAGS);
            }
            ArgumentNote& argument = launch.note.arguments[last->argument];
            argument.memory = static_cast<std::uint32_t>(launch.sources.size());
            argument.firstByte = last->first - first->first;
            argument.memoryBytes = last->end - last->first;
        }
        memory.bytes = end - first->first;
        launch.note.memories.push_back(memory);
        launch.sources.push_back(source);
    }
}

SamplerNote samplerNoteOf(cl_sampler sampler) {
    return {infoOf<cl_bool>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE,
            infoOf<cl_addressing_mode>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
            infoOf<cl_filter_mode>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE)};
}

} // namespace

LaunchDescription describeLaunch(KnownKernel& kernel) {
    LaunchDescription launch;
    const auto refused = [](std::string why) { return LaunchDescription{{.obstacle = std::move(why)}}; };
    std::unique_lock lock(kernel.mutex);
    const KernelSettings settings = kernel.settings;
    lock.unlock();
    const auto program = known<KnownProgram>().find(kernel.program);
    launch.note.program = program ? program->note : std::nullopt;
    if (!launch.note.program)
        return refused("the build of its program was not seen");
    if (settings.isIncomplete)
        return refused("one of its arguments could not be noted");
    if (settings.reachesSvm)
        return refused("it reaches shared virtual memory through pointers, which mean nothing in another process");

    std::vector<Stretch> stretches;
    for (std::size_t i = 0; i < settings.arguments.size(); ++i) {
        const GivenArgument& given = settings.arguments[i];
        if (given.kind == GivenArgument::Kind::SvmPointer)
            return refused(formatted("argument {} points to shared virtual memory (SVM), which is not captured", i));
        if (given.kind == GivenArgument::Kind::Unseen)
            return refused(formatted("argument {} was set by an extension's function, which bypasses the layer", i));
        ArgumentNote& argument = launch.note.arguments.emplace_back(ArgumentNote{given.size});
        if (given.kind == GivenArgument::Kind::Bytes)
            argument.bytes = given.bytes;
        if (!given.object || given.object->references <= 0)
            continue;
        if (given.object->obstacle)
            argument.obstacle = given.object->obstacle;
        else if (given.object->isSampler)
            argument.sampler = samplerNoteOf(static_cast<cl_sampler>(given.object->handle));
        else
            stretches.push_back(stretchOf(i, static_cast<cl_mem>(given.object->handle)));
    }
    addMemories(launch, std::move(stretches));
    return launch;
}

} // namespace clwb::capturing
