#pragma once

#include "core/base/enum_names.h"

#include <cstdint>
#include <string>
#include <vector>

namespace clwb {

enum class DeviceKind { Gpu, Cpu, Accelerator, Other };
constexpr auto namesOf(DeviceKind) {
    return std::array{"gpu", "cpu", "accelerator", "other"};
}

/// A host whose name starts with this is a command that starts a runner. No name that ssh takes has a space.
inline constexpr std::string_view viaPrefix = "via ";

/// The facts about a device that are needed to choose it and to check an experiment against it.
struct DeviceSummary {
    std::string name;
    std::string platform;
    DeviceKind kind = DeviceKind::Other;
    std::uint64_t alignmentBytes = 1; ///< of a sub-buffer's origin
    bool outOfOrder = false;
    bool images = false;
    std::string host;                ///< the remote host that the device is on, or empty
    std::size_t platformOrdinal = 0; ///< how many platforms of the same name are listed before the device's own
    std::string problem;             ///< why no kernel can be built and run on it, as in "it has no compiler"; or empty
    std::string driverVersion;

    bool sharesPlatformWith(const DeviceSummary& other) const {
        return platform == other.platform && platformOrdinal == other.platformOrdinal;
    }
    std::string label() const { return platform + " / " + name; }
    /// " on HOST", " via COMMAND", or nothing.
    std::string onHost() const { return host.empty() ? host : (host.starts_with(viaPrefix) ? " " : " on ") + host; }
    /// Whether their times can be ranked together.
    bool isSameModelAs(const DeviceSummary& other) const {
        return label() == other.label() && driverVersion == other.driverVersion;
    }
    bool operator==(const DeviceSummary&) const = default;
};

/// The index of the device that a selector such as "auto", "cpu" or "nvidia #2" names. Where the selector leaves
/// a choice, a device without a problem comes first. Throws a `no_device` Failure that lists the devices, or says how
/// to get one.
std::size_t selectDevice(const std::vector<DeviceSummary>& devices, std::string_view selector,
                         const std::string& pointer = {});

/// A selector for exactly this device, which holds however the platforms are ordered.
std::string selectorOf(const std::vector<DeviceSummary>& devices, std::size_t index);

/// What to do on a machine without any device.
std::string noDeviceAdvice();

} // namespace clwb
