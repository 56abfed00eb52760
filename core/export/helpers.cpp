#include "core/export/helpers.h"

#include "core/base/text.h"

#include <algorithm>

namespace clwb::exporting {

// The texts of the files in core/export/runtime, which the build embeds.
extern const std::string_view cppHelpers;
extern const std::string_view cppChecker;
extern const std::string_view pythonHelpers;
extern const std::string_view pythonChecker;

namespace {

/// Turns `def f(a: int, b: list[int] | None = None) -> int:` into `def f(a, b=None):`, on one line.
std::string withoutTypeHints(std::string_view signature) {
    std::string plain;
    int depth = 0;
    bool inHint = false;
    for (const char c : signature) {
        if (depth == 1 && std::string_view(":,=)").find(c) != std::string_view::npos)
            inHint = c == ':';
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        if (c == ')' && depth == 0)
            break;
        const bool isSpareSpace = depth > 0 && (c == ' ' || c == '\n') && !plain.ends_with(',');
        if (!inHint && !isSpareSpace)
            plain += c == '\n' ? ' ' : c;
    }
    return plain + "):";
}

/// Removes from Python code what only mypy reads, to keep exported programs short.
std::string withoutTyping(std::string_view code) {
    std::string plain, signature;
    for (const std::string_view line : splitLines(code)) {
        if (signature.empty() && !trimmed(line).starts_with("def ")) {
            plain.append(line.substr(0, line.find("  # type: "))).append("\n");
            continue;
        }
        signature.append(line).append("\n");
        if (line.ends_with(':')) {
            plain += withoutTypeHints(signature) + "\n";
            signature.clear();
        }
    }
    return plain;
}

/// Adds the name and the definition of each section of a runtime file.
void addSections(Dialect dialect, std::string_view file, Named<std::string>& helpers) {
    const std::string marker = dialect.pick("//", "#") + " helper: ";
    for (std::size_t start = file.find(marker); start != file.npos;) {
        const std::size_t name = start + marker.size(), body = file.find('\n', name), end = file.find(marker, body);
        helpers.emplace_back(file.substr(name, body - name), trimmed(file.substr(body, end - body)));
        start = end;
    }
}

Named<std::string> helpersOf(Dialect dialect) {
    Named<std::string> helpers;
    addSections(dialect, dialect.isCpp() ? cppHelpers : pythonHelpers, helpers);
    addSections(dialect, dialect.isCpp() ? cppChecker : pythonChecker, helpers);
    return helpers;
}

/// Adds the identifiers that `code` has outside strings and comments.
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
    // A helper uses only those above it, so one pass from the bottom finds all that are needed.
    Named<std::string> helpers = helpersOf(dialect);
    std::ranges::reverse(helpers);
    std::string text;
    for (const auto& [name, section] : helpers) {
        if (!words.contains(name))
            continue;
        const std::string definition = dialect.isCpp() ? section + "\n" : withoutTyping(section);
        addWords(dialect, definition, words);
        text.insert(0, definition + dialect.pick("\n", "\n\n"));
    }
    return text;
}

} // namespace clwb::exporting
