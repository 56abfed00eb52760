#pragma once

#include "core/model/image.h"
#include "core/model/memory_flags.h"
#include "core/opencl/context.h"

namespace clwb {

/// A buffer, a sub-buffer, an image, or a range of shared virtual memory (SVM). Copies are handles to the same memory.
struct Memory {
    cl::Memory handle; ///< null for SVM
    std::string name;
    MemoryFlags flags; ///< the flags in effect
    std::uint64_t sizeBytes = 0;
    std::optional<ImageShape> image;
    const std::byte* borrowed = nullptr; ///< with USE_HOST_PTR, where it starts in the host's array
    Svm svm = Svm::None;
    /// The whole SVM allocation. It is freed with its last Memory, when no command may be using it any more.
    std::shared_ptr<std::byte> svmAllocation;
    std::uint64_t svmOffsetBytes = 0;

    /// `host` is passed on only where the flags ask for it. With USE_HOST_PTR it must outlive the object.
    static Memory buffer(const Context& context, std::string name, const MemoryFlags& flags, std::uint64_t sizeBytes,
                         void* host);
    static Memory ofImage(const Context& context, std::string name, const MemoryFlags& flags, const ImageShape& shape,
                          void* host);
    static Memory ofSvm(const Context& context, std::string name, KernelAccess access, Svm grain,
                        std::uint64_t sizeBytes);
    /// Of SVM, this is a pointer into the same allocation.
    Memory subBuffer(std::string name, const MemoryFlags& ownFlags, std::uint64_t offsetBytes,
                     std::uint64_t bytes) const;

    std::byte* svmPointer() const { return svmAllocation.get() + svmOffsetBytes; }
    void setAsArgument(cl::Kernel& kernel, cl_uint index, std::string_view subject = {}) const;
};

bool supportsImageFormat(const Context& context, const MemoryFlags& flags, const ImageShape& image);
/// The device's limit for each of the sizes of an image of this kind.
std::vector<std::uint64_t> largestImageSizes(const Device& device, ImageKind kind);
/// The sentence that says that the device lacks SVM of this grain. Empty if it has it.
std::string whyNoSvm(const Device& device, Svm grain);
cl::Sampler makeSampler(const Context& context, const SamplerSpec& spec);

} // namespace clwb
