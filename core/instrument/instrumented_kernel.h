#pragma once

#include "core/base/enum_names.h"
#include "core/instrument/program_outline.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clwb {

// A kernel rewritten with checks, and the tables that give its findings and its trace their meaning. device_layout.h
// tells how the host and the kernel exchange them.

/// What a kernel is rewritten for. A recording has all of Sanitize's checks too, so that a bad kernel does no harm.
enum class Purpose { Sanitize, Record };
constexpr auto namesOf(Purpose) {
    return std::array{"sanitize", "record"};
}

enum class AddressSpace { Private, Local, Global, Constant, Generic };
constexpr auto namesOf(AddressSpace) {
    return std::array{"private", "local", "global", "constant", "generic"};
}

/// What a finding's `value` holds is noted for each kind.
enum class SiteKind {
    Access,      ///< a load or a store; the offset in bytes from the object's start
    Index,       ///< a subscript of an array of known `length`; the index
    Pixel,       ///< an image read or write; `length` signed coordinates from bit 0, of 32 bits, or of 21 if three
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
    Unchecked,       ///< something that no check covers; `name` says what and why. It never has a finding
    // The rest appear only in a recording: see recording_layout.h.
    Entry,      ///< a function's start, which sets its parameters
    Statement,  ///< a declaration, an expression, a jump, a condition, or one of the three parts of a for loop's head
    Resumption, ///< a call of the user's function `name` has returned, and the caller's statement goes on
    Branch,     ///< the outcome of the condition of an if, a loop, or a switch, which has that `name`
    Assignment, ///< the private variable `object` gets a value, as a whole or in the lanes of `laneMask`
    Result,     ///< the value that a function returns
    Operations  ///< an operand of ?:, && or || that has `flops`, and that need not be evaluated with its statement
};
constexpr auto namesOf(SiteKind) {
    return std::array{"access",     "index",     "pixel",     "variable",     "division",   "multiply24",
                      "conversion", "overflow",  "split",     "lost_pointer", "barrier",    "sub_group_barrier",
                      "fence",      "unchecked", "entry",     "statement",    "resumption", "branch",
                      "assignment", "result",    "operations"};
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

    // Only for Purpose::Record. The indices are into the tables of the ProgramOutline.
    AddressSpace space = AddressSpace::Private; ///< of an Access, as its pointer's type says; Global for a Pixel
    std::size_t type = 0; ///< of the value of an Access, a Pixel, an Assignment or a Result, with all its lanes
    /// The Access uses only some of the bytes that its events name: a lane chosen at run time, a packed member, a
    /// strided copy.
    bool hasRoughExtent = false;
    std::uint32_t object = 0; ///< of an Assignment
    std::uint32_t flops = 0;  ///< float operations in one execution of a Statement or of Operations
    // Of an Entry, a Statement or a Resumption.
    std::size_t function = 0;
    std::size_t position = 0;        ///< where it ends, which decides the variables in scope
    std::optional<std::size_t> loop; ///< the innermost of its function, counting a loop's condition and increment
    bool isLoopCondition = false;
    bool hasBarrier = false;             ///< it calls barrier() itself
    std::vector<std::uint32_t> declares; ///< the variables' objects that have no value until something sets them again
};

/// What a pointer may point into: a kernel's argument, or a variable.
struct MemoryObject {
    std::string name;
    AddressSpace space = AddressSpace::Private;
    std::optional<std::size_t> parameter; ///< its position, if it is the kernel's argument
    std::uint64_t elementBytes = 0;       ///< 0 if only the device's compiler knows
    std::uint64_t elements = 0;           ///< of a variable; 0 for an argument
    std::size_t type = 0; ///< for Purpose::Record: a variable's whole type, or what an argument points to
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
    Purpose purpose = Purpose::Sanitize;
    ProgramOutline outline;  ///< empty unless the purpose is Record
    bool usesGroups = false; ///< what it computes may depend on the local size
};

} // namespace clwb
