#pragma once

#include "core/model/experiment.h"

#include <filesystem>
#include <functional>

namespace clwb {

struct SourceFile {
    std::string name; ///< relative to the experiment, as diagnostics show it
    std::string text; ///< without a BOM

    bool operator==(const SourceFile&) const = default;
};

/// A program's whole text, so that it can be built where its files are not. No quoting of -I works on every driver, so
/// each #include of a user's header is rewritten, on its own line, to headerFileName() of its index. Where
/// macros choose among several headers, their names are rewritten in the #define lines instead.
struct Sources {
    std::vector<SourceFile> files;
    std::vector<SourceFile> headers;
    std::string options; ///< the experiment's, without -I

    std::optional<SourceFile> reference;

    /// The files and headers as one text, to search.
    std::string wholeText() const;
    bool operator==(const Sources&) const = default;
};

/// A path as an experiment or an #include has it. One written on Windows means the same here.
std::filesystem::path portablePath(std::string text);

/// By its ending: OpenCL C, and not an experiment.
bool isKernelFile(const std::filesystem::path& file);

std::string headerFileName(std::size_t index);

/// Whether an #include in this text has something other than a header's name, so that only a compiler knows which file
/// it reads.
bool includesByMacro(std::string_view text);

/// Gives the bytes of a file named relative to the experiment, or nothing if there is no such file. Throws
/// std::runtime_error if there is one that cannot be read.
using FileReader = std::function<std::optional<std::string>(const std::filesystem::path&)>;

/// Reads from the disk, relative to `folder`.
FileReader diskReader(const std::filesystem::path& folder);

/// Throws a Failure for a source that is missing or unreadable, and for options that are none.
Sources collectSources(const Experiment& experiment, const FileReader& read);

/// Throws a Failure that names the file.
Experiment loadExperiment(const std::filesystem::path& file);

} // namespace clwb
