#pragma once

#include "core/queries/query.h"
#include "core/report/device_listing.h"
#include "core/report/report.h"

namespace clwb {

/// One property, as people read it, with a value for each device or object being compared.
struct InfoRow {
    InfoGroup group = InfoGroup::Identity;
    std::string label;
    std::string key;
    std::string why;
    std::vector<std::string> values; ///< empty for a device or object that lacks the property

    bool differs() const;
    /// Whether each word is somewhere in the row, in any letter case.
    bool matches(std::string_view words) const;
};

/// The rows, group by group, with a value for each device. Pass a platform or an object as a device that has only
/// `info`.
std::vector<InfoRow> infoRows(const std::vector<ListedDevice>& things);

/// The rows of one of a run's objects.
std::vector<InfoRow> infoRows(const LiveObject& object);

/// A device's most important properties.
std::vector<InfoRow> summaryRows(const ListedDevice& device);

/// Markdown with a table for each group of properties.
std::string markdownOf(const std::vector<std::string>& titles, const std::vector<InfoRow>& rows);
std::string markdownOf(const DeviceListing& listing);

} // namespace clwb
