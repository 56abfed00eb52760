#pragma once

#include <set>
#include <string>
#include <vector>

namespace clwb::capturing {

// In the folder of each kept launch.
inline constexpr const char* experimentFileName = "experiment.json";
inline constexpr const char* originalsFolderName = "captured"; ///< the sources as the application built them

/// Gives out names for one folder. They differ even where letter case does not count, as it may not for a colleague.
class FileNames {
public:
    explicit FileNames(const std::vector<std::string>& taken);

    /// The name itself if it is free, or else one like "common-2.h".
    std::string take(const std::string& wanted);

private:
    std::set<std::string> m_lowered;
};

} // namespace clwb::capturing
