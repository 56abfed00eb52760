#pragma once

#include "core/client/client.h"

namespace clwb {

/// Compiles several programs at once: one in the client's own runner, and the others in runners that do nothing else.
/// The client's runner finds the helpers' programs in the driver's cache on disk. The helpers are idle between calls,
/// so they disturb no timing, and a compiler that crashes in a helper loses no result.
class BuildTeam {
public:
    explicit BuildTeam(Client& own) : m_own(own) {}

    /// How many programs it compiles at once.
    std::size_t size() const { return 1 + m_helpers.size(); }
    /// Adds helpers until size() is `wanted`. The size stays at 1 if the client can have no other runner.
    void growTo(std::size_t wanted);
    /// Ends the helpers' runners.
    void stopHelpers();

    /// Checks up to size() jobs, the first in the client's own runner.
    std::vector<Report> check(const std::vector<Job>& jobs, const CallOptions& options);

private:
    Client& m_own;
    std::vector<Client> m_helpers;
};

} // namespace clwb
