#pragma once

#include "core/protocol/messages.h"
#include "core/protocol/transport.h"

#include <memory>

namespace clwb {

/// The engine's calls, made through a transport. A crash, a timeout or a stop comes back as the reply's status. Each
/// call blocks. Use a client from one thread; another thread can stop a call through CallOptions::stop.
class Client {
public:
    explicit Client(std::unique_ptr<Transport> transport);

    std::string host() const { return m_transport->host(); }
    /// A client of a second engine like this one's, if there can be one. That engine starts at the first call.
    std::optional<Client> another() const;

    DeviceListing listDevices(bool withImageFormats, const CallOptions& options = {});
    Report check(const Job& job, const CallOptions& options = {});
    CodeReply compile(const Job& job, const CallOptions& options = {});
    /// The verdict and the whole timing.
    Report run(const Job& job, const CallOptions& options = {});
    /// The verdict alone. While the report says that timing is pending, refine() adds to it.
    Report runToVerdict(const Job& job, const CallOptions& options = {});
    /// Times the last run for about `slice`, or to the end. A failure changes the report's status, and keeps its
    /// results.
    void refine(Report& report, const CallOptions& options,
                std::chrono::nanoseconds slice = std::chrono::hours(24 * 365));

    /// Runs the steps on the job's device with `kernels`, one for each distinct kernel that they launch, in place of
    /// the plain ones. `Job::sanitize`, which chooses Oclgrind, is ignored.
    Report sanitize(const Job& job, const std::vector<InstrumentedKernel>& kernels, const CallOptions& options = {});

    // These three leave the last run's values as they are, unless the runner ends. See Engine.
    RecordReply record(const Job& job, const std::vector<InstrumentedKernel>& kernels, const RecordRequest& request,
                       const CallOptions& options = {});
    ProfileReply profile(const Job& job, const std::vector<InstrumentedKernel>& kernels, const ProfileRequest& request,
                         const CallOptions& options = {});
    ProbeReply probe(const Job& job, const CallOptions& options = {});

    CeilingsReply measureCeilings(const std::string& device, const CallOptions& options = {});

    MemoryReply measureMemory(const MemoryRequest& request, const CallOptions& options = {});

    /// Whether the last run's values are still in the engine. If not, the calls below return nothing.
    bool hasValues();
    std::optional<Page> page(const ResultRange& range, const CallOptions& options = {});
    std::optional<std::uint64_t> findMismatch(const ResultRange& range, const CallOptions& options = {});

    std::optional<Overview> overview(const OverviewRequest& request, const CallOptions& options = {});
    /// The `index`-th result as a .npy file. Throws a Failure.
    std::string npyOf(std::size_t index, const Result& result, const CallOptions& options = {});

private:
    /// Throws a Failure.
    template <class Request>
    typename Request::Reply send(const Request& request, const CallOptions& options);
    /// Sends those that the runner does not have. Throws a Failure.
    void sendFiles(const std::vector<DataFile>& files, const CallOptions& options);
    /// For a request whose reply has a status: a Failure becomes such a reply.
    template <class Request>
    typename Request::Reply ask(const Request& request, const CallOptions& options);
    /// For a request about the last run's values: nothing if they are gone, or if the request fails.
    template <class Request>
    std::optional<typename Request::Reply> askAboutValues(const Request& request, const CallOptions& options);

    std::unique_ptr<Transport> m_transport;
    bool m_hasValues = false;
    bool m_needsNewRunner = false; ///< for the next run
    std::size_t m_builds = 0;      ///< made by the current runner
};

} // namespace clwb
