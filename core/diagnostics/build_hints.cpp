#include "core/diagnostics/build_hints.h"

#include "core/base/format.h"
#include "core/diagnostics/built_ins.h"
#include "core/diagnostics/header_offers.h"
#include "core/source/c_text.h"
#include "core/source/macro_table.h"

#include <algorithm>
#include <set>

namespace clwb {
namespace {

std::string quotedIn(const std::string& message) {
    const std::size_t open = message.find('\''), close = message.find('\'', open + 1);
    return close == std::string::npos ? "" : message.substr(open + 1, close - open - 1);
}

bool looksLikeMacro(const std::string& name) {
    return isIdentifier(name) && std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }) &&
           !name.starts_with("CLK_");
}

/// The macro that a line such as `#ifdef A`, `#if defined(A)` or `#if A` tests; empty for any other condition.
std::string switchIn(std::string_view directive, Tokens condition) {
    std::vector<Token> words;
    std::ranges::copy_if(condition, std::back_inserter(words),
                         [](const Token& token) { return token != "defined" && token != "(" && token != ")"; });
    const std::string name = words.size() == 1 && directive != "ifndef" ? std::string(words[0].text) : "";
    return looksLikeMacro(name) && !name.starts_with("__") && !name.starts_with("CL_") ? name : "";
}

/// Where a source leaves a choice to the host with #if, the macro to define for each thing that depends on it.
struct Switches {
    explicit Switches(std::string_view source) {
        struct Choice {
            std::string first, current; ///< the switches of its first branch, and of the one being read
            bool isElse = false;
            std::string required; ///< the macro that is undefined in the branch being read
        };
        std::vector<Choice> open;
        for (const std::string_view line : splitLines(source)) {
            const std::size_t hash = line.find_first_not_of(" \t");
            if (hash == std::string::npos || line[hash] != '#')
                continue;
            const CText text(line.substr(hash + 1));
            if (text.code.empty())
                continue;
            const std::string_view directive = text.code[0].text;
            const Tokens rest = Tokens(text.code).subspan(1);
            if (directive.starts_with("if"))
                open.push_back({switchIn(directive, rest), switchIn(directive, rest), false,
                                std::string(nameThatMustBeUndefined(text.code))});
            else if (open.empty())
                continue;
            else if (directive == "endif")
                open.pop_back();
            else if (directive == "elif" || directive == "else")
                open.back() = {open.back().first, switchIn(directive, rest), directive == "else"};
            else if (directive == "error" && open.back().isElse && !open.back().first.empty())
                forErrors.emplace(textOf(rest), open.back().first);
            else if (directive == "error" && !open.back().required.empty())
                requiredMacros.emplace(textOf(rest), open.back().required);
            else if (directive == "define" && !rest.empty() && !open.back().current.empty())
                forMacros.emplace(rest[0].text, open.back().current);
        }
    }

    std::map<std::string, std::string> forMacros; ///< by the name that the switch defines
    std::map<std::string, std::string> forErrors; ///< by the tokens of the #error that it avoids
    /// The macros that an #ifndef demands, by the tokens of its #error.
    std::map<std::string, std::string> requiredMacros;
};

Diagnostic defineHint(std::string message, std::string setting) {
    return {Severity::Note, Code::UndefinedMacro, std::move(message), "/defines", {}, 0, 0, std::move(setting)};
}

/// What to supply for a parameter or a function that is not there; empty for any other message.
std::string missingPartIn(const std::string& message) {
    constexpr std::string_view unlinked = "Cannot find symbol ";
    if (message.find("Parsing error near '}'") != std::string::npos)
        return "NVIDIA's compiler fails like this when asked to describe a kernel that has no parameter: give it one";
    if (const std::size_t at = message.find(unlinked); at != std::string::npos) {
        const std::size_t start = at + unlinked.size();
        return formatted("the function {} is called but has no body: define it, or list the source that does",
                         message.substr(start, message.find(' ', start) - start));
    }
    return "";
}

/// What the name needs, if the message says that a built-in is unknown.
const BuiltInNeeds* missingBuiltInOf(const std::string& message) {
    for (const char* words : {"undeclared", "unknown type name", "implicit declaration", "nresolved extern function"})
        if (message.find(words) != std::string::npos)
            return needsOfBuiltIn(quotedIn(message));
    return nullptr;
}

/// The version of OpenCL C that the options ask for, as in "2.0". Empty if they leave it to the driver.
std::string versionChosenIn(std::string_view options) {
    constexpr std::string_view option = "-cl-std=CL";
    std::string version;
    for (const std::string& word : splitWords(options))
        if (word.starts_with(option))
            version = word.substr(option.size());
    return version;
}

