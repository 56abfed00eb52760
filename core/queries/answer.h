#pragma once

#include "core/queries/query.h"
#include "core/report/info.h"

#include <functional>

namespace clwb {

/// The version and extensions of a platform or a device, which decide the queries that it may be asked.
struct Abilities {
    std::string version; ///< "OpenCL 3.0 CUDA"
    std::string extensions;

    /// Whether the version is `least`, such as "1.2", or a later one.
    bool hasVersion(std::string_view least) const;
    bool allows(const Query& query) const;
};

/// Names the object that a pointer in an answer stands for.
using HandleNamer = std::function<std::string(const void*)>;

/// A driver's answer as a typed value. Missing bytes read as zeros, and extra bytes are dropped.
InfoValue decodeAnswer(const Query& query, std::string_view bytes, const HandleNamer& nameOfHandle);

/// The symbol's name, or else the number in hexadecimal.
std::string symbolName(std::span<const Symbol> symbols, std::uint64_t value);

} // namespace clwb
