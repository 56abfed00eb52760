#pragma once

#include "core/base/json.h"
#include "core/trace/recording.h"

namespace clwb {

/// The hardware that a profile's counts assume.
struct HardwareModel {
    std::uint32_t lanes = 32; ///< consecutive work-items that run together, as a set
    std::uint32_t sectorBytes = 32;
    std::uint32_t banks = 32;
    std::uint32_t bankBytes = 4;

    bool operator==(const HardwareModel&) const = default;
};

struct ProfileRequest {
    std::optional<std::size_t> step; ///< nothing for the first launch
    std::uint64_t pass = 0;
    HardwareModel model;
    bool takesLanesFromDevice = true; ///< where the device tells
    bool mayRunPlainKernels = true;   ///< see RecordRequest
};

/// The largest sizes that a model may have. The smallest are all 1.
constexpr HardwareModel largestModel{.lanes = 256, .sectorBytes = 4096, .banks = 256, .bankBytes = 64};
HardwareModel withinLimits(const HardwareModel& model);

/// The bytes that a kernel asks for, whether or not a cache has them. An image counts as global memory.
struct Traffic {
    std::uint64_t globalRead = 0;
    std::uint64_t globalWritten = 0;
    std::uint64_t constantRead = 0;
    std::uint64_t localRead = 0;
    std::uint64_t localWritten = 0;

    std::uint64_t offChip() const { return globalRead + globalWritten + constantRead; }
    std::uint64_t local() const { return localRead + localWritten; }
    Traffic& operator+=(const Traffic& other);
};

/// Adjacent bytes that one lane touches. A swizzle such as `.xz` makes two of these.
struct LaneBytes {
    std::uint32_t lane = 0;
    std::uint32_t allocation = 0;
    std::int64_t offsetBytes = 0; ///< from the allocation's start
    std::uint32_t bytes = 0;
};

/// What the lanes of one set touch when they make an access together, in the order of the lanes.
using SetRequest = std::vector<LaneBytes>;

/// One load or store of global, constant or local memory. Its cost is in bank ways if the memory is local, and
/// otherwise in sectors.
struct AccessProfile {
    std::string text;
    std::string memory; ///< the array or argument of the typical request
    AddressSpace space = AddressSpace::Global;
    bool reads = false;
    bool writes = false;
    double requests = 0;
    double cost = 0;      ///< the mean of its requests
    double leastCost = 0; ///< the mean that the same number of bytes would cost if they lay side by side
    SetRequest typical;
};

/// A member that does not apply to the line is empty.
struct LineProfile {
    std::string file;
    int line = 0;
    std::uint64_t executions = 0; ///< over all work-items and loop passes
    Traffic traffic;
    std::uint64_t flops = 0;
    std::optional<double> sectorsPerRequest; ///< of the line's worst access, as are the next three
    std::optional<double> leastSectors;
    std::optional<double> bankWays;
    std::optional<double> leastBankWays;
    std::optional<double> divergence;  ///< how often a set's lanes went different ways, from 0 to 1
    std::optional<double> activeLanes; ///< the share of a set's items that take part when the set runs the line
    /// One for each time that a set runs the line, and one for each sector and bank way. It only ranks the lines.
    double cost = 0;
    std::vector<AccessProfile> accesses; ///< the most wasteful first
};

/// A sentence on something that costs more than it must, with a way out.
struct ProfileFinding {
    enum class Kind { BankConflict, Strided, Scattered, Misaligned, Divergence, IdleLanes };

    Kind kind = Kind::Strided;
    std::string file;
    int line = 0;
    std::string message;
    double weight = 0; ///< the share of the launch's cost that could be saved, from 0 to 1
};
constexpr auto namesOf(ProfileFinding::Kind) {
    return std::array{"bank_conflict", "strided", "scattered", "misaligned", "divergence", "idle_lanes"};
}

/// What each line of one launch costs. These are counts under a model of the hardware, and no times.
struct Profile {
    HardwareModel model;
    bool lanesAreFromDevice = false; ///< set by the engine, as are the next two
    bool isOnCpu = false;
    std::uint64_t localBytes = 0; ///< that a group of the plain kernel takes

    std::string kernel;
    std::string file; ///< that has the kernel
    StepPass at;
    std::uint64_t passes = 1;          ///< of the step
    bool hasCounter = false;           ///< see RecordedLaunch
    std::string label;                 ///< "step 2 (launch add)"
    std::vector<std::uint64_t> global; ///< as many sizes as the launch has dimensions
    std::vector<std::uint64_t> local;
    bool choseLocalSize = false; ///< see RecordedLaunch
    std::uint64_t groups = 0;
    std::uint64_t groupsCounted = 0; ///< if these are fewer, the counts are scaled up from them
    /// If not 0, some item ran a place more often than this, and the means rest on only this many of its executions.
    std::uint64_t executionsExamined = 0;
    /// The checks held back an invalid access or a split at a barrier, in this launch or an earlier one, so a plain run
    /// may do other work.
    bool hasFaults = false;

    Traffic traffic;
    std::uint64_t flops = 0;
    std::uint64_t sectors = 0; ///< of all requests together, as is the next
    std::uint64_t bankWays = 0;
    std::vector<LineProfile> lines;       ///< by file, and then by line
    std::vector<ProfileFinding> findings; ///< the weightiest first
};

/// The status is `built` unless the request failed.
struct ProfileReply : Outcome {
    std::optional<Profile> profile;
};

/// The events may have been damaged by the kernel. Those that make no sense are left out.
Profile profileOf(const InstrumentedKernel& kernel, const CountedLaunch& counted, const HardwareModel& model);

/// Puts the counted bytes and float operations in place of the report's estimates, where the experiment gives none. A
/// step in a loop with a counter keeps its estimates, because its time is the median of all passes, and the counted one
/// may do other work. So does a launch with faults.
void applyCounts(const Profile& profile, Report& report);

/// The keys "lines", "findings" and "profile", which `clwb profile` adds to a report.
Json toJson(const Profile& profile);
Json toJson(const ProfileReply& reply);
void fromJson(const Json& json, ProfileReply& reply);

} // namespace clwb
