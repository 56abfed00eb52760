#pragma once

#include "core/base/element_type.h"

#include <optional>
#include <string>
#include <vector>

namespace clwb {

// What a debugger needs to know of a kernel's source: its functions, loops, variables and types. A "position" is a byte
// offset in the preprocessed program, and serves only to compare with other positions.

/// A type, as far as it is needed to show a value from its bytes.
struct ValueType {
    /// An Opaque value is an image, a sampler or an event, or a struct whose layout only the device's compiler knows.
    enum class Kind { Opaque, Number, Pointer, Array, Record };

    struct Member {
        std::string name; ///< empty for an unnamed struct or union within a struct
        std::uint64_t offsetBytes = 0;
        std::size_t type = 0;
    };

    Kind kind = Kind::Opaque;
    std::string name; ///< for people: "float4", "global int*", "float[16]", "Particle"
    /// 0 if it is not known. A value that arrives with another size is laid out otherwise on the device. For a scalar
    /// integer, that means a size_t of 32 bits.
    std::uint64_t bytes = 0;
    ElementType element;         ///< of a Number, which is a scalar or a vector
    std::size_t inner = 0;       ///< the type that an Array holds, or that a Pointer points to
    std::uint64_t length = 0;    ///< of an Array
    std::vector<Member> members; ///< of a Record. Those of a union overlap
};
constexpr auto namesOf(ValueType::Kind) {
    return std::array{"opaque", "number", "pointer", "array", "record"};
}

/// A variable or a parameter of a function. It is in scope at the positions from `begin` to `end`, both included.
struct OutlineVariable {
    std::uint32_t object = 0; ///< the MemoryObject that is the variable itself, which has its name and its type
    std::size_t function = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
    int line = 0;
    bool isParameter = false;
};

struct OutlineFunction {
    std::string name;
    std::string file;
    int line = 0;
    int lastLine = 0;
};

struct OutlineLoop {
    std::size_t function = 0;
    std::optional<std::size_t> parent; ///< the loop around it in the same function
    int line = 0;
    int lastLine = 0;
};

struct ProgramOutline {
    std::vector<ValueType> types;           ///< the first is Opaque, and stands for "not known"
    std::vector<OutlineFunction> functions; ///< the kernel is the last
    std::vector<OutlineLoop> loops;
    std::vector<OutlineVariable> variables; ///< in the order of their declarations
};

} // namespace clwb
