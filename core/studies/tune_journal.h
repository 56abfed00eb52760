#pragma once

#include "core/model/job.h"
#include "core/studies/tuning.h"

namespace clwb {

/// The points of an unfinished sweep, in the user's cache, so that the same sweep can go on from them. It is only a
/// cache: a file that cannot be written or read costs the time to measure its points again.
class TuneJournal {
public:
    /// `prepared` must have its devices, its step and its untuned run. The values to try and the constraints may change
    /// without starting another journal.
    TuneJournal(const Job& job, const Tuning& prepared);

    std::vector<TunePoint> read() const;
    void add(const TunePoint& point) const;
    void remove() const;

private:
    std::filesystem::path m_file; ///< empty if there is no cache
};

} // namespace clwb
