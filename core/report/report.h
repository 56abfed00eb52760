#pragma once

#include "core/base/element_type.h"
#include "core/report/coverage.h"
#include "core/report/device.h"
#include "core/report/diagnostic.h"
#include "core/report/info.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clwb {

enum class ParameterKind { Value, Global, Constant, Local, Image, Sampler };
constexpr auto namesOf(ParameterKind) {
    return std::array{"value", "global", "constant", "local", "image", "sampler"};
}

struct KernelParameter {
    std::string name;
    ParameterKind kind = ParameterKind::Value;
    std::string typeName;            ///< as declared, without the pointer's star
    std::optional<ElementType> type; ///< with typedefs resolved; nothing for structs, void, images and samplers
    bool writable = false;           ///< memory that the declaration lets the kernel write

    /// Much as it stands in the source: "global const int*".
    std::string declaration() const;
    bool takesMemory() const;
    bool operator==(const KernelParameter&) const = default;
};

struct KernelSignature {
    std::string name;
    std::vector<KernelParameter> parameters;
    std::vector<std::uint64_t> requiredLocalSize; ///< empty without reqd_work_group_size

    bool operator==(const KernelSignature&) const = default;
};

/// The kernel of this name, or null.
const KernelSignature* findKernel(const std::vector<KernelSignature>& kernels, std::string_view name);

struct BuildResult {
    bool succeeded = false;
    bool cached = false;
    std::int64_t durationNs = 0; ///< of the driver's build, whenever that was
    std::string log;
    std::vector<KernelSignature> kernels;
    std::vector<RecordType> records; ///< the structs that their parameters have
};

struct Mismatch {
    std::uint64_t index = 0;
    Number got;
    Number want;
};

/// Floats pass within `abs + rel·|want|`, or within `ulp` units in the last place. Integers pass within `abs`.
struct Tolerance {
    std::optional<double> abs;
    std::optional<double> rel;
    std::optional<std::uint64_t> ulp;

    bool operator==(const Tolerance&) const = default;
};

/// The largest differences from the expected values, among those that are finite.
struct LargestErrors {
    double abs = 0;
    double rel = 0;
    std::uint64_t ulp = 0; ///< for floats
};

/// A buffer's values from before the steps. The members mean what Result's do.
struct ResultInput {
    std::string name;
    ElementType type;
    std::uint64_t count = 0;
    std::vector<std::uint64_t> shape;
    std::uint64_t slices = 0;
    std::string channels;

    bool operator==(const ResultInput&) const = default;
};

/// A buffer's final contents, or a snapshot, summed up. Indices and counts are over scalars, except `count`.
struct Result {
    std::string name;
    ElementType type;
    std::uint64_t count = 0;
    Number sum;
    std::vector<Number> head;
    std::uint32_t poisonedHead = 0; ///< a bit for each of `head` that nothing has written
    std::uint64_t compared = 0;
    std::uint64_t mismatches = 0;
    std::uint64_t unwritten = 0; ///< mismatches that still hold the poison
    std::uint64_t neededAbs = 0; ///< matches that `rel` and `ulp` alone would not have let pass
    std::uint64_t unchanged = 0; ///< matches that still hold their fill
    bool hasExpectation = false;
    std::string parent;     ///< of a sub-buffer
    bool untouched = false; ///< it still holds its fill
    bool undefined = false; ///< the specification promises nothing about these values, so they are not judged
    std::optional<Mismatch> firstMismatch;
    std::vector<Mismatch> mismatchSample;
    std::vector<std::uint64_t> mismatchMap; ///< mismatches in equal stretches of the buffer; empty if there are none
    std::string pattern;                    ///< where the mismatches lie or what they share, if that is plain
    std::optional<LargestErrors> largestErrors;
    std::optional<std::uint64_t> changed; ///< values that differ from the runner's previous run, if it kept them
    std::vector<std::uint64_t> shape;     ///< rows and columns of elements, or empty
    std::optional<Tolerance> tolerance;   ///< the one used; nothing for integers that must be equal
    bool absIsLimit = false; ///< each value was allowed only what rounding explains for it, and `abs` at most
    std::optional<std::int64_t> referenceNs; ///< processor time that computing the expected values took
    std::vector<ResultInput> inputs;         ///< buffers whose initial values the pages show beside this one's
    std::uint64_t every = 0;                 ///< of a snapshot in a loop: the passes from one to the next
    std::uint64_t snapshots = 0;             ///< how many of those it holds, one after another
    std::uint64_t slices = 0;                ///< of a volume or an array of 2-D images; `shape` has the rows of all
    std::string channels;                    ///< of an image: a letter for each lane, as in "bgra"
    std::vector<std::uint64_t> groupShape;   ///< the rows and columns that one work-group seems to write, or empty

