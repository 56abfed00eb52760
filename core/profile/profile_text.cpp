#include "core/profile/profile_text.h"

#include "core/base/format.h"

namespace clwb {

std::string meanText(double mean) {
    const std::string text = formatted("{:.1f}", mean);
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

std::string percentText(double share) {
    return share > 0 && share < 0.01 ? "<1%" : formatted("{:.0f}%", 100 * share);
}

std::string placeText(const Profile& profile, const std::string& file, int line) {
    return file == profile.file ? formatted("line {}", line) : formatted("line {} of {}", line, file);
}

} // namespace clwb
