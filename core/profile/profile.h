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
};

struct ProfileRequest {
    std::optional<std::size_t> step; ///< nothing for the first launch
    std::uint64_t pass = 0;
    HardwareModel model;
    bool takesLanesFromDevice = true; ///< where the device tells
    bool mayRunPlainKernels = true;   ///< see RecordRequest
};

/// What each line of one launch costs.
struct Profile {
    HardwareModel model;
    bool lanesAreFromDevice = false; ///< set by the engine, as is the next
    std::uint64_t localBytes = 0;    ///< that a group of the plain kernel takes
};

/// The status is `built` unless the request failed.
struct ProfileReply : Outcome {
    std::optional<Profile> profile;
};

Profile profileOf(const InstrumentedKernel& kernel, const CountedLaunch& counted, const HardwareModel& model);

Json toJson(const ProfileReply& reply);
void fromJson(const Json& json, ProfileReply& reply);

} // namespace clwb
