#pragma once

#include "core/report/report.h"

namespace clwb {

/// One line of the timings, as the window and the terminal show them.
struct TimingRow {
    enum class Kind { Transfer, Kernel, Host, Build };

    Kind kind = Kind::Transfer;
    std::string what;
    std::string where;
    std::optional<std::int64_t> durationNs; ///< for a step in a loop, that of all its passes
    std::string note;
};

/// The verdict pass's commands, with each kernel's median in place of its first launch, then the elapsed time if there
/// is a loop, the host's references and the build.
std::vector<TimingRow> timingRows(const Report& report);

} // namespace clwb
