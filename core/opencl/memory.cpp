#include "core/opencl/memory.h"

#include "core/base/format.h"
#include "core/model/opencl_constants.h"

#include <algorithm>

namespace clwb {
namespace {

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
    return {constantOf(format.order), constantOf(format.channelType)};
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

Memory Memory::ofImage(const Context& context, std::string name, const MemoryFlags& flags, const ImageShape& shape,
                       void* host) {
    const cl_image_format format = nativeFormat(shape.format);
    cl_int code = CL_SUCCESS;
    cl_image_desc description{};
    description.image_type = constantOf(shape.kind());
    description.image_width = shape.width;
    description.image_height = shape.height;
    description.image_depth = shape.depth;
    description.image_array_size = shape.layers;
    const cl::Memory handle(clCreateImage(context.handle()(), bitsOf(withKernelAccess(flags)), &format, &description,
                                          flags.takesHostPointer() ? host : nullptr, &code),
                            false);
    check(code, "clCreateImage", name);
    const std::uint64_t sizeBytes = shape.width * shape.rows() * shape.slices() * shape.format.pixelType().sizeBytes();
    return {handle, std::move(name), flags, sizeBytes, shape, borrowedBy(flags, host)};
}

Memory Memory::ofSvm(const Context& context, std::string name, KernelAccess access, Svm grain,
                     std::uint64_t sizeBytes) {
    const cl_svm_mem_flags bits =
        bitsOf(withKernelAccess({access})) | (grain == Svm::Fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
    auto* pointer = static_cast<std::byte*>(clSVMAlloc(context.handle()(), bits, sizeBytes, 0));
    check(pointer ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc", name); // the call gives no code
    const auto release = [owner = context.handle()](std::byte* allocation) { clSVMFree(owner(), allocation); };
    return {.name = std::move(name),
            .flags = {access},
            .sizeBytes = sizeBytes,
            .svm = grain,
            .svmAllocation = {pointer, release}};
}

void Memory::setAsArgument(cl::Kernel& kernel, cl_uint index, std::string_view subject) const {
    if (svm == Svm::None)
        check(kernel.setArg(index, handle), "clSetKernelArg", subject);
    else
        check(clSetKernelArgSVMPointer(kernel(), index, svmPointer()), "clSetKernelArgSVMPointer", subject);
}

Memory Memory::subBuffer(std::string subName, const MemoryFlags& ownFlags, std::uint64_t offsetBytes,
                         std::uint64_t bytes) const {
    if (svm != Svm::None)
        return {.name = std::move(subName),
                .flags = flags,
                .sizeBytes = bytes,
                .svm = svm,
                .svmAllocation = svmAllocation,
                .svmOffsetBytes = svmOffsetBytes + offsetBytes};
    const cl_buffer_region region{offsetBytes, bytes};
    cl_int code = CL_SUCCESS;
    const cl::Memory sub(clCreateSubBuffer(handle(), bitsOf(ownFlags), CL_BUFFER_CREATE_TYPE_REGION, &region, &code),
                         false);
    check(code, "clCreateSubBuffer", subName);
    return {sub,   std::move(subName), ownFlags.inheriting(flags),
            bytes, std::nullopt,       borrowed ? borrowed + offsetBytes : nullptr};
}

bool supportsImageFormat(const Context& context, const MemoryFlags& flags, const ImageShape& image) {
    std::vector<cl::ImageFormat> formats;
    check(context.handle().getSupportedImageFormats(bitsOf(withKernelAccess({flags.kernel})), constantOf(image.kind()),
                                                    &formats),
          "clGetSupportedImageFormats");
    const cl_image_format wanted = nativeFormat(image.format);
    return std::ranges::any_of(formats, [&](const cl::ImageFormat& offered) {
        return offered.image_channel_order == wanted.image_channel_order &&
               offered.image_channel_data_type == wanted.image_channel_data_type;
    });
}

std::vector<std::uint64_t> largestImageSizes(const Device& device, ImageKind kind) {
    const auto limit = [&](cl_device_info name) { return device.info<std::size_t>(name); };
    if (kind == ImageKind::ThreeD)
        return {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
    std::vector<std::uint64_t> sizes{limit(CL_DEVICE_IMAGE2D_MAX_WIDTH)};
    if (kind == ImageKind::TwoD || kind == ImageKind::TwoDArray)
        sizes.push_back(limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    if (kind == ImageKind::OneDArray || kind == ImageKind::TwoDArray)
        sizes.push_back(limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE));
    return sizes;
}

std::string whyNoSvm(const Device& device, Svm grain) {
    const auto offered =
        abilitiesOf(device).hasVersion("2.0") ? device.info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) : 0;
    if ((offered & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) == 0)
        return formatted("{} has no shared virtual memory", device.summary.name);
    if (grain == Svm::Fine && (offered & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0)
        return formatted("{} has only coarse-grained SVM", device.summary.name);
    return {};
}

cl::Sampler makeSampler(const Context& context, const SamplerSpec& spec) {
    cl_int code = CL_SUCCESS;
    // CLHPP would call clCreateSamplerWithProperties, which 1.2 platforms lack.
    cl::Sampler sampler(clCreateSampler(context.handle()(), spec.normalized ? CL_TRUE : CL_FALSE,
                                        constantOf(spec.addressing), constantOf(spec.filter), &code));
    check(code, "clCreateSampler");
    return sampler;
}

} // namespace clwb
