#include "core/data/csv.h"

#include "core/base/number.h"

namespace clwb {

std::string csvLine(const std::vector<std::string>& cells) {
    std::string line;
    for (std::string cell : cells) {
        if (cell.find_first_of("=+-@\t\r") == 0 && !Number::fromText(cell))
            cell.insert(0, 1, '\'');
        if (cell.find_first_of(",;\"\r\n") != std::string::npos) {
            for (std::size_t at = 0; (at = cell.find('"', at)) != std::string::npos; at += 2)
                cell.insert(at, 1, '"');
            cell = '"' + cell + '"';
        }
        line += cell + ",";
    }
    return line.substr(0, line.size() - 1) + "\n";
}

} // namespace clwb
