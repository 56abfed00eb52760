#pragma once

#include "core/instrument/instrumented_kernel.h"
#include "core/instrument/recording_layout.h"
#include "core/report/replies.h"

#include <span>

namespace clwb {

// What the runner is asked to record of one launch, and what it sends back.

/// A work-item's global id, as get_global_id() gives it, or a launch's size. It always has three parts.
using Triple = std::array<std::uint64_t, 3>;

/// One pass of one of the experiment's steps. Both count from 0.
struct StepPass {
    std::size_t step = 0;
    std::uint64_t pass = 0;

    bool operator==(const StepPass&) const = default;
};

/// Some bytes of a buffer, whose last writer is wanted.
struct WatchedMemory {
    std::string name;                    ///< of a result, or of a buffer
    std::optional<std::uint64_t> scalar; ///< counted as the results count; if set, the next two are not used
    std::uint64_t offsetBytes = 0;
    std::uint64_t bytes = 0;
    /// With this, `name` is the buffer itself, and only earlier steps count. Without it, `name` is a result, which may
    /// be a snapshot, or a name that a loop has swapped.
    std::optional<StepPass> before;
};

struct RecordRequest {
    /// With this, the runner chooses the launch and the item, unless `item` is given too.
    std::optional<WatchedMemory> watched;
    std::optional<std::size_t> step; ///< nothing for the first launch
    std::uint64_t pass = 0;
    std::optional<Triple> item; ///< nothing for the launch's first

    bool onlyThisItem = false;   ///< gives the whole budget to the item, and records no other of its group
    std::uint64_t firstStep = 0; ///< records a later part, from this step of each item
    /// False after a plain run that crashed, hung or had a fault. Then only kernels with checks run, and nothing is
    /// compared. Unless memory is watched, the recorded items also leave loops without a barrier once their slices are
    /// full.
    bool mayRunPlainKernels = true;
};

struct RecordedLaunch {
    StepPass at;
    std::uint64_t passes = 1; ///< of its step
    bool hasCounter = false;  ///< a loop around it has one, so the passes may differ in their sizes and arguments
    std::string label;        ///< "step 2 (launch add)"
    std::size_t dimensions = 1;
    Triple global{1, 1, 1};
    Triple local{1, 1, 1};
    Triple offset{};
    bool choseLocalSize = false; ///< the experiment leaves it to the driver, which may choose another
    /// An earlier launch ran with checks and had an invalid access or a split at a barrier, so the inputs may differ
    /// from a plain run's.
    bool followsFault = false;
};

/// The memory behind an object of the kernel, in one launch.
struct RecordedMemory {
    std::string buffer;            ///< the experiment's name for it; empty for local and private memory
    std::uint32_t allocation = 0;  ///< equal for objects that may overlap
    std::uint64_t offsetBytes = 0; ///< within that allocation
    std::uint64_t sizeBytes = 0;
    std::uint64_t pixelBytes = 0; ///< 0 unless it is an image
};

struct RecordedItem {
    std::uint64_t localIndex = 0; ///< linear, with x varying fastest
    recording_layout::SliceHeader header;
    std::vector<recording_layout::Event> events;

    bool isCut() const { return header.events > events.size(); }
};

struct PlainDifference {
    std::string buffer;
    std::uint64_t index = 0; ///< in scalars
    ScalarKind kind = ScalarKind::Float;
    Number recorded;
    Number plain;

    /// Whether two floats differ only in their last few bits, as when one build fuses a multiplication and an addition.
    bool isOfRoundingSize() const;
};

/// The recorded group's writes to global memory, held against those of the plain kernel.
struct PlainComparison {
    std::uint64_t compared = 0; ///< scalars; what atomics wrote is left out
    std::uint64_t different = 0;
    std::optional<PlainDifference> first; ///< that rounding does not explain, or else the first of all
};

/// One work-group of one launch. Its events mean nothing without the InstrumentedKernel that made them.
struct Recording {
    std::string kernel;
    RecordedLaunch launch;
    Triple item{};             ///< the one that was asked for, or that wrote the watched memory
    Triple groupStart{};       ///< the global id of its group's first item
    Triple groupSize{1, 1, 1}; ///< less than the local size in the last group of a launch that is not uniform
    /// The events begin with this step, where 0 and 1 both mean the first. Before a later step, there are only the
    /// Assignments to those of the kernel's variables that are set once.
    std::uint64_t firstStep = 0;
    std::vector<RecordedMemory> memories; ///< for each object
    std::vector<RecordedItem> items;      ///< all of the group in order, or only the one
    std::optional<PlainComparison> comparison;
};

/// Who last wrote the watched memory.
struct LastWrite {
    std::optional<StepPass> at;       ///< nothing if no step did
    std::string label;                ///< of that step
    std::uint64_t items = 0;          ///< how many work-items of that launch wrote there; 0 for a step of another kind
    bool isFilled = false;            ///< the memory began with a fill, and not with poison
    bool mayHaveMissedWrites = false; ///< a later or the same launch has writes that cannot be watched
    /// That launch's kernel has a write that counts even where it changes nothing: see Site::hasRoughExtent, or a
    /// compare-and-swap.
    bool mayNotHaveWritten = false;
    /// Work-items with an invalid access or a split at a barrier. The checks held those back, so their writes may
    /// differ.
    std::uint64_t itemsWithFaults = 0;
    bool plainRunDiffers = false; ///< the plain kernels leave another value in the memory than the watched ones did
    bool choseLocalSize = false;  ///< for a watched launch: see RecordedLaunch
};

/// The status is `built` unless the request failed.
struct RecordReply : Outcome {
    std::optional<LastWrite> lastWrite; ///< if memory was watched
    std::optional<Recording> recording; ///< nothing after a failure, or if no launch wrote the watched memory
};

/// Whether the site's events begin a step.
bool isStepSite(const Site& site);
/// How many of the events begin a step.
std::uint64_t stepsAmong(std::span<const recording_layout::Event> events, std::span<const Site> sites);

/// What a counting run kept of one launch, in the runner's own memory.
struct CountedLaunch {
    struct Item {
        std::span<const std::uint32_t> counts; ///< of executions, for each site
        /// Only of Branches, and of Accesses and Pixels that are not private: the first `eventsPerSite` of each site.
        std::span<const recording_layout::Event> events;
    };
    struct Group {
        double weight = 1;       ///< how many of the launch's groups it stands for
        std::vector<Item> items; ///< by linear local id
    };

    RecordedLaunch launch;
    std::vector<RecordedMemory> memories; ///< for each object
    std::vector<Group> groups;
    std::uint64_t groupsInLaunch = 0;
    std::uint64_t eventsPerSite = 0;
    std::uint64_t itemsWithFaults = 0; ///< among those counted: see LastWrite
};

} // namespace clwb
