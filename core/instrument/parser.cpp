#include "core/instrument/parser.h"

#include "core/base/format.h"
#include "core/instrument/preprocessor.h"
#include "core/source/c_text.h"

#include <algorithm>
#include <set>

namespace clwb {
namespace {

using ClangArguments = std::vector<std::string>;

/// The language versions to try, in order. Without -cl-std a driver should take 1.2, but some take their newest.
std::vector<ClangArguments> languagesFor(const std::string& options, const DeviceMacros& macros) {
    const ClangArguments withoutGenericSpace{
        "-cl-std=CL3.0", "-Xclang",
        "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue"};
    std::string chosen;
    for (const std::string& option : splitWords(options))
        if (option.starts_with("-cl-std="))
            chosen = option;
    if (chosen.empty())
        return {{"-cl-std=CL1.2"}, withoutGenericSpace, {"-cl-std=CL2.0"}};
    if (const auto generic = macros.find(genericSpaceMacro);
        chosen == "-cl-std=CL3.0" && generic != macros.end() && !generic->second)
        return {withoutGenericSpace};
    return {{chosen}};
}

/// What every parse needs besides the language version.
ClangArguments syntaxArguments(const std::string& options) {
    // Drivers with an older Clang accept some code that a newer one calls an error, unless its warning is off.
    ClangArguments arguments{"-fsyntax-only", "-Wno-everything", "-D__OPENCL_VERSION__=300"};
    // Clang declares these extensions' functions only where their macros are defined.
    for (const std::string& extension : splitWords("extended_types non_uniform_vote ballot non_uniform_arithmetic "
                                                   "shuffle shuffle_relative clustered_reduce rotate"))
        arguments.push_back("-Dcl_khr_subgroup_" + extension);
    if (std::ranges::count(splitWords(options), "-cl-single-precision-constant") > 0)
        arguments.emplace_back("-cl-single-precision-constant");
    return arguments;
}

/// The bytes of each type that as_TYPE can take or give.
std::map<std::string, std::size_t> reinterpretableTypes() {
    std::map<std::string, std::size_t> types;
    for (const auto& [names, bytes] :
         {std::pair("char uchar", 1U), {"short ushort half", 2U}, {"int uint float", 4U}, {"long ulong double", 8U}}) {
        for (const std::string& name : splitWords(names)) {
            types[name] = bytes;
            for (const std::size_t lanes : {2, 3, 4, 8, 16})
                types[name + std::to_string(lanes)] = bytes * (lanes == 3 ? 4 : lanes);
        }
    }
    return types;
}

/// Declares as functions those of as_float and its kin that the text uses. They are macros in Clang's header, and an
/// expression inside a macro has no place of its own in the text.
std::string builtInDeclarations(const PreprocessedProgram& program) {
    std::map<std::string, std::size_t> sources = reinterpretableTypes(), targets = sources;
    sources["signed char"] = 1;
    for (const char* space : {"global", "local", "private", "constant"})
        sources[formatted("const volatile __{} void *", space)] = 8;
    for (const char* name : {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"})
        targets[name] = 8;

    std::set<std::string_view> words;
    for (const Token& token : CText(program.text).code)
        words.insert(token.text);
    std::string text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    // Only the full header declares Intel's functions, and it makes the syntax tree very large.
    if (std::ranges::any_of(words, [](std::string_view word) { return word.starts_with("intel_sub_group_"); }))
        text += "#include <opencl-c.h>\n";
    for (const auto& [target, bytes] : targets) {
        if (!words.contains("as_" + target))
            continue;
        text += formatted("#undef as_{}\n", target);
        for (const auto& [source, sourceBytes] : sources)
            if (sourceBytes == bytes)
                text += formatted("{0} __attribute__((overloadable)) as_{0}({1});\n", target, source);
    }
    return text;
}

ClangArguments combined(ClangArguments first, const ClangArguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace

SyntaxNode parseProgram(const Clang& clang, const PreprocessedProgram& program, const std::string& options,
                        const DeviceMacros& macros) {
    const std::string path = clang.write("preprocessed.cl", program.text);
    const ClangArguments arguments =
        combined(syntaxArguments(options), {"-Xclang", "-ast-dump=json", "-include",
                                            clang.write("clwb_built_ins.h", builtInDeclarations(program)), path});
    // The version that gets furthest is most likely the driver's, so its error is the one to show.
    std::optional<Diagnostic> error;
    for (const ClangArguments& language : languagesFor(options, macros)) {
        const ClangOutput output = clang.run(combined(language, arguments));
        if (output.succeeded) {
            try {
                return readSyntaxTree(output.text, program.text);
            } catch (const std::runtime_error& cause) {
                refuseUnreadable({.message = cause.what()});
            }
        }
        if (!error || output.firstError().line > error->line)
            error = output.firstError();
    }
    const auto index = static_cast<std::size_t>(error->line - 1);
    const SourceLine at = error->file == path && index < program.lines.size() ? program.lines[index] : SourceLine();
    refuseUnreadable({.message = error->message, .file = at.file, .line = at.line});
}

std::vector<Diagnostic> findUninitializedReads(const Clang& clang, const ProgramText& program) {
    const ClangArguments arguments =
        combined(combined(syntaxArguments(program.options()), clang.write(program)),
                 {"-Wuninitialized", "-Wsometimes-uninitialized", "-fno-diagnostics-show-option"});
    for (const ClangArguments& language : languagesFor(program.options(), {})) {
        ClangOutput output = clang.run(combined(language, arguments));
        if (!output.succeeded)
            continue;
        for (Diagnostic& warning : output.diagnostics) {
            warning.code = Code::UninitializedRead;
            program.locate(warning);
        }
        return output.diagnostics;
    }
    return {};
}

} // namespace clwb
