#pragma once

#include "core/client/client.h"
#include "core/profile/profile.h"

namespace clwb {

/// A plain run, and the profile of one of its launches.
struct ProfiledRun {
    /// With the counted bytes and float operations. If the run succeeded and the profile failed, it has the profile's
    /// status.
    Report report;
    std::optional<Profile> profile;
};

/// Sets the request's `mayRunPlainKernels` itself. Every failure is in the report.
ProfiledRun runAndProfile(Client& client, const Job& job, ProfileRequest request, const CallOptions& options);

/// The report's keys and the profile's, which are null or empty without a profile.
Json toJson(const ProfiledRun& run);

} // namespace clwb
