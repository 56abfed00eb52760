#include "core/capture/machine_paths.h"

#include "core/base/text.h"

#include <algorithm>
#include <filesystem>

namespace clwb::capturing {
namespace {

/// Empty if no path starts at the slash at `start`.
std::string_view pathAt(std::string_view text, std::size_t start) {
    const std::string_view before = text.substr(0, start);
    const char previous = before.empty() ? ' ' : before.back();
    if (std::string_view(" \t\r\n\"'<(=,:").find(previous) == std::string_view::npos && !before.ends_with("-I"))
        return {};
    const char* enders = previous == '"' ? "\"\r\n" : previous == '\'' ? "'\r\n" : " \t\r\n\"'<>(),:;";
    std::string_view path = text.substr(start, text.find_first_of(enders, start) - start);
    path = path.substr(0, path.find_last_not_of('/') + 1);
    const std::size_t second = path.find('/', 1);
    std::error_code ignored;
    const bool isPath = second != std::string_view::npos && second > 1 &&
                        std::filesystem::is_directory(path.substr(0, second), ignored);
    return isPath ? path : std::string_view();
}

} // namespace

std::string withoutFolders(std::string_view text) {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = text.find('/'); at != std::string_view::npos; at = text.find('/', std::max(at + 1, copied)))
        if (const std::string_view path = pathAt(text, at); !path.empty()) {
            result += text.substr(copied, at - copied);
            copied = at + path.rfind('/') + 1;
        }
    return result.append(text.substr(copied));
}

std::string sourceWithoutFolders(std::string_view source) {
    std::string result;
    const char* copied = source.data();
    for (const std::string_view line : splitLines(source)) {
        const std::string_view words = trimmed(line);
        const bool isWholeLine = words.starts_with('#') || words.starts_with("* ");
        const std::size_t start = isWholeLine ? 0 : std::min({line.find("//"), line.find("/*"), line.size()});
        result.append(copied, line.data() + start).append(withoutFolders(line.substr(start)));
        copied = line.data() + line.size();
    }
    return result.append(copied, source.data() + source.size());
}

} // namespace clwb::capturing
