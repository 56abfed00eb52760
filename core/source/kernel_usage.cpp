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
    return usage;
}

} // namespace clwb
