#pragma once

#include "core/instrument/clang.h"
#include "core/instrument/device_macros.h"
#include "core/model/sources.h"

namespace clwb {

/// The lines between two directives of an #if, which the compiler skips.
struct LeftOutLines {
    std::string file;
    int first = 0;
    int last = 0;

    bool operator==(const LeftOutLines&) const = default;
};

/// Whether a source or a header has an #if, an #ifdef or an #ifndef.
bool hasConditions(const Sources& sources);

/// `defines` are the experiment's, and `macros` answers macroQuestionsOf() the program. A branch of a header counts as
/// compiled if any #include of it compiles that branch. Throws a Failure if Clang cannot preprocess the program.
std::vector<LeftOutLines> findLeftOutLines(const Clang& clang, Sources sources, const Named<std::string>& defines,
                                           const DeviceMacros& macros);

} // namespace clwb
