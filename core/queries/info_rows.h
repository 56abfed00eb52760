#pragma once

#include "core/queries/query.h"
#include "core/report/device_listing.h"
#include "core/report/report.h"

namespace clwb {

/// One property, as people read it, of one or more things side by side.
struct InfoRow {
    InfoGroup group = InfoGroup::Identity;
    std::string label;
    std::string key;
    std::string why;
    std::vector<std::string> values; ///< empty text where a thing lacks it

    bool differs() const;
    /// Whether each word is somewhere in the row, in any letter case.
    bool matches(std::string_view words) const;
};

/// A column for each, in the order of the groups. Platforms and objects are passed as devices with `info` alone.
std::vector<InfoRow> infoRows(const std::vector<ListedDevice>& things);

/// The rows of one of a run's objects.
std::vector<InfoRow> infoRows(const LiveObject& object);

/// The few properties that say most of a device.
std::vector<InfoRow> summaryRows(const ListedDevice& device);

/// A table for each group.
std::string markdownOf(const std::vector<std::string>& titles, const std::vector<InfoRow>& rows);
std::string markdownOf(const DeviceListing& listing);

} // namespace clwb
