#pragma once

#include "core/model/image.h"
#include "core/model/memory_flags.h"
#include "core/opencl/context.h"

namespace clwb {

/// A buffer, a sub-buffer or a 2-D image. Copies are handles to the same memory.
struct Memory {
    cl::Memory handle;
    std::string name;
    MemoryFlags flags; ///< the flags in effect
    std::uint64_t sizeBytes = 0;
    std::optional<ImageShape> image;
    const std::byte* borrowed = nullptr; ///< with USE_HOST_PTR, where it starts in the host's array
    Svm svm = Svm::None;

    /// `host` is passed on only where the flags ask for it. With USE_HOST_PTR it must outlive the object.
    static Memory buffer(const Context& context, std::string name, const MemoryFlags& flags, std::uint64_t sizeBytes,
                         void* host);
    static Memory image2d(const Context& context, std::string name, const MemoryFlags& flags, const ImageShape& shape,
                          void* host);
    Memory subBuffer(std::string name, const MemoryFlags& ownFlags, std::uint64_t offsetBytes,
                     std::uint64_t bytes) const;
};

bool supportsImageFormat(const Context& context, const MemoryFlags& flags, const ImageFormat& format);
cl::Sampler makeSampler(const Context& context, const SamplerSpec& spec);

} // namespace clwb
