#include "core/export/helpers.h"

#include "core/base/text.h"

#include <algorithm>

namespace clwb::exporting {
namespace {

Named<std::string> helpersOf(Dialect dialect) {
    Named<std::string> helpers;
    const std::string all = dialect.isCpp() ? std::string(cppHelpers).append(cppChecker.substr(1))
                                            : std::string(pythonHelpers).append(pythonChecker.substr(1));
    for (const std::string_view line : splitLines(all)) {
        if (line.starts_with("@@ "))
            helpers.emplace_back(line.substr(3), "");
        else if (!helpers.empty())
            helpers.back().second.append(line).append("\n");
    }
    return helpers;
}

/// Adds the identifiers outside strings and comments.
void addWords(Dialect dialect, std::string_view code, std::set<std::string>& words) {
    const std::string comment = dialect.pick("//", "#");
    for (const std::string_view line : splitLines(code)) {
        std::string word;
        bool inString = false;
        for (std::size_t i = 0; i < line.size() && (inString || !line.substr(i).starts_with(comment)); ++i) {
            inString ^= line[i] == '"';
            if (!inString && isIdentifierCharacter(line[i])) {
                word += line[i];
            } else {
                words.insert(word);
                word.clear();
            }
        }
        words.insert(word);
    }
}

} // namespace

std::set<std::string> helperNames(Dialect dialect) {
    std::set<std::string> names;
    for (const auto& helper : helpersOf(dialect))
        names.insert(helper.first);
    return names;
}

std::string helpersFor(Dialect dialect, std::string_view code) {
    std::set<std::string> words;
    addWords(dialect, code, words);
    Named<std::string> helpers = helpersOf(dialect);
    std::ranges::reverse(helpers);
    std::string text;
    for (const auto& [name, definition] : helpers) {
        if (!words.contains(name))
            continue;
        addWords(dialect, definition, words);
        text.insert(0, definition + dialect.pick("\n", "\n\n"));
    }
    return text;
}

} // namespace clwb::exporting
