#include "core/capture/file_names.h"

#include "core/base/format.h"
#include "core/base/text.h"

namespace clwb::capturing {

FileNames::FileNames(const std::vector<std::string>& taken) {
    for (const std::string& name : taken)
        m_lowered.insert(lowered(name));
}

std::string FileNames::take(const std::string& wanted) {
    const std::size_t dot = std::min(wanted.find('.'), wanted.size());
    std::string name = wanted;
    for (int number = 2; !m_lowered.insert(lowered(name)).second; ++number)
        name = formatted("{}-{}{}", wanted.substr(0, dot), number, wanted.substr(dot));
    return name;
}

} // namespace clwb::capturing
