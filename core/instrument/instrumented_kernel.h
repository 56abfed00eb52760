#pragma once

#include "core/base/enum_names.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clwb {

// A kernel rewritten with checks, and the tables that give its findings and its trace their meaning. device_layout.h
// tells how the host and the kernel exchange them.

enum class AddressSpace { Private, Local, Global, Constant, Generic };
constexpr auto namesOf(AddressSpace) {
    return std::array{"private", "local", "global", "constant", "generic"};
}

/// What a finding's `value` holds is noted for each kind.
enum class SiteKind {
    Access,      ///< a load or a store; the offset in bytes from the object's start
    Index,       ///< a subscript of an array of known `length`; the index
    Pixel,       ///< an image read or write; x in the low 32 bits and y in the high ones, both signed
    Variable,    ///< a read of a private scalar or vector that was declared without a value
    Division,    ///< an integer division or remainder
    Multiply24,  ///< an operand of mul24 or mad24; the operand, or 0 for a vector
    Conversion,  ///< a float that becomes an integer of the type `name`; the bits of the value as a float, or 0 for a
                 ///< vector
    Overflow,    ///< signed arithmetic in the type `name`
    Split,       ///< a condition or an early exit that decides whether a barrier is reached
    LostPointer, ///< a pointer from memory or from an integer, whose object is looked up by its address
    Barrier,     ///< appears only in the trace
    SubGroupBarrier, ///< appears only in the trace
    Fence,           ///< mem_fence and its kin; appears only in the trace
    Unchecked        ///< something that no check covers; `name` says what and why. It never has a finding
};
constexpr auto namesOf(SiteKind) {
    return std::array{"access",   "index", "pixel",        "variable", "division",          "multiply24", "conversion",
                      "overflow", "split", "lost_pointer", "barrier",  "sub_group_barrier", "fence",      "unchecked"};
}

/// One place in the source that has a check, or that adds an event to the trace.
struct Site {
    SiteKind kind = SiteKind::Access;
    std::string file;
    int line = 0;
    std::string text; ///< the expression after preprocessing, cut short if it is long
    std::string name; ///< the array, image, variable, function or type that the kind is about

    // Of an Access, an Index or a Pixel.
    bool reads = false;
    bool writes = false;
    std::uint64_t length = 0; ///< of an Index's array

    // Of an Access.
    std::uint64_t bytes = 0;    ///< 0 if only the device's compiler knows, as for a struct
    std::uint32_t lanes = 1;    ///< the bytes are this many equal parts: 4 for a float3
    std::uint32_t laneMask = 1; ///< the parts that are really read or written
    bool isAtomic = false;
    bool isCompareAndSwap = false;
    bool isVolatile = false;
    bool isRecord = false;       ///< a whole struct or union, whose padding need never have been written
    bool isCollective = false;   ///< an async copy, which the whole group makes together; only its first item traces it
    bool storesConstant = false; ///< every item stores the same literal value
};

/// What a pointer may point into: a kernel's argument, or a variable.
struct MemoryObject {
    std::string name;
    AddressSpace space = AddressSpace::Private;
    std::optional<std::size_t> parameter; ///< its position, if it is the kernel's argument
    std::uint64_t elementBytes = 0;       ///< 0 if only the device's compiler knows
    std::uint64_t elements = 0;           ///< of a variable; 0 for an argument
};

/// The first two of every table of objects.
constexpr std::uint32_t unknownObject = 0, nullObject = 1;

struct InstrumentedKernel {
    std::string name;
    /// A whole program, which needs no header and no define. Built with -DCLWB_TRACE, it also writes the trace.
    std::string source;
    std::vector<Site> sites; ///< the first is a placeholder, since site 0 means "nothing found"
    std::vector<MemoryObject> objects;
    std::uint64_t scratchBytes = 0; ///< the largest access that may have to be sent to scratch memory
};

} // namespace clwb
