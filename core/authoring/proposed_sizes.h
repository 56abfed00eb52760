#pragma once

#include "core/model/buffer_spec.h"
#include "core/source/kernel_usage.h"

namespace clwb {

/// How large a buffer must be, in terms of the launch's side N.
struct BufferFit {
    enum class Kind {
        Roomy, ///< no rule was found
        Fixed, ///< `number` elements, whatever N is
        Line,  ///< N elements
        Plane, ///< N + `number` rows of N elements
        Cube   ///< N planes
    };

    Kind kind = Kind::Roomy;
    std::uint64_t number = 0;
    bool isOnlyWritten = false;
    bool isCounter = false; ///< atomic functions change it, so it should start at 0
};

/// The numbers of a proposal.
struct ProposedSizes {
    std::uint64_t side = 16;                  ///< N: the global size in each dimension, and most integer arguments
    std::size_t dimensions = 1;               ///< those in which the global size is N
    std::uint64_t room = 0;                   ///< the elements of a buffer for which no rule was found
    std::vector<std::uint64_t> local;         ///< empty if the driver may choose
    bool kernelFixesLocal = false;            ///< by reqd_work_group_size or by its local arrays
    bool indicesAreKnown = false;             ///< so no integer in a buffer can lead an access astray
    std::map<std::string, BufferFit> buffers; ///< by the parameter's name; empty unless Clang has read the kernel
};

ProposedSizes proposeSizes(const KernelSignature& kernel, const std::vector<RecordType>& records,
                           const KernelUsage& usage);

/// The value for an integer argument that is no size, to judge by its name and type. Nothing for a size.
std::optional<std::uint64_t> fixedIntegerFor(const std::string& name, ScalarKind kind);

/// Of what a pointer points to. A type that the device did not tell counts as uint.
std::uint64_t bytesOfElement(const KernelParameter& parameter, const std::vector<RecordType>& records);

} // namespace clwb
