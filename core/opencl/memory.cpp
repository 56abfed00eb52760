#include "core/opencl/memory.h"

#include <algorithm>

namespace clwb {
namespace {

template <class Result, class Enum>
Result pick(Enum value, std::initializer_list<Result> choices) {
    return std::data(choices)[static_cast<std::size_t>(value)];
}

cl_mem_flags bitsOf(const MemoryFlags& flags) {
    return pick<cl_mem_flags>(flags.kernel, {0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}) |
           pick<cl_mem_flags>(flags.pointer, {0, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR,
                                              CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR}) |
           pick<cl_mem_flags>(flags.host, {0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS});
}

/// Not every driver knows that no kernel access means READ_WRITE.
MemoryFlags withKernelAccess(MemoryFlags flags) {
    if (flags.kernel == KernelAccess::Default)
        flags.kernel = KernelAccess::ReadWrite;
    return flags;
}

const std::byte* borrowedBy(const MemoryFlags& flags, const void* host) {
    return flags.pointer == HostPointer::Use ? static_cast<const std::byte*>(host) : nullptr;
}

cl_image_format nativeFormat(const ImageFormat& format) {
    return {
        pick<cl_channel_order>(format.order,
                               {CL_R, CL_A, CL_RG, CL_RA, CL_RGBA, CL_BGRA, CL_ARGB, CL_INTENSITY, CL_LUMINANCE}),
        pick<cl_channel_type>(format.channelType, {CL_SNORM_INT8, CL_SNORM_INT16, CL_UNORM_INT8, CL_UNORM_INT16,
                                                   CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32, CL_UNSIGNED_INT8,
                                                   CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT, CL_FLOAT})};
}

} // namespace

Memory Memory::buffer(const Context& context, std::string name, const MemoryFlags& flags, std::uint64_t sizeBytes,
                      void* host) {
    cl_int code = CL_SUCCESS;
    const cl::Buffer handle(context.handle(), bitsOf(withKernelAccess(flags)), sizeBytes,
                            flags.takesHostPointer() ? host : nullptr, &code);
    check(code, "clCreateBuffer", name);
    return {handle, std::move(name), flags, sizeBytes, std::nullopt, borrowedBy(flags, host)};
}

Memory Memory::image2d(const Context& context, std::string name, const MemoryFlags& flags, const ImageShape& shape,
                       void* host) {
    const cl_image_format format = nativeFormat(shape.format);
    cl_int code = CL_SUCCESS;
    const cl::Image2D handle(context.handle(), bitsOf(withKernelAccess(flags)),
                             cl::ImageFormat(format.image_channel_order, format.image_channel_data_type), shape.width,
                             shape.height, 0, flags.takesHostPointer() ? host : nullptr, &code);
    check(code, "clCreateImage", name);
    return {handle, std::move(name),        flags, shape.width * shape.height * shape.format.pixelType().sizeBytes(),
            shape,  borrowedBy(flags, host)};
}

Memory Memory::subBuffer(std::string subName, const MemoryFlags& ownFlags, std::uint64_t offsetBytes,
                         std::uint64_t bytes) const {
    const cl_buffer_region region{offsetBytes, bytes};
    cl_int code = CL_SUCCESS;
    const cl::Memory sub(clCreateSubBuffer(handle(), bitsOf(ownFlags), CL_BUFFER_CREATE_TYPE_REGION, &region, &code),
                         false);
    check(code, "clCreateSubBuffer", subName);
    return {sub,   std::move(subName), ownFlags.inheriting(flags),
            bytes, std::nullopt,       borrowed ? borrowed + offsetBytes : nullptr};
}

bool supportsImageFormat(const Context& context, const MemoryFlags& flags, const ImageFormat& format) {
    std::vector<cl::ImageFormat> formats;
    check(context.handle().getSupportedImageFormats(bitsOf(withKernelAccess({flags.kernel})), CL_MEM_OBJECT_IMAGE2D,
                                                    &formats),
          "clGetSupportedImageFormats");
    const cl_image_format wanted = nativeFormat(format);
    return std::ranges::any_of(formats, [&](const cl::ImageFormat& offered) {
        return offered.image_channel_order == wanted.image_channel_order &&
               offered.image_channel_data_type == wanted.image_channel_data_type;
    });
}

cl::Sampler makeSampler(const Context& context, const SamplerSpec& spec) {
    const auto addressing =
        pick<cl_addressing_mode>(spec.addressing, {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                                   CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT});
    cl_int code = CL_SUCCESS;
    // CLHPP would call clCreateSamplerWithProperties, which 1.2 platforms lack.
    cl::Sampler sampler(clCreateSampler(context.handle()(), spec.normalized ? CL_TRUE : CL_FALSE, addressing,
                                        pick<cl_filter_mode>(spec.filter, {CL_FILTER_NEAREST, CL_FILTER_LINEAR}),
                                        &code));
    check(code, "clCreateSampler");
    return sampler;
}

} // namespace clwb