    std::uint64_t scalars() const { return count * type.lanes; }
};

enum class CommandKind { Create, Write, Read, Map, Unmap, HostCopy, HostEdit, Copy, Launch };
constexpr auto namesOf(CommandKind) {
    return std::array{"create", "write", "read", "map", "unmap", "host_copy", "host_edit", "copy", "launch"};
}

/// Where a time comes from: event profiling, or the host's clock.
enum class Clock { Device, Wall };
constexpr auto namesOf(Clock) {
    return std::array{"device", "wall"};
}

/// One thing that the verdict pass did. Times count from the start of the pass.
struct Command {
    CommandKind kind = CommandKind::Launch;
    std::string label;                ///< the kernel or the buffer
    std::optional<std::size_t> queue; ///< nothing for work that the host does itself
    std::optional<std::size_t> step;  ///< nothing for the uploads before the steps and the downloads after them
    Clock clock = Clock::Device;
    std::optional<std::int64_t> queuedNs;
    std::optional<std::int64_t> submitNs;
    std::optional<std::int64_t> startNs;
    std::optional<std::int64_t> endNs;
    std::optional<std::int64_t> wallNs;    ///< the duration by the host's clock, where event profiling gave none
    std::optional<std::int64_t> wallEndNs; ///< when that duration ended
    std::int64_t callStartNs = 0;          ///< when the host made the call
    std::int64_t callEndNs = 0;
    std::optional<std::uint64_t> bytes;
    std::optional<double> flops;
    std::vector<std::size_t> waits; ///< indices of the commands whose events it waited on
    bool isSvm = false;             ///< a clEnqueueSVM call, or the host's work on shared virtual memory

    // The later passes of a step in a long loop are one command, which lasts from the first one's start to the last
    // one's end. Its bytes and flops are those of one pass.
    std::uint64_t laterPasses = 0;       ///< 0 for a command that is listed by itself
    std::optional<std::int64_t> busyNs;  ///< the sum of their durations
    std::vector<std::int64_t> samplesNs; ///< a fair sample of those durations, which stays in the runner

    std::uint64_t passes() const { return laterPasses > 0 ? laterPasses : 1; }
    /// When it ended, by the device's clock or else by the host's.
    std::optional<std::int64_t> endedNs() const { return endNs ? endNs : wallEndNs; }
    /// Of all its passes together.
    std::optional<std::int64_t> durationNs() const;
    /// Whether its time is that of moving `bytes`. Creating and mapping may move none, or leave it for later.
    bool movesItsBytes() const {
        return kind != CommandKind::Create && kind != CommandKind::Map && kind != CommandKind::Unmap;
    }
};

struct QueueReport {
    std::size_t device = 0; ///< index into Report::devices
    bool outOfOrder = false;
    bool profiling = true;
    /// How far the device's clock may be off the host's in this report. Nothing if they could not be aligned: the
    /// queue's durations still hold, but its position against other lanes is a guess.
    std::optional<std::int64_t> clockErrorNs;
};

