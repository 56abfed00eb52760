#pragma once

#include "app/layer/objects.h"
#include "app/layer/programs.h"

namespace clwb::capturing {

struct GivenArgument {
    enum class Kind { Unseen, Bytes, Null, SvmPointer };

    Kind kind = Kind::Unseen;
    std::size_t size = 0;
    std::string bytes;
    std::shared_ptr<HeldObject> object; ///< the one that the bytes named when they were set
};

struct KernelSettings {
    std::vector<GivenArgument> arguments;
    bool reachesSvm = false;   ///< through pointers that are not arguments
    bool isIncomplete = false; ///< an argument could not be noted
};

struct KnownKernel {
    std::string name;
    NoteId nameNote = 0;
    cl_program program = nullptr;
    std::atomic<bool> wasConsidered{false}; ///< it is known that its next launch is not the first of its kind
    std::mutex mutex;
    KernelSettings settings; ///< guarded by the mutex
};

/// Keeps known<KnownKernel>() up to date.
void hookKernels(cl_icd_dispatch& calls);

} // namespace clwb::capturing
