#include "core/model/memory_flags.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/report/diagnostic.h"

namespace clwb {
namespace {

enum class PointerFlag { Use, Alloc, Copy };
constexpr auto namesOf(PointerFlag) {
    return std::array{"USE_HOST_PTR", "ALLOC_HOST_PTR", "COPY_HOST_PTR"};
}

[[noreturn]] void refuseConflict(const std::string& at, const std::string& first, const std::string& second) {
    refuse(Code::IllegalFlags, at, formatted("{} and {} exclude each other: keep one", first, second));
}

template <class Group>
void choose(Group& chosen, Group flag, const std::string& at) {
    if (chosen != Group::Default && chosen != flag)
        refuseConflict(at, nameOf(chosen), nameOf(flag));
    chosen = flag;
}

[[noreturn]] void refuseUnknown(const std::string& at, std::string_view name) {
    std::vector<std::string> known;
    for (const auto& group : {allNames<KernelAccess>(), allNames<PointerFlag>(), allNames<HostAccess>()})
        known.insert(known.end(), group.begin(), group.end());
    refuse(Code::IllegalFlags, at, formatted("{} is not a buffer flag: {}", inQuotes(name), choiceHint(name, known)));
}

} // namespace

MemoryFlags MemoryFlags::parse(const std::vector<std::string>& names, const std::string& at) {
    constexpr std::string_view prefix = "cl_mem_";
    MemoryFlags flags;
    bool use = false, alloc = false, copy = false;
    for (const std::string& written : names) {
        std::string_view name = trimmed(written);
        if (lowered(name).starts_with(prefix))
            name.remove_prefix(prefix.size());
        if (const auto kernel = parseName<KernelAccess>(name))
            choose(flags.kernel, *kernel, at);
        else if (const auto host = parseName<HostAccess>(name))
            choose(flags.host, *host, at);
        else if (const auto pointer = parseName<PointerFlag>(name))
            (*pointer == PointerFlag::Use ? use : *pointer == PointerFlag::Alloc ? alloc : copy) = true;
        else
            refuseUnknown(at, name);
    }
    if (use && (alloc || copy))
        refuseConflict(at, nameOf(PointerFlag::Use), nameOf(alloc ? PointerFlag::Alloc : PointerFlag::Copy));
    if (use)
        flags.pointer = HostPointer::Use;
    else if (alloc)
        flags.pointer = copy ? HostPointer::AllocAndCopy : HostPointer::Alloc;
    else if (copy)
        flags.pointer = HostPointer::Copy;
    return flags;
}

std::vector<std::string> MemoryFlags::names() const {
    std::vector<std::string> names;
    if (kernel != KernelAccess::Default)
        names.push_back(nameOf(kernel));
    if (pointer == HostPointer::Use)
        names.push_back(nameOf(PointerFlag::Use));
    if (pointer == HostPointer::Alloc || pointer == HostPointer::AllocAndCopy)
        names.push_back(nameOf(PointerFlag::Alloc));
    if (pointer == HostPointer::Copy || pointer == HostPointer::AllocAndCopy)
        names.push_back(nameOf(PointerFlag::Copy));
    if (host != HostAccess::Default)
        names.push_back(nameOf(host));
    return names;
}

MemoryFlags MemoryFlags::inheriting(const MemoryFlags& parent) const {
    return {kernel == KernelAccess::Default ? parent.kernel : kernel, parent.pointer,
            host == HostAccess::Default ? parent.host : host};
}

bool MemoryFlags::widensKernelAccessOf(const MemoryFlags& parent) const {
    const bool limited = parent.kernel == KernelAccess::ReadOnly || parent.kernel == KernelAccess::WriteOnly;
    return limited && inheriting(parent).kernel != parent.kernel;
}

bool MemoryFlags::widensHostAccessOf(const MemoryFlags& parent) const {
    const MemoryFlags own = inheriting(parent);
    return (own.hostMayRead() && !parent.hostMayRead()) || (own.hostMayWrite() && !parent.hostMayWrite());
}

} // namespace clwb
