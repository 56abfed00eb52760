#include "core/diagnostics/build_log.h"

#include <algorithm>
#include <charconv>

namespace clwb {
namespace {

constexpr std::size_t mostDiagnostics = 200;
constexpr std::size_t longestDetail = 4000;

/// Removes the separator and a number, such as ":123", from the end of `text`.
std::optional<int> takeNumber(std::string_view& text, std::string_view separator = ":") {
    const auto at = text.rfind(separator);
    if (at == std::string_view::npos)
        return std::nullopt;
    int number = 0;
    const auto [end, error] = std::from_chars(text.data() + at + separator.size(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < 0)
        return std::nullopt;
    text = text.substr(0, at);
    return number;
}

/// Reads "FILE:LINE:COLUMN" or "FILE:LINE". PoCL adds " <Spelling=…>" inside a macro. AMD's older compiler writes the
/// file in quotes, and then ", line LINE".
bool readPlace(std::string_view text, Diagnostic& diagnostic) {
    if (const auto line = text.starts_with('"') ? takeNumber(text, "\", line ") : std::nullopt) {
        diagnostic.file = text.substr(text.empty() ? 0 : 1);
        diagnostic.line = *line;
        return true;
    }
    text = text.substr(0, text.find(" <Spelling="));
    const auto last = takeNumber(text);
    if (!last)
        return false;
    const auto first = takeNumber(text);
    diagnostic.file = text;
    diagnostic.line = first.value_or(*last);
    diagnostic.column = first ? *last : 0;
    return true;
}

/// Removes a leading "error: " or the like.
std::optional<Severity> takeSeverity(std::string_view& text) {
    constexpr std::array<std::pair<std::string_view, Severity>, 6> words{{{"fatal error:", Severity::Error},
                                                                          {"catastrophic error:", Severity::Error},
                                                                          {"error:", Severity::Error},
                                                                          {"warning:", Severity::Warning},
                                                                          {"note:", Severity::Note},
                                                                          {"remark:", Severity::Note}}};
    for (const auto& [word, severity] : words) {
        if (lowered(text.substr(0, word.size())) == word) {
            text = trimmed(text.substr(word.size()));
            return severity;
        }
    }
    return std::nullopt;
}

/// Reads "PLACE: error: text" as Clang prints it, "error: PLACE: text" as PoCL does, or either without a place.
std::optional<Diagnostic> readMessage(std::string_view line) {
    if (line.starts_with(' ') || line.starts_with('\t'))
        return std::nullopt;
    Diagnostic diagnostic{.code = Code::CompilerMessage};
    const auto leading = takeSeverity(line);
    for (auto colon = line.find(": "); colon != std::string_view::npos; colon = line.find(": ", colon + 1)) {
        std::string_view rest = line.substr(colon + 2);
        const auto severity = leading ? leading : takeSeverity(rest);
        const std::string_view head = line.substr(0, colon);
        if (severity && (readPlace(head, diagnostic) || (!leading && head.find(' ') == std::string_view::npos))) {
            diagnostic.severity = *severity;
            diagnostic.message = trimmed(rest);
            return diagnostic;
        }
        if (colon > longestDetail)
            break;
    }
    if (!leading)
        return std::nullopt;
    diagnostic.severity = *leading;
    diagnostic.message = line;
    return diagnostic;
}

/// Whether a line is one that a compiler prints routinely, and that says nothing about the user's code.
bool isNoise(std::string_view line) {
    const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    return trimmed(line).empty() || has("overriding noinline attribute") || has("failed to build the program") ||
           line.starts_with("Error executing LLVM compilation action") || line.starts_with("Missing module") ||
           line.starts_with("In file included from") || line.ends_with(" generated.") ||
           has(" detected in the compilation of ") || line.starts_with("Frontend phase failed");
}

/// AMD's older compiler wraps a long message, and indents each further line of it by ten spaces.
bool continuesMessage(std::string_view line) {
    return line.find_first_not_of(' ') == 10;
}

} // namespace

std::vector<Diagnostic> parseBuildLog(std::string_view log, bool failed) {
    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> unplaced;
    const std::vector<std::string_view> lines = splitLines(log);
    const auto isCaretLine = [&](std::size_t i) {
        return i < lines.size() && lines[i].find('^') != lines[i].npos &&
               lines[i].find_first_not_of(" \t~^") == lines[i].npos;
    };
    for (std::size_t i = 0; i < lines.size() && diagnostics.size() < mostDiagnostics; ++i) {
        const std::string_view line = lines[i];
        const bool isExcerpt = isCaretLine(i + 1); // the user's own text, which may look like anything
        if (!isExcerpt && isNoise(line))
            continue;
        auto message = isExcerpt ? std::nullopt : readMessage(line);
        if (message && message->severity != Severity::Note) {
            while (line.starts_with('"') && i + 1 < lines.size() && continuesMessage(lines[i + 1]) &&
                   !isCaretLine(i + 1) && !isCaretLine(i + 2))
                message->message.append(message->message.empty() ? "" : " ").append(trimmed(lines[++i]));
            diagnostics.push_back(std::move(*message));
            continue;
        }
        if (!diagnostics.empty() && (message || isExcerpt || line.starts_with(' ') || isCaretLine(i))) {
            std::string& detail = diagnostics.back().detail;
            if (detail.size() < longestDetail)
                detail.append(detail.empty() ? "" : "\n")
                    .append(message ? "note: " + message->message : std::string(line));
        } else {
            unplaced.emplace_back(trimmed(line));
        }
    }
    if (failed && std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0)
        diagnostics.push_back({.code = Code::CompilerMessage,
                               .message = unplaced.empty() ? "the build failed, and the driver's log does not say why"
                                                           : joined(unplaced, " ").substr(0, longestDetail)});
    return diagnostics;
}

std::vector<std::string> registerUseIn(std::string_view log, const std::string& kernel) {
    std::vector<std::string> facts;
    bool isOfKernel = false;
    for (std::string_view line : splitLines(log)) {
        if (const auto title = line.find("Function properties for "); title != line.npos)
            isOfKernel = trimmed(line).ends_with(" " + kernel);
        line.remove_prefix(std::min(line.size(), line.find_first_of("0123456789")));
        while (isOfKernel && !line.empty()) {
            const std::string_view fact = trimmed(line.substr(0, line.find(',')));
            if (fact.ends_with(" registers"))
                facts.emplace(facts.begin(), fact);
            else if (fact.find(" spill ") != fact.npos)
                facts.emplace_back(fact);
            line.remove_prefix(std::min(line.size() - 1, line.find(',')) + 1);
        }
    }
    return facts;
}

} // namespace clwb
