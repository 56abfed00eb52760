#pragma once

#include "core/report/diagnostic.h"

#include <cstdint>

namespace clwb {

/// A work-item at a place in the source, as Oclgrind names them.
struct SanitizerSite {
    std::string item; ///< "(2, 0, 0)"; empty for a whole group
    std::string file;
    int line = 0;
    int column = 0;
    std::string excerpt;
};

/// Oclgrind's reports of one fault. The details are those of the report from the lowest work-item.
struct SanitizerFinding {
    Code code = Code::InvalidAccess; ///< `opencl_error` where the simulator itself gave up
    std::string headline;            ///< "Invalid read of size 4 at global memory address 0x…"
    std::string kernel;
    std::string space; ///< "global", "local", "private" or "constant", where there is an address
    std::optional<std::uint64_t> address;
    std::string remark;               ///< "Only 2 out of 4 work-items executed barrier"
    std::vector<SanitizerSite> sites; ///< two for a race
    std::uint64_t count = 1;
};

struct SanitizerLog {
    std::vector<SanitizerFinding> findings;
    bool wasCut = false; ///< the log is incomplete, so the counts are lower bounds
};

/// Text that is not understood becomes a finding too, so that a new form of report is never taken for a clean run.
SanitizerLog parseSanitizerLog(std::string_view log);

} // namespace clwb
