#include "core/instrument/preprocessor.h"

#include "core/base/format.h"
#include "core/source/c_text.h"

#include <algorithm>
#include <charconv>

namespace clwb {
namespace {

constexpr const char* deviceMacrosFile = "clwb_device_macros.h";

std::string deviceMacrosText(const DeviceMacros& macros, const std::string& options) {
    // Clang defines these even with -undef.
    std::string text;
    for (const std::string& name :
         splitWords("CL_VERSION_1_0 CL_VERSION_1_1 CL_VERSION_1_2 CL_VERSION_2_0 CL_VERSION_3_0 __ENDIAN_LITTLE__ "
                    "__OPENCL_C_VERSION__ __STDC__ __STDC_HOSTED__ __STDC_VERSION__"))
        if (options.find("-D" + name) == options.npos)
            text += formatted("#undef {}\n", name);
    for (const auto& [name, expansion] : macros) {
        text += formatted("#undef {}\n", name);
        if (expansion)
            text += formatted("#define {} {}\n", name, *expansion);
    }
    // The specification fixes these expansions. They hold the user's expressions, and cannot be parsed as functions.
    const char* hints = "(X, typen) __kernel __attribute__((work_group_size_hint(X, 1, 1))) "
                        "__attribute__((vec_type_hint(typen)))";
    for (const auto& [name, definition] :
         {std::pair("kernel_exec", hints), {"__kernel_exec", hints}, {"ATOMIC_VAR_INIT", "(x) (x)"}})
        if (const auto probed = macros.find(name); probed == macros.end() || probed->second)
            text += formatted("#undef {0}\n#define {0}{1}\n", name, definition);
    return text;
}

/// Reads `# 12 "file" flags`, which says where the next line comes from.
struct LineMarker {
    SourceLine next;
    bool entersFile = false;

    static std::optional<LineMarker> of(std::string_view line) {
        const std::size_t open = line.find('"'), close = line.rfind('"');
        LineMarker marker;
        if (!line.starts_with("# ") || open == close ||
            std::from_chars(line.data() + 2, line.data() + open, marker.next.line).ec != std::errc())
            return std::nullopt;
        marker.next.file = line.substr(open + 1, close - open - 1);
        marker.entersFile = line.substr(close + 1).starts_with(" 1");
        return marker;
    }
};

SourceLine usersLineOf(const SourceLine& clangs, const ProgramText& program) {
    Diagnostic place{.file = clangs.file, .line = clangs.line};
    program.locate(place);
    return {place.file, place.line};
}

/// Turns Clang's output into the text and its line table. Blank lines are left out.
PreprocessedProgram withoutLineMarkers(const std::vector<std::string_view>& lines, const ProgramText& program) {
    PreprocessedProgram result;
    SourceLine next;
    for (const std::string_view line : lines) {
        if (const auto marker = LineMarker::of(line)) {
            const std::string& file = marker->next.file;
            // Such a file would be missing from the cache's key.
            if (marker->entersFile && !file.starts_with('<') && file.find("/clwb_") == file.npos) {
                const SourceLine at = usersLineOf(next, program);
                refuseUnreadable(
                    {.message = "the header of this #include is not known before the build: write its name in quotes",
                     .file = at.file,
                     .line = at.line});
            }
            next = marker->next;
            continue;
        }
        if (!trimmed(line).empty()) {
            result.text.append(line).append("\n");
            result.lines.push_back(usersLineOf(next, program));
        }
        ++next.line;
    }
    return result;
}

bool isLoopPragma(std::string_view line) {
    return line.starts_with("#pragma unroll") || line.starts_with("#pragma clang loop") ||
           line.starts_with("#pragma GCC unroll");
}

/// Whether a line is a pragma for a loop that has a name in its argument, as `#pragma unroll TILE` has.
bool mayHoldMacro(std::string_view line) {
    if (!isLoopPragma(line))
        return false;
    const std::vector<Token> words = CText(line.substr(1)).code;
    return std::ranges::any_of(Tokens(words).subspan(2), isIdentifier, &Token::text);
}

/// A macro whose name is pasted together in a condition is not among those that the device was asked about.
void refuseUnaskedMacros(const ClangOutput& output, const ProgramText& program, const DeviceMacros& macros) {
    for (Diagnostic warning : output.diagnostics) {
        if (!warning.message.ends_with("[-Wundef]"))
            continue;
        const std::string name = warning.message.substr(1, warning.message.find('\'', 1) - 1);
        if (macros.contains(name) || !looksLikeDeviceMacro(name) || program.options().find("-U" + name) != name.npos)
            continue;
        warning.message = formatted("this condition puts the name {} together from parts: write it out", name);
        program.locate(warning);
        refuseUnreadable(warning);
    }
}

} // namespace

void refuseUnreadable(Diagnostic error) {
    error.severity = Severity::Error;
    error.code = Code::NoSanitizer;
    error.message = "the kernel cannot be checked or recorded, because Clang cannot read the program: " + error.message;
    throw Failure(Status::Invalid, std::move(error));
}

PreprocessedProgram preprocess(const Clang& clang, const ProgramText& program, const DeviceMacros& macros) {
    std::vector<std::string> arguments = clang.write(program);
    arguments.insert(arguments.end(),
                     {"-E", "-undef", "-cl-no-stdinc", "-nostdinc", "-Wno-everything", "-Wundef", "-include",
                      clang.write(deviceMacrosFile, deviceMacrosText(macros, program.options()))});
    const ClangOutput output = clang.run(arguments);
    if (!output.succeeded) {
        Diagnostic error = output.firstError();
        program.locate(error);
        refuseUnreadable(error);
    }
    refuseUnaskedMacros(output, program, macros);
    std::vector<std::string_view> lines = splitLines(output.text);
    if (std::ranges::none_of(lines, mayHoldMacro))
        return withoutLineMarkers(lines, program);

    // Clang expands the macros in pragmas only with Microsoft's extensions, and then also in OPENCL EXTENSION, where it
    // must not. So only the loops' pragmas are taken from a second pass.
    arguments.emplace_back("-fms-extensions");
    const std::string secondPass = clang.run(arguments).text;
    std::vector<std::string_view> expanded = splitLines(secondPass);
    std::erase_if(expanded, std::not_fn(isLoopPragma));
    std::size_t taken = 0;
    for (std::string_view& line : lines)
        if (isLoopPragma(line) && taken < expanded.size())
            line = expanded[taken++];
    return withoutLineMarkers(lines, program);
}

} // namespace clwb
