#pragma once

#include "core/base/enum_names.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace clwb {

enum class SanitizeMethod { Instrumented, Oclgrind };
constexpr auto namesOf(SanitizeMethod) {
    return std::array{"instrumented", "oclgrind"};
}

/// A place in the source that Sanitize could not check, or not fully.
struct UncheckedPlace {
    std::string file;
    int line = 0;
    std::string reason;      ///< what was not checked there, and why
    std::uint64_t count = 0; ///< of the work-items or accesses concerned; 0 if they were not counted

    bool operator==(const UncheckedPlace&) const = default;
};

/// What a sanitized run looked at. With Oclgrind, only the method is set.
struct Coverage {
    SanitizeMethod method = SanitizeMethod::Instrumented;
    std::uint64_t itemsChecked = 0; ///< for bounds, arithmetic, private variables and barriers, over all launches

    // Races and unwritten local memory show only in a trace. These count the launches that could have either.
    std::uint64_t launches = 0;
    std::uint64_t launchesTraced = 0;
    std::uint64_t groups = 0;
    std::uint64_t groupsTraced = 0;
    std::uint64_t cutTraces = 0; ///< work-items that had more events than their share of the budget

    std::vector<UncheckedPlace> unchecked;
    std::int64_t timeWithChecksNs = 0; ///< of all launches, without their traces. It is not the kernel's own time

    /// Never with Oclgrind, which misses uninitialised memory.
    bool isComplete() const {
        return method == SanitizeMethod::Instrumented && groupsTraced == groups && cutTraces == 0 && unchecked.empty();
    }
};

} // namespace clwb
