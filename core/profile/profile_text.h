#pragma once

#include "core/model/sources.h"
#include "core/profile/profile.h"

namespace clwb {

// A profile in words, the same in the window and in the terminal.

std::string meanText(double mean);     ///< "4", "4.5"
std::string percentText(double share); ///< "25%", "<1%"

/// "line 8", or "line 8 of util.h" for another file than the kernel's.
std::string placeText(const Profile& profile, const std::string& file, int line);

/// "step 0 (launch k): 64 work-groups of 16 × 16, of which 8 were counted and the rest estimated."
std::string launchText(const Profile& profile);
/// "16 × 16"
std::string groupSizeText(const Profile& profile);
/// Says that `subject` are counts and not times, and gives the model's sizes.
std::string modelText(const Profile& profile, std::string_view subject = "These");
/// "global memory: 8 KiB read, 4 KiB written", and so on, for each address space that is used.
std::vector<std::string> trafficTexts(const Traffic& traffic);
/// "32 sectors for each request, where 4 would do"
std::string accessCostText(const AccessProfile& access);
/// All that is known of a line, as several lines of text.
std::string lineDetailsText(const Profile& profile, const LineProfile& line);

/// A finding's message with quotation marks in place of its backticks, for the window.
std::string withQuotationMarks(std::string_view message);

constexpr const char* noFindingsText = "No findings: under this model, no line wastes much.";

/// The lines of a profile, with only the columns that apply to some line.
struct ProfileTable {
    struct Cell {
        std::string text;
        double value = -1; ///< to sort by; below 0 if the column does not apply to the line
    };
    struct Column {
        std::string title;
        std::string meaning;
        std::vector<Cell> cells; ///< one for each of Profile::lines
    };

    std::vector<Column> columns; ///< the first names the line, the second is its cost, and the last is its source
};

/// `sources` are those that were profiled.
ProfileTable tableOf(const Profile& profile, const Sources& sources);

} // namespace clwb
