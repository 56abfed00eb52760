#pragma once

#include "core/base/named.h"

namespace clwb::capturing {

/// An application's build options, sorted by where an experiment takes them.
struct BuildOptions {
    std::vector<std::string> includeFolders;
    Named<std::string> numbers;      ///< macros that are whole numbers: as defines, they can be tuned
    Named<std::string> quotedMacros; ///< macros that needed quotes, which no two drivers read alike
    std::vector<std::string> words;  ///< all else, with each -D and -U joined to its macro

    bool operator==(const BuildOptions&) const = default;
};

/// Of several definitions of one macro, only the last is kept.
BuildOptions parseBuildOptions(std::string_view text);

} // namespace clwb::capturing
