#include "core/source/assigned_parameters.h"

#include "core/source/c_text.h"

#include <algorithm>

namespace clwb {
namespace {

/// Whether the name at `at` begins the left side of a plain assignment, as in `c[i].x = …` or `*c = …`.
bool isAssigned(Tokens body, std::size_t at) {
    std::size_t next = at + 1;
    while (next + 1 < body.size() && (body[next] == "[" || body[next] == "." || body[next] == "->"))
        next += body[next] == "[" ? inside(body, next).size() + 2 : 2;
    return next < body.size() && body[next] == "=" && (next > at + 1 || (at > 0 && body[at - 1] == "*"));
}

bool onlyAssigns(Tokens body, std::string_view name, const std::set<std::string_view>& ownNames) {
    std::set<const Token*> destinations;
    for (std::size_t i = 0; i + 1 < body.size(); ++i) {
        const bool isStore = body[i].text.starts_with("vstore"), isImageWrite = body[i].text.starts_with("write_image");
        if ((isStore || isImageWrite) && body[i + 1] == "(" && !ownNames.contains(body[i].text)) {
            const std::vector<Tokens> arguments = splitAt(inside(body, i + 1), ",");
            const Tokens destination = arguments.empty() ? Tokens() : isStore ? arguments.back() : arguments.front();
            if (destination.size() == 1 || (destination.size() > 1 && destination[1] == "+"))
                destinations.insert(destination.data());
        }
        if (body[i] == name && !destinations.contains(&body[i]) && !isAssigned(body, i))
            return false;
    }
    return true;
}

/// A macro that pastes tokens can spell the name if some token is the start of it.
bool macroMayUse(const CText& text, std::string_view name) {
    const auto startsName = [name](const Token& token) { return token != name && name.starts_with(token.text); };
    const bool hasStart =
        std::ranges::any_of(text.code, startsName) || std::ranges::any_of(text.macros, [&](const auto& macro) {
            return std::ranges::any_of(macro.second, startsName);
        });
    return std::ranges::any_of(text.macros, [&](const auto& macro) {
        return macro.first == name || std::ranges::any_of(macro.second, [&](const Token& token) {
                   return token == name || (hasStart && token == "#");
               });
    });
}

/// Such text may be a header that the kernel includes in the middle of its body.
bool standsOutsideFunctions(Tokens code, const std::vector<FunctionText>& functions, std::string_view name) {
    const Token* at = code.data();
    for (const FunctionText& function : functions) {
        if (std::find(at, function.parameters.data(), name) != function.parameters.data())
            return true;
        at = function.body.data() + function.body.size();
    }
    return std::find(at, code.data() + code.size(), name) != code.data() + code.size();
}

} // namespace

std::set<std::string> parametersOnlyAssigned(std::string_view kernel, std::string_view source) {
    const CText text(source);
    const std::vector<FunctionText> functions = functionsIn(text.code);
    std::set<std::string> names;
    for (const FunctionText& function : functions)
        if (function.name == kernel)
            for (const Tokens parameter : splitAt(function.parameters, ","))
                names.emplace(parseDeclarator(parameter).name.text);
    // The source's own vstore_max() may read what it is given.
    std::set<std::string_view> ownNames;
    for (const FunctionText& function : functions)
        ownNames.insert(function.name.text);
    for (const auto& macro : text.macros)
        ownNames.insert(macro.first);
    std::erase_if(names, [&](const std::string& name) {
        const auto mayRead = [&](const FunctionText& function) {
            return function.name == kernel && !onlyAssigns(function.body, name, ownNames);
        };
        return macroMayUse(text, name) || standsOutsideFunctions(text.code, functions, name) ||
               std::ranges::any_of(functions, mayRead);
    });
    return names;
}

} // namespace clwb