/// For a built-in whose extension, if it needs one, the device has.
std::string versionAdvice(const std::string& name, const BuiltInNeeds& needs, std::string_view options,
                          const std::string& deviceName) {
    if (needs.version.empty())
        return formatted("{} belongs to {}: add '#pragma OPENCL EXTENSION {} : enable' to the source", name,
                         needs.extension, needs.extension);
    const std::string feature = needs.feature.empty() ? "" : formatted(" and the feature {}", needs.feature);
    if (const std::string chosen = versionChosenIn(options); chosen >= needs.version)
        return formatted("{} needs OpenCL C {}{}, and {} does not offer it under -cl-std=CL{}: check its spelling, or "
                         "choose a device that has it",
                         name, needs.version, feature, deviceName, chosen);
    const std::string later = needs.version < "2.0" ? "" : ", or -cl-std=CL3.0 for a device with OpenCL 3.0" + feature;
    return formatted("{0} needs OpenCL C {1}: put -cl-std=CL{1} in the options{2}", name, needs.version, later);
}

} // namespace

std::vector<Diagnostic> buildHints(const std::vector<Diagnostic>& messages, std::string_view source,
                                   std::string_view options, const std::string& deviceName,
                                   const std::string& deviceExtensions) {
    constexpr std::size_t mostHints = 12;
    std::vector<Diagnostic> hints;
    std::set<std::string> named;
    std::set<const BuiltInNeeds*> explained;
    const Switches switches(source);
    const auto lacks = [&](const std::string& extension) {
        return (" " + deviceExtensions + " ").find(" " + extension + " ") == std::string::npos;
    };
    const auto addMissingExtension = [&](const std::string& extension) {
        if (named.insert(extension).second)
            hints.push_back(
                {Severity::Note, Code::MissingExtension,
                 formatted("the source needs {}, which {} lacks: choose a device that has it", extension, deviceName)});
    };
    for (const Diagnostic& message : messages) {
        const std::string& text = message.message;
        const std::string name = quotedIn(text);
        if (const BuiltInNeeds* needs = missingBuiltInOf(text)) {
            const std::string extension(needs->extension);
            if (!extension.empty() && lacks(extension))
                addMissingExtension(extension);
            else if (explained.insert(needs).second)
                hints.push_back(
                    {Severity::Note, Code::Usage, versionAdvice(name, *needs, options, deviceName), "/options"});
            continue;
        }
        const bool isType = text.find("unknown type name") != std::string::npos;
        const bool isUndeclared = isType || text.find("undeclared identifier") != std::string::npos;
        const auto& switchFor = isUndeclared ? switches.forMacros : switches.forErrors;
        if (const auto found = switchFor.find(isUndeclared ? name : textOf(CText(text).code));
            found != switchFor.end()) {
            if (const std::string& choice = found->second; named.insert(choice).second)
                hints.push_back(defineHint(formatted("the source leaves a choice to the host with #if: add {}=1 to the "
                                                     "defines, or the macro of another branch",
                                                     choice),
                                           choice + "=1"));
        } else if (const auto required = switches.requiredMacros.find(textOf(CText(text).code));
                   required != switches.requiredMacros.end()) {
            if (const std::string& macro = required->second; looksLikeMacro(macro) && named.insert(macro).second)
                hints.push_back(defineHint(
                    formatted("the source needs the host to define {0}: add {0}=16, or another value, to the defines",
                              macro),
                    macro + "=16"));
        } else if (isUndeclared && (looksLikeMacro(name) || isType) && !name.starts_with("half") &&
                   !name.starts_with("double") && named.insert(name).second) {
            const std::string setting = name + (isType ? "=float" : "=16");
            hints.push_back(defineHint(formatted("{} may be a macro that the host defines: add {} to the defines, "
                                                 "or list the source that declares it first",
                                                 name, setting),
                                       setting));
        }
        if (const auto hint = missingHeaderHint(text, source); hint && named.insert(hint->message).second)
            hints.push_back(*hint);
        if (const std::string missing = missingPartIn(text); !missing.empty() && named.insert(missing).second)
            hints.push_back({Severity::Note, Code::Usage, missing});
        std::string extension = name.starts_with("half")     ? "cl_khr_fp16"
                                : name.starts_with("double") ? "cl_khr_fp64"
                                                             : "";
        if (const std::size_t at = text.find("cl_");
            at != std::string::npos && (at == 0 || !isIdentifierCharacter(text[at - 1])) && !isType)
            extension = std::string(CText(std::string_view(text).substr(at)).code.front().text);
        if (name.starts_with("intel_sub_group") || name.find("sub_group") != std::string::npos)
            extension = name.starts_with("intel") ? "cl_intel_subgroups" : "cl_khr_subgroups";
        if (!extension.empty() && lacks(extension) &&
            (message.severity == Severity::Error || source.find(extension) != source.npos))
            addMissingExtension(extension);
    }
    hints.resize(std::min(hints.size(), mostHints));
    return hints;
}

} // namespace clwb
