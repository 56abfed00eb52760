#pragma once

#include "core/base/enum_names.h"

#include <string>
#include <vector>

namespace clwb {

enum class KernelAccess { Default, ReadWrite, ReadOnly, WriteOnly };
constexpr auto namesOf(KernelAccess) {
    return std::array{"", "READ_WRITE", "READ_ONLY", "WRITE_ONLY"};
}

enum class HostPointer { None, Use, Alloc, Copy, AllocAndCopy };

enum class HostAccess { Default, ReadOnly, WriteOnly, NoAccess };
constexpr auto namesOf(HostAccess) {
    return std::array{"", "HOST_READ_ONLY", "HOST_WRITE_ONLY", "HOST_NO_ACCESS"};
}

/// Whether a buffer is shared virtual memory, and of which grain.
enum class Svm { None, Coarse, Fine };
constexpr auto namesOf(Svm) {
    return std::array{"", "coarse", "fine"};
}

/// One choice from each group of CL_MEM_ flags, so every value is one of the 80 legal sets.
struct MemoryFlags {
    KernelAccess kernel = KernelAccess::Default;
    HostPointer pointer = HostPointer::None;
    HostAccess host = HostAccess::Default;

    /// Prefix and letter case are optional. Throws a Failure at `at` for an unknown name or a conflict.
    static MemoryFlags parse(const std::vector<std::string>& names, const std::string& at);
    /// Without the CL_MEM_ prefix.
    std::vector<std::string> names() const;

    /// The flags in force for a sub-buffer that names these.
    MemoryFlags inheriting(const MemoryFlags& parent) const;
    bool widensKernelAccessOf(const MemoryFlags& parent) const;
    bool widensHostAccessOf(const MemoryFlags& parent) const;

    bool takesHostPointer() const { return pointer != HostPointer::None && pointer != HostPointer::Alloc; }
    bool hostMayRead() const { return host == HostAccess::Default || host == HostAccess::ReadOnly; }
    bool hostMayWrite() const { return host == HostAccess::Default || host == HostAccess::WriteOnly; }

    bool operator==(const MemoryFlags&) const = default;
};

} // namespace clwb
