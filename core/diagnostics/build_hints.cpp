#include "core/diagnostics/build_hints.h"

#include "core/base/format.h"
#include "core/source/c_text.h"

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

} // namespace

std::vector<Diagnostic> buildHints(const std::vector<Diagnostic>& messages, std::string_view source,
                                   const std::string& deviceName, const std::string& deviceExtensions) {
    constexpr std::size_t mostHints = 12;
    std::vector<Diagnostic> hints;
    std::set<std::string> named;
    const auto lacks = [&](const std::string& extension) {
        return (" " + deviceExtensions + " ").find(" " + extension + " ") == std::string::npos;
    };
    for (const Diagnostic& message : messages) {
        const std::string& text = message.message;
        const std::string name = quotedIn(text);
        const bool isType = text.find("unknown type name") != std::string::npos;
        if ((isType || text.find("undeclared identifier") != std::string::npos) && (looksLikeMacro(name) || isType) &&
            !name.starts_with("half") && !name.starts_with("double") && named.insert(name).second)
            hints.push_back({Severity::Note,
                             Code::UndefinedMacro,
                             formatted("{} may be a macro that the host defines: add it to the defines (--set {}={}), "
                                       "or list the source that declares it first",
                                       name, name, isType ? "float" : "16"),
                             "/defines",
                             {},
                             0,
                             0,
                             name + (isType ? "=float" : "=16")});
        std::string extension = name.starts_with("half")     ? "cl_khr_fp16"
                                : name.starts_with("double") ? "cl_khr_fp64"
                                                             : "";
        if (const std::size_t at = text.find("cl_");
            at != std::string::npos && (at == 0 || !isIdentifierCharacter(text[at - 1])) && !isType)
            extension = std::string(CText(std::string_view(text).substr(at)).code.front().text);
        if (name.starts_with("intel_sub_group") || name.find("sub_group") != std::string::npos)
            extension = name.starts_with("intel") ? "cl_intel_subgroups" : "cl_khr_subgroups";
        if (!extension.empty() && lacks(extension) &&
            (message.severity == Severity::Error || source.find(extension) != source.npos) &&
            named.insert(extension).second)
            hints.push_back(
                {Severity::Note, Code::MissingExtension,
                 formatted("the source needs {}, which {} lacks: choose a device that has it", extension, deviceName)});
    }
    hints.resize(std::min(hints.size(), mostHints));
    return hints;
}

} // namespace clwb
