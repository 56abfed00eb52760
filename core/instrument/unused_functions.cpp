#include "core/instrument/unused_functions.h"

#include "core/source/c_text.h"

#include <algorithm>
#include <set>

namespace clwb {
namespace {

/// What stands between braces outside all other braces.
struct OuterBlock {
    std::string_view function; ///< empty unless this is certainly that function's body
    Tokens inner;
    std::string_view text; ///< with its braces
};

/// `declarations` ends with the block. Where parentheses are nested, the word before them may be an attribute or a
/// type.
std::string_view functionOwning(Tokens block, Tokens declarations) {
    const std::vector<FunctionText> functions = functionsIn(declarations);
    if (functions.empty())
        return {};
    const auto& [name, parameters, body] = functions.back();
    const bool isCertain = body.data() == block.data() && name != "sizeof" &&
                           std::find(parameters.begin(), parameters.end(), "(") == parameters.end();
    return isCertain ? name.text : std::string_view();
}

/// Nothing if the braces do not match.
std::vector<OuterBlock> outerBlocksOf(Tokens code) {
    std::vector<OuterBlock> blocks;
    for (auto open = code.begin(); (open = std::find(code.begin(), code.end(), "{")) != code.end();) {
        const auto at = static_cast<std::size_t>(open - code.begin());
        const Tokens inner = inside(code, at);
        const std::size_t close = at + inner.size() + 1;
        if (close >= code.size())
            return {};
        blocks.push_back(
            {functionOwning(inner, code.first(close + 1)), inner, {open->text.data(), code[close].text.data() + 1}});
        code = code.subspan(close + 1);
    }
    return blocks;
}

/// Any mention of a name counts as a call of every function that has it.
std::set<std::string_view> wordsReachedFrom(std::vector<std::string_view> waiting,
                                            const std::vector<OuterBlock>& blocks) {
    std::multimap<std::string_view, Tokens> bodies;
    for (const OuterBlock& block : blocks)
        bodies.emplace(block.function, block.inner);
    std::set<std::string_view> reached(waiting.begin(), waiting.end());
    while (!waiting.empty()) {
        const auto [first, last] = bodies.equal_range(waiting.back());
        waiting.pop_back();
        for (auto body = first; body != last; ++body)
            for (const Token& token : body->second)
                if (reached.insert(token.text).second)
                    waiting.push_back(token.text);
    }
    return reached;
}

} // namespace

PreprocessedProgram withoutUnusedFunctions(PreprocessedProgram program, std::vector<std::string> kernels) {
    if (program.text.find("<%") != std::string::npos) // a digraph, which would hide a brace
        return program;
    const CText source(program.text);
    const std::vector<OuterBlock> blocks = outerBlocksOf(source.code);
    kernels.emplace_back(); // the name of every block that may be something else than a function
    const std::set<std::string_view> reached = wordsReachedFrom({kernels.begin(), kernels.end()}, blocks);
    std::string text;
    const char* copied = program.text.data();
    for (const OuterBlock& block : blocks) {
        if (reached.contains(block.function))
            continue;
        text.append(copied, block.text.data()).append(";");
        text.append(static_cast<std::size_t>(std::ranges::count(block.text, '\n')), '\n');
        copied = block.text.data() + block.text.size();
    }
    program.text = text.append(program.text, static_cast<std::size_t>(copied - program.text.data()));
    return program;
}

} // namespace clwb
