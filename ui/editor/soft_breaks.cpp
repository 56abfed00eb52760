#include "ui/editor/soft_breaks.h"

#include <algorithm>

namespace clwb::ui {

std::string withSoftBreaks(std::string_view text) {
    constexpr std::size_t longestLine = 2000, shortestRow = 60, longestRow = 90;
    std::string broken;
    broken.reserve(text.size());
    while (!text.empty()) {
        std::string_view line = text.substr(0, std::min(text.find_first_of("\r\n"), text.size() - 1) + 1);
        text.remove_prefix(line.size());
        for (const bool isLong = line.size() > longestLine; isLong && line.size() > longestRow + shortestRow;) {
            const std::size_t gap = line.substr(0, longestRow).find_last_of(", ");
            std::size_t end = gap != line.npos && gap >= shortestRow ? gap + 1 : longestRow;
            while (end > shortestRow && (line[end] & 0xC0) == 0x80) // within a character of UTF-8
                --end;
            broken.append(line.substr(0, end)).append(softBreak);
            line.remove_prefix(end);
        }
        broken.append(line);
    }
    return broken;
}

std::string withoutSoftBreaks(std::string_view text, std::string_view replacement) {
    std::string whole;
    whole.reserve(text.size());
    for (std::size_t at = 0; (at = text.find(softBreak)) != text.npos; text.remove_prefix(at + softBreak.size()))
        whole.append(text.substr(0, at)).append(replacement);
    return whole.append(text);
}

} // namespace clwb::ui
