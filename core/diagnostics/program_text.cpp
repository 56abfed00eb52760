#include "core/diagnostics/program_text.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb {

ProgramText::ProgramText(const Sources& sources, const Named<std::string>& macros)
    : m_options(sources.options), m_headers(sources.headers) {
    for (const auto& [name, value] : macros) {
        // Drivers split options in different ways, so only a plain word is safe there.
        if (!value.empty() &&
            std::ranges::all_of(value, [](char c) { return isIdentifierCharacter(c) || c == '.' || c == '-'; }))
            m_options += formatted(" -D{}={}", name, value);
        else
            append(formatted("#define {} {}", name, value), {}, pointerTo("/defines", name));
    }
    for (const SourceFile& file : sources.files)
        append(file.text, file.name, {});
}

void ProgramText::append(std::string_view text, std::string file, std::string pointer) {
    m_parts.push_back({m_nextLine, std::move(file), std::move(pointer)});
    const std::string whole = std::string(text) + (text.ends_with('\n') ? "" : "\n");
    m_text += whole;
    m_nextLine += static_cast<int>(splitLines(whole).size());
}

std::string ProgramText::key() const {
    std::string key = m_options + '\0' + m_text;
    for (const SourceFile& header : m_headers)
        key.append(1, '\0').append(header.text);
    return key;
}

bool ProgramText::isSelfContained() const {
    const auto includesUnknown = [](std::string_view line) {
        const auto hash = line.find('#');
        return hash != line.npos && trimmed(line.substr(hash + 1)).starts_with("include") &&
               line.find("\"clwb_header_") == line.npos;
    };
    const auto isWhole = [&](const std::string& text) {
        return std::ranges::none_of(splitLines(text), includesUnknown);
    };
    return isWhole(m_text) && std::ranges::all_of(m_headers, isWhole, &SourceFile::text);
}

void ProgramText::locate(Diagnostic& diagnostic) const {
    for (std::size_t i = 0; i < m_headers.size(); ++i) {
        if (diagnostic.file.ends_with(headerFileName(i))) {
            diagnostic.file = m_headers[i].name;
            return;
        }
    }
    // Each driver has its own name for the main text, so any file that is not the driver's own is taken for the main
    // text.
    const bool isDriversOwn = diagnostic.file.ends_with(".h") || diagnostic.file == "<built-in>" ||
                              diagnostic.file == "<command line>" || diagnostic.file == "<scratch space>";
    if (diagnostic.line <= 0 || isDriversOwn || m_parts.empty())
        return;
    const Part& part = *std::prev(std::ranges::upper_bound(m_parts, diagnostic.line, {}, &Part::firstLine));
    diagnostic.file = part.file;
    diagnostic.pointer = part.pointer;
    diagnostic.line = part.file.empty() ? 0 : diagnostic.line - part.firstLine + 1;
    diagnostic.column = part.file.empty() ? 0 : diagnostic.column;
}

} // namespace clwb
