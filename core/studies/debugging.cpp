#include "core/studies/debugging.h"

#include "core/studies/instrumenting.h"

#include <algorithm>

namespace clwb {

namespace {

/// Builds the job, instruments its kernels into `kernels`, and gives what `send` replies in the time that is left.
template <class Reply, class Send>
Reply withRecordingKernels(Client& client, const Job& job, const CallOptions& options,
                           std::vector<InstrumentedKernel>& kernels, Send send) {
    const auto start = std::chrono::steady_clock::now();
    const auto remaining = [&] { return options.after(std::chrono::steady_clock::now() - start); };
    Report built = client.check(job, options);
    try {
        if (built.status == Status::Built) {
            kernels = instrumentJob(client, job, built, remaining(), Purpose::Record);
            return send(remaining());
        }
    } catch (const Failure& failure) {
        built.fail(failure);
    }
    return {Outcome::of(built)};
}

} // namespace

DebugOutcome recordOnDevice(Client& client, const Job& job, const RecordRequest& request, const CallOptions& options) {
    std::vector<InstrumentedKernel> kernels;
    auto reply = withRecordingKernels<RecordReply>(client, job, options, kernels, [&](const CallOptions& remaining) {
        return client.record(job, kernels, request, remaining);
    });
    DebugOutcome outcome{reply.status, std::move(reply.diagnostics), std::move(reply.lastWrite)};
    if (!reply.recording)
        return outcome;
    if (const auto kernel = std::ranges::find(kernels, reply.recording->kernel, &InstrumentedKernel::name);
        kernel != kernels.end())
        outcome.replay = std::make_shared<const Replay>(std::move(*kernel), std::move(*reply.recording));
    return outcome;
}

ProfileReply profileOnDevice(Client& client, const Job& job, const ProfileRequest& request,
                             const CallOptions& options) {
    std::vector<InstrumentedKernel> kernels;
    return withRecordingKernels<ProfileReply>(client, job, options, kernels, [&](const CallOptions& remaining) {
        return client.profile(job, kernels, request, remaining);
    });
}

bool canBeRecorded(Status plainRun) {
    return plainRun != Status::Invalid && plainRun != Status::BuildFailed && plainRun != Status::Cancelled;
}

bool mayRunPlainKernels(Status plainRun) {
    return plainRun == Status::Passed || plainRun == Status::Unverified || plainRun == Status::Mismatch;
}

} // namespace clwb
