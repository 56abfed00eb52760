#include "core/engine/finding_list.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb {

void FindingList::add(WordedFinding finding) {
    const Diagnostic& at = finding.diagnostic;
    const auto [kept, isNew] =
        m_findings.try_emplace({at.severity, at.code, at.file, at.line, finding.likeness}, finding);
    if (!isNew)
        kept->second.count += finding.count;
}

void FindingList::addUnchecked(const std::string& file, int line, const std::string& reason, std::uint64_t count) {
    m_unchecked[{file, line, reason}] += count;
}

std::vector<Diagnostic> FindingList::diagnostics() const {
    constexpr std::size_t mostFindings = 100;
    std::vector<Diagnostic> list, notes;
    for (const auto& [key, finding] : m_findings) {
        if (list.size() == mostFindings) {
            notes.push_back({Severity::Note, finding.diagnostic.code,
                             formatted("{} not shown", counted(m_findings.size() - mostFindings, "more finding"))});
            break;
        }
        list.push_back(finding.diagnostic);
        if (finding.count > 1)
            list.back().message += formatted(" ({} like this)", grouped(finding.count));
        if (finding.otherSide && std::ranges::count(notes, *finding.otherSide) == 0)
            notes.push_back(*finding.otherSide);
    }
    list.insert(list.end(), notes.begin(), notes.end());
    return list;
}

std::vector<UncheckedPlace> FindingList::unchecked() const {
    std::vector<UncheckedPlace> places;
    for (const auto& [key, count] : m_unchecked)
        places.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), count});
    return places;
}

} // namespace clwb
