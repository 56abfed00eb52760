#pragma once

#include "core/engine/finding_text.h"

#include <map>

namespace clwb {

/// The findings of all launches of a run. Those of one line, kind and object fold into the first, with a count.
class FindingList {
public:
    void add(WordedFinding finding);
    /// Adds `count` to the place with this line and reason.
    void addUnchecked(const std::string& file, int line, const std::string& reason, std::uint64_t count = 0);

    /// Errors first, and then by line.
    std::vector<Diagnostic> diagnostics() const;
    std::vector<UncheckedPlace> unchecked() const;

private:
    std::map<std::tuple<Severity, Code, std::string, int, std::string>, WordedFinding> m_findings;
    std::map<std::tuple<std::string, int, std::string>, std::uint64_t> m_unchecked;
};

} // namespace clwb
