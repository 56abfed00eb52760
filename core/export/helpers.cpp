#include "core/export/helpers.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/plan/poison.h"
#include "core/plan/rounding.h"

#include <algorithm>
#include <array>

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

std::array<std::string_view, 2> runtimeFiles(Dialect dialect) {
    return dialect.isCpp() ? std::array{cppHelpers, cppChecker} : std::array{pythonHelpers, pythonChecker};
}

std::string sectionMarker(Dialect dialect) {
    return dialect.pick("//", "#") + " helper: ";
}

/// Adds the name and the definition of each section of a runtime file.
void addSections(Dialect dialect, std::string_view file, Named<std::string>& helpers) {
    const std::string marker = sectionMarker(dialect);
    for (std::size_t start = file.find(marker); start != file.npos;) {
        const std::size_t name = start + marker.size(), body = file.find('\n', name), end = file.find(marker, body);
        helpers.emplace_back(file.substr(name, body - name), trimmed(file.substr(body, end - body)));
        start = end;
    }
}

/// The definitions of the constants that the runtime files only declare, since the engine decides them.
Named<std::string> engineConstants(Dialect dialect, std::uint64_t largestGuardBytes) {
    Named<std::string> constants;
    const auto add = [&](const std::string& name, const std::string& value, const std::string& meaning) {
        constants.emplace_back(name, dialect.pick(formatted("constexpr uint64_t {} = {}; // {}", name, value, meaning),
                                                  formatted("{} = {}  # {}", name, value, meaning)));
    };
    const auto poison = [](ScalarKind kind) { return formatted("{:#x}", poisonBits(kind)); };
    add("GUARD_ROOM", std::to_string(largestGuardBytes), "the bytes of the longest guard after a buffer");
    add("INTEGER_POISON", poison(ScalarKind::ULong), "narrower integers take its high bytes");
    add("HALF_POISON", poison(ScalarKind::Half), "a NaN");
    add("FLOAT_POISON", poison(ScalarKind::Float), "a NaN");
    add("DOUBLE_POISON", poison(ScalarKind::Double), "a NaN");
    add("MOST_PATTERNS", std::to_string(rounding::mostPatterns), "how many patterns of nudges are tried");
    add("ENOUGH_UNEXPLAINED", std::to_string(rounding::enoughUnexplained),
        "a pattern that explains none of this many values ends the search");
    add("LARGEST_EXACT_CODE", std::to_string(rounding::largestExactCode), "whole numbers up to this are not nudged");
    add("JUMP_PERCENT", std::to_string(rounding::jumpPercent),
        "a change of this much of the typical value is no rounding");
    return constants;
}

Named<std::string> helpersOf(Dialect dialect) {
    Named<std::string> helpers;
    for (const std::string_view file : runtimeFiles(dialect))
        addSections(dialect, file, helpers);
    return helpers;
}

/// The lines above the first section of each runtime file.
Texts openingLines(Dialect dialect) {
    Texts lines;
    for (const std::string_view file : runtimeFiles(dialect))
        for (const std::string_view line : splitLines(file.substr(0, file.find(sectionMarker(dialect)))))
            lines.emplace_back(line);
    return lines;
}

/// The OpenCL header with its settings, and then the standard headers in order. Only a program with SVM needs
/// the calls of OpenCL 2.0.
std::string cppIncludes(Dialect dialect, bool usesSvm) {
    std::string openCl;
    std::set<std::string> standard;
    for (const std::string& line : openingLines(dialect)) {
        if (line.starts_with("#define CL_HPP_TARGET_OPENCL_VERSION") && !usesSvm)
            openCl += "#define CL_HPP_TARGET_OPENCL_VERSION 120\n";
        else if (line.starts_with("#define CL_HPP_MINIMUM_OPENCL_VERSION") && !usesSvm)
            openCl += "#define CL_HPP_MINIMUM_OPENCL_VERSION 120\n";
        else if (line.starts_with("#define ") || line.starts_with("#include <CL/"))
            openCl += line + "\n";
        else if (line.starts_with("#include <"))
            standard.insert(line);
    }
    return openCl + "\n" + joined({standard.begin(), standard.end()}, "\n") + "\n";
}

/// The imports of the names among `words`, but not those by which one runtime file gets another's helpers.
std::string pythonImports(Dialect dialect, const std::set<std::string>& words) {
    Texts imports;
    for (const std::string& line : openingLines(dialect)) {
        const bool isImport = line.starts_with("import ") || line.starts_with("from ");
        if (isImport && !line.starts_with("from helpers ") && words.contains(splitWords(line).back()) &&
            std::ranges::count(imports, line) == 0)
            imports.push_back(line);
    }
    return joined(imports, "\n") + "\n";
}

/// Adds the identifiers that `code` has outside strings and comments. A member's name is added with its dot.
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
                word = line[i] == '.' ? "." : "";
            }
        }
        words.insert(word);
    }
}

} // namespace

std::set<std::string> helperNames(Dialect dialect) {
    std::set<std::string> names;
    for (const Named<std::string>& definitions : {engineConstants(dialect, 0), helpersOf(dialect)})
        for (const auto& definition : definitions)
            names.insert(definition.first);
    return names;
}

Runtime runtimeFor(Dialect dialect, std::string_view code, std::uint64_t largestGuardBytes) {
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
    std::string constants;
    for (const auto& [name, definition] : engineConstants(dialect, largestGuardBytes))
        if (words.contains(name))
            constants += definition + "\n";
    return {dialect.isCpp() ? cppIncludes(dialect, words.contains("clSVMAlloc")) : pythonImports(dialect, words),
            constants + dialect.pick("\n", "\n\n") + text};
}

} // namespace clwb::exporting
