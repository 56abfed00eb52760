#include "core/data/npz.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"

#include <algorithm>
#include <stdexcept>

namespace clwb {

std::vector<std::string> NpzArray::namesIn(std::string_view archive) {
    std::vector<std::string> names;
    for (const ZipEntry& entry : zipEntries(archive))
        names.push_back(entry.name.substr(0, entry.name.size() - (entry.name.ends_with(".npy") ? 4 : 0)));
    return names;
}

NpzArray::NpzArray(SharedBytes archive, const std::string& name) : m_archive(std::move(archive)) {
    const std::vector<std::string> names = namesIn(m_archive.view);
    if (name.empty() && names.size() != 1)
        throw std::runtime_error(
            formatted("it has {}, so give an 'array': {}", counted(names.size(), "array"), choiceHint(name, names)));
    if (const auto found = std::ranges::count(names, name); !name.empty() && found != 1)
        throw std::runtime_error(found == 0
                                     ? formatted("it has no array {}: {}", inQuotes(name), choiceHint(name, names))
                                     : formatted("it has several arrays named {}", inQuotes(name)));
    const auto index = name.empty() ? 0 : std::ranges::find(names, name) - names.begin();
    m_entry = zipEntries(m_archive.view)[static_cast<std::size_t>(index)];
    const std::uint64_t sizeBytes = m_entry.sizeBytes;
    m_header = parseNpyHeader(unzipped(m_entry, std::min<std::uint64_t>(sizeBytes, longestNpyHeader)), sizeBytes);
    if (sizeBytes != m_header.dataOffset + m_header.items() * m_header.itemBytes)
        throw std::runtime_error("its array is longer than the array's header says");
}

SharedBytes NpzArray::file() const {
    SharedBytes bytes = isCompressed() ? SharedBytes::of(unzipped(m_entry, m_entry.sizeBytes))
                                       : SharedBytes{m_entry.packed, m_archive.owner};
    checkZipped(m_entry, bytes.view);
    return bytes;
}

} // namespace clwb
