#include "core/source/kernel_usage.h"

#include "core/source/c_text.h"

#include <algorithm>
#include <charconv>

namespace clwb {
namespace {

/// The largest whole number that this macro is defined as, or 1. A number beyond 16 bits is taken for a hash constant
/// and not for a row length, and is ignored.
std::uint64_t sideOf(const Token& name, const CText& text) {
    std::uint16_t side = 1;
    for (auto [macro, end] = text.macros.equal_range(name.text); macro != end; ++macro) {
        const Tokens body = macro->second, number = body.size() == 3 && body[0] == "(" ? inside(body, 0) : body;
        std::uint16_t value = 0;
        if (number.size() == 1)
            std::from_chars(number[0].text.data(), number[0].text.data() + number[0].text.size(), value);
        side = std::max(side, value);
    }
    return side;
}

void scan(Tokens tokens, const CText& text, const std::vector<FunctionText>& functions, KernelUsage& usage) {
    std::vector<Tokens> due{tokens};
    while (!due.empty()) {
        const Tokens next = due.back();
        due.pop_back();
        for (std::size_t i = 0; i < next.size(); ++i) {
            const std::string_view word = next[i].text;
            if (word.starts_with("get_") && (word.ends_with("_id") || word.ends_with("_size")) && i + 2 < next.size() &&
                (next[i + 2] == "1" || next[i + 2] == "2"))
                usage.dimensions = std::max<std::size_t>(usage.dimensions, next[i + 2] == "1" ? 2 : 3);
            if (word == "*" && i > 0 && i + 1 < next.size()) {
                const std::uint64_t left = sideOf(next[i - 1], text), right = sideOf(next[i + 1], text);
                usage.fixedSide = std::max({usage.fixedSide, left, right});
                usage.fixedPlane = std::max(usage.fixedPlane, left * right);
            }
            if (!isIdentifier(word) || !usage.words.emplace(word).second)
                continue;
            for (const FunctionText& function : functions)
                if (function.name == word)
                    due.push_back(function.body);
            for (auto [macro, end] = text.macros.equal_range(word); macro != end; ++macro)
                due.emplace_back(macro->second);
        }
    }
}

bool changes(Tokens body, std::size_t at) {
    const auto steps = [&](std::size_t i) { return i < body.size() && (body[i] == "++" || body[i] == "--"); };
    const std::string_view next = at + 1 < body.size() ? body[at + 1].text : "";
    return steps(at - 1) || steps(at + 1) ||
           (next.ends_with('=') && next != "==" && next != "!=" && next != "<=" && next != ">=");
}

/// Whether this subscript is the global id, or a variable that is given it and never changed.
bool isOwnIndex(Tokens subscript, Tokens body) {
    constexpr std::string_view id = "get_global_id ( 0 )";
    if (subscript.size() != 1)
        return textOf(subscript) == id;
    std::size_t assignments = 0;
    bool isId = false;
    for (std::size_t i = 0; i < body.size(); ++i) {
        if (body[i] == subscript[0].text && changes(body, i)) {
            ++assignments;
            isId = i + 6 < body.size() && textOf(body.subspan(i + 2, 4)) == id &&
                   (body[i + 6] == ";" || body[i + 6] == ",");
        }
    }
    return assignments == 1 && isId;
}

bool isElementwise(const KernelSignature& kernel, Tokens body, std::set<std::string>& outputs) {
    for (const KernelParameter& parameter : kernel.parameters) {
        if (parameter.kind == ParameterKind::Value)
            continue;
        std::size_t uses = 0, assignments = 0;
        for (std::size_t i = 0; i + 1 < body.size(); ++i) {
            if (body[i] != parameter.name || (i > 0 && body[i - 1] == "."))
                continue;
            const Tokens subscript = inside(body, i + 1);
            if (body[i + 1] != "[" || !isOwnIndex(subscript, body) || (i > 0 && body[i - 1] == "&"))
                return false;
            const std::size_t next = i + subscript.size() + 3;
            ++uses;
            assignments += next < body.size() && body[next] == "=" ? 1 : 0;
        }
        if (uses == 0) // a macro may use the buffer
            return false;
        if (assignments == uses)
            outputs.insert(parameter.name);
    }
    return true;
}

} // namespace

KernelUsage usageOf(const KernelSignature& kernel, std::string_view source) {
    const CText text(source);
    const std::vector<FunctionText> functions = functionsIn(text.code);
    const auto isKernel = [&](const FunctionText& function) { return function.name == kernel.name; };
    const auto definitions = std::ranges::count_if(functions, isKernel);
    const Token name{kernel.name};
    KernelUsage usage;
    scan(definitions > 0 ? Tokens(&name, 1) : Tokens(text.code), text, functions,
         usage); // a macro may have defined the kernel
    for (const char* word : {"get_local_id", "get_local_size", "get_group_id", "barrier", "local", "__local"})
        usage.usesGroups = usage.usesGroups || usage.words.contains(word);
    usage.isElementwise = definitions == 1 && usage.dimensions == 1 && !usage.usesGroups &&
                          isElementwise(kernel, std::ranges::find_if(functions, isKernel)->body, usage.outputs);
    if (!usage.isElementwise)
        usage.outputs.clear();
    return usage;
}

} // namespace clwb
