#pragma once

#include "core/model/sources.h"

namespace clwb {

/// The single source text and the options that a driver builds, and the map from its lines to the user's files. It
/// does not use #line, because Oclgrind's log ignores that directive.
class ProgramText {
public:
    ProgramText(const Sources& sources, const Named<std::string>& macros);

    const std::string& text() const { return m_text; }
    const std::string& options() const { return m_options; }
    const std::vector<SourceFile>& headers() const { return m_headers; }

    /// A cache key: two programs with the same key give the same build.
    std::string key() const;
    /// False if an #include is left for the compiler to find, so that key() cannot tell when that file changes.
    bool isSelfContained() const;

    /// Turns the place that the compiler gave into the user's file and line, or the define at fault.
    void locate(Diagnostic& diagnostic) const;

private:
    struct Part {
        int firstLine = 1;
        std::string file;
        std::string pointer;
    };

    void append(std::string_view text, std::string file, std::string pointer);

    std::string m_text;
    std::string m_options;
    std::vector<SourceFile> m_headers;
    std::vector<Part> m_parts;
    int m_nextLine = 1;
};

} // namespace clwb