/// One launch step's time over the timing passes.
struct KernelTiming {
    std::string name;
    std::size_t step = 0;
    std::size_t queue = 0;
    Clock clock = Clock::Device;
    std::size_t launches = 1; ///< in one pass; more within a loop
    std::size_t warmUps = 0;  ///< launches whose times were dropped
    std::size_t samples = 0;
    std::optional<std::int64_t> medianNs;
    std::optional<std::int64_t> minNs;
    std::optional<std::int64_t> deviationNs; ///< median absolute deviation
    std::optional<std::int64_t> marginNs;    ///< half the width of the median's 95% confidence interval
    bool noisy = false;
    std::vector<std::int64_t> seriesNs; ///< some of the samples, in their order
    std::int64_t totalNs = 0;           ///< of every launch, the verdict's and the warm-ups too
    std::uint64_t bytes = 0;            ///< that one launch moves
    bool bytesAreEstimated = false;     ///< as the sum of its buffers' sizes
    std::optional<double> flops;
    bool bytesAreCounted = false; ///< by a profile, as the global and constant memory that the kernel asks for
    bool flopsAreCounted = false;
};

/// The most that a device was measured to do.
struct Ceilings {
    double bytesPerNs = 0;
    double flopsPerNs = 0;          ///< in single precision
    std::int64_t emptyKernelNs = 0; ///< by its event
    std::int64_t launchNs = 0;      ///< from enqueueing an empty kernel to seeing it done
};

/// What a driver made of a program.
struct CompiledCode {
    std::string text;                   ///< empty where the binary is not text
    std::vector<std::string> resources; ///< a line for each kernel: its memory, registers and spills
};

/// An OpenCL object of a run, and what the driver says of it after the verdict pass.
struct LiveObject {
    std::string name;
    Info info;
    std::uint64_t guardBytes = 0;       ///< the part of a buffer's size that is its guard
    std::vector<std::string> arguments; ///< a kernel's, as declared
    /// What made a pointer to shared virtual memory, about which a driver answers no query. Empty for an object.
    std::string svmOrigin;
};

struct LiveObjects {
    LiveObject context;
    std::vector<LiveObject> queues;
    std::vector<LiveObject> buffers;
    LiveObject program;
    std::vector<LiveObject> kernels;
};

/// All that comes back from a build or a run. It holds no bulk data, so it outlives the runner.
struct Report {
    Status status = Status::Invalid;
    std::vector<DeviceSummary> devices;
    std::vector<std::size_t> deviceIndices; ///< into the runner's devices, which tells identical devices apart
    std::vector<QueueReport> queues;
    std::vector<Diagnostic> diagnostics;
    std::optional<BuildResult> build;
    std::vector<Result> results;
    std::vector<ResultInput> inputs; ///< the buffers that have a fill
    std::vector<Command> commands;
    std::vector<KernelTiming> kernels;
    std::optional<LiveObjects> objects;
    std::optional<Ceilings> ceilings;       ///< of the first device, once they have been measured
    std::vector<std::string> reused;        ///< the fills, and the reference, that were kept from the previous run
    std::vector<std::string> notUploaded;   ///< the buffers that were still on the device from the previous run
    std::vector<std::string> notDownloaded; ///< those that the device found equal to results which had passed
    bool timingIsPending = false;           ///< Client::refine() has more to add to `kernels`
    bool coldCache = false;
    bool sanitized = false;
    std::optional<Coverage> coverage; ///< of a sanitized run
    std::size_t verdictPasses = 0;   ///< how often the steps ran before the verdict; more than once with changed inputs
    bool comparedWithItself = false; ///< the expected values come from the very same device
    bool comparedWithCapture = false;  ///< some expected values are only what an application got
    std::string baseline = "the host"; ///< where the expected values come from
    std::string output;

    static Report of(const Failure& failure);
    void fail(const Failure& failure);
    std::size_t count(Severity severity) const;
    /// The arrays whose values the runner keeps: the results, and after them the inputs. Requests for values name an
    /// array by its index here.
    std::vector<Result> arrays() const;
    /// What the driver spent on the build: nothing for one that the runner had kept.
    double compilerNs() const;
};

} // namespace clwb
