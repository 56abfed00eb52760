#pragma once

#include "core/protocol/transport.h"
#include "core/report/device_listing.h"
#include "core/report/memory_study.h"
#include "core/report/overview.h"
#include "core/report/page.h"

#include <memory>

namespace clwb {

/// The engine's calls, made through a transport. Whatever happens to the engine comes back as a value. Each call
/// blocks; use it from one thread, and stop a call from another through its token.
class Client {
public:
    explicit Client(std::unique_ptr<Transport> transport);

    std::string host() const { return m_transport->host(); }
    /// A client of one more engine like this one, where there can be one. It starts at its first call.
    std::optional<Client> another() const;

    DeviceListing listDevices(bool withImageFormats, const CallOptions& options = {});
    Report check(const Job& job, const CallOptions& options = {});
    Report compile(const Job& job, const CallOptions& options = {});
    /// The verdict and the whole timing.
    Report run(const Job& job, const CallOptions& options = {});
    /// The verdict alone. While the report says that timing is pending, refine() adds to it.
    Report runToVerdict(const Job& job, const CallOptions& options = {});
    /// Times the last run for about `slice`, or to the end. A failure changes the report's status, and keeps its
    /// results.
    void refine(Report& report, const CallOptions& options,
                std::chrono::nanoseconds slice = std::chrono::hours(24 * 365));

    Report measureCeilings(const std::string& device, const CallOptions& options = {});

    MemoryStudy measureMemory(const MemoryRequest& request, const CallOptions& options = {});

    /// Whether the last run's values are still in the engine. If not, the calls below return nothing.
    bool hasValues();
    std::optional<Page> page(const ResultRange& range, const CallOptions& options = {});
    std::optional<std::uint64_t> findMismatch(const ResultRange& range, const CallOptions& options = {});

    std::optional<Overview> overview(const OverviewRequest& request, const CallOptions& options = {});
    /// The `index`-th result as a .npy file. Throws a Failure.
    std::string npyOf(std::size_t index, const Result& result, const CallOptions& options = {});

private:
    Report report(Action action, const Json& body, const CallOptions& options);
    template <class Read>
    auto call(Action action, const Json& body, const CallOptions& options, Read read);

    std::unique_ptr<Transport> m_transport;
    bool m_hasValues = false;
    bool m_isTainted = false;
    std::size_t m_builds = 0;
};

} // namespace clwb
