#pragma once

#include "core/client/client.h"
#include "core/client/runner_command.h"
#include "core/studies/tuning.h"

namespace clwb {

/// How to start one more runner for a sweep.
struct OtherRunner {
    RunnerCommand command;
    std::size_t twin = 0;          ///< which of that machine's free devices of the sweep's model it takes
    bool isOnFirstMachine = false; ///< where the sweep's own device is not free
};

/// The runners besides the first, for up to `each` devices on each of the machines. The first machine is that of the
/// sweep's own device. A scheduler's command is started `each` times, and chooses the devices itself.
std::vector<OtherRunner> otherRunnersOn(const std::vector<RunnerCommand>& machines, std::size_t each);

/// Runs to the verdict, and times the run only if it did not fail. The verdict and the timing each get the whole
/// timeout.
Report runPoint(Client& client, const Job& job, const CallOptions& options);

/// Whether the user stopped the run or its runner was lost. Neither is the fault of the point being tried.
bool wasInterrupted(const Report& report);

/// A report's first error.
Failure failureOf(const Report& report);

/// Measures the points of one sweep on one device. Use it from one thread at a time.
class PointRunner {
public:
    enum class Way {
        Brief,   ///< on kept buffers, and timed only until the median is about known
        Full,    ///< on kept buffers
        Ordinary ///< on fresh buffers and judged on the host, as any run is, and not timed
    };

    /// The client must outlive this object. `step` is the launch whose local size is swept, if that is what is swept.
    PointRunner(Client& client, Job job, std::optional<std::size_t> step, DeviceSummary model, std::string deviceName);

    /// Starts a runner on another device of the same model and driver as `model`, which is one of `first`'s. Throws a
    /// Failure that says why there is none.
    static PointRunner onTwinOf(const PointRunner& first, const Report& model, const OtherRunner& other,
                                const CallOptions& options);

    /// A job for a point, without data files. No values stand for the untuned experiment.
    Job jobToCheck(const TuneValues& values) const;
    /// Throws a Failure if the run was interrupted.
    Report measure(const TuneValues& values, Way way, const CallOptions& options, std::optional<double> giveUpNs = {});

    /// With its host.
    const std::string& deviceName() const { return m_deviceName; }

private:
    std::unique_ptr<Client> m_ownClient;
    Client* m_client;
    Job m_job;
    std::optional<std::size_t> m_step;
    DeviceSummary m_model;
    std::string m_deviceName;
};

} // namespace clwb
