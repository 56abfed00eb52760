#pragma once

#include "core/base/enum_names.h"

#include <cstdint>
#include <span>

namespace clwb {

enum class InfoGroup {
    Identity,
    Execution,
    Memory,
    Arithmetic,
    Queues,
    Compiler,
    Images,
    Sharing,
    Vendor,
    Extensions,
    Features,
    Formats
};
constexpr auto namesOf(InfoGroup) {
    return std::array{"Identity",
                      "Execution",
                      "Memory",
                      "Arithmetic",
                      "Queues",
                      "Compiler",
                      "Images",
                      "Sharing and splitting",
                      "The vendor's own",
                      "Extensions",
                      "OpenCL C features",
                      "2-D image formats"};
}

/// A constant from the OpenCL headers.
struct Symbol {
    std::uint64_t value;
    const char* name; ///< "CL_FP_DENORM", as the JSON has it
    const char* text; ///< "denorm", as people read it
};

/// One clGet*Info query. The tables of these feed the window, the text and the JSON.
struct Query {
    enum class Type {
        Text,
        Bool,
        Count,
        Hex,
        Bytes,
        Bits,
        Megahertz,
        Nanoseconds,
        Version,
        Extents,    ///< a size_t for each dimension
        Sizes,      ///< size_t values
        Counts,     ///< cl_uint values
        Choice,     ///< one of the symbols
        Flags,      ///< a bitfield of the symbols
        Choices,    ///< a list of the symbols, as cl_uint
        Properties, ///< a property list whose keys are the symbols; its values are left out
        Switches,   ///< a cl_bool for each of the symbols
        Handle,     ///< pointers to other objects
        NamedVersions,
        Uuid,
        PciAddress,
        AmdTopology,
        QueueFamilies
    };

    std::uint32_t id;
    const char* key;
    Type type;
    const char* needs; ///< versions and extensions, of which one must be there; empty for OpenCL 1.0
    InfoGroup group;
    const char* label;
    const char* why;
    std::span<const Symbol> symbols;
};

std::span<const Query> platformQueries();
std::span<const Query> deviceQueries();
std::span<const Query> contextQueries();
std::span<const Query> queueQueries();
std::span<const Query> memoryQueries();
std::span<const Query> programQueries();
std::span<const Query> kernelQueries();
std::span<const Query> workGroupQueries();

} // namespace clwb
