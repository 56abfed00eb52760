#include "core/diagnostics/private_memory.h"

#include "core/base/element_type.h"
#include "core/expr/evaluator.h"
#include "core/source/kernel_usage.h"
#include "core/source/macro_table.h"

#include <algorithm>

namespace clwb {
namespace {

/// Adds up the sizes of declarations, without padding. Sizes are doubles, so that no product overflows.
class DeclarationSizer {
public:
    DeclarationSizer(Tokens code, const MacroTable& macros) : m_macros(macros) {
        for (std::size_t i = 0; i + 2 < code.size(); ++i) {
            if (code[i] == "typedef" && code[i + 1] != "struct") {
                const Tokens rest = code.subspan(i + 1, std::min<std::size_t>(code.size() - i - 1, 32));
                const Tokens statement(rest.begin(), std::find(rest.begin(), rest.end(), ";"));
                m_typeBytes[std::string(parseDeclarator(statement).name.text)] = bytesOfStatement(statement);
            } else if (code[i] == "struct" && (code[i + 1] == "{" || code[i + 2] == "{")) {
                const std::size_t brace = code[i + 1] == "{" ? i + 1 : i + 2;
                const Tokens members = inside(code, brace);
                const std::size_t after = brace + members.size() + 2;
                const double bytes = bytesOfBlock(members);
                if (brace == i + 2)
                    m_typeBytes[std::string(code[i + 1].text)] = bytes;
                if (i > 0 && code[i - 1] == "typedef" && after < code.size())
                    m_typeBytes[std::string(code[after].text)] = bytes;
                i = after - 1;
            }
        }
    }

    double bytesOfBlock(Tokens block) const {
        double bytes = 0;
        for (auto start = block.begin(); start != block.end();) {
            const auto end = std::find_if(
                start, block.end(), [](const Token& token) { return token == ";" || token == "{" || token == "}"; });
            bytes += bytesOfStatement(Tokens(start, end));
            start = end == block.end() ? end : end + 1;
        }
        return bytes;
    }

private:
    /// 0 for a word that names no type, as `local` and `constant` do not.
    double bytesOfType(Tokens word) const {
        double bytes = 0;
        for (const Expansion& expansion : m_macros.expansionsOf(word)) {
            if (const auto known = m_typeBytes.find(expansion.text); known != m_typeBytes.end())
                bytes = std::max(bytes, known->second);
            else if (const auto type = ElementType::parse(expansion.text))
                bytes = std::max(bytes, static_cast<double>(type->sizeBytes()));
        }
        return bytes;
    }

    double lengthOf(Tokens dimension) const {
        double length = 0;
        for (const Expansion& expansion : m_macros.expansionsOf(dimension)) {
            try {
                length = std::max(length, Scope().evaluate(Expression::parse(expansion.text)).real());
            } catch (const ExpressionError&) {
                // It uses sizeof or an enumerator, which only the compiler knows.
            }
        }
        return length;
    }

    double bytesOfStatement(Tokens statement) const {
        constexpr std::array qualifiers{"const", "volatile", "private", "__private", "struct", "signed", "unsigned"};
        while (!statement.empty() && std::ranges::count(qualifiers, statement[0].text) > 0)
            statement = statement.subspan(1);
        const double typeBytes = statement.size() < 2 ? 0 : bytesOfType(statement.first(1));
        if (typeBytes == 0)
            return 0;
        double elements = 0;
        for (const Tokens declarator : splitAt(statement.subspan(1), ",")) {
            double count = isIdentifier(declarator[0].text) ? 1 : 0; // a pointer is not counted
            for (std::size_t i = 1; i < declarator.size() && declarator[i] == "[";
                 i += inside(declarator, i).size() + 2)
                count = std::min(count * lengthOf(inside(declarator, i)), largestBytes);
            elements += count;
        }
        return std::min(elements * typeBytes, largestBytes);
    }

    static constexpr double largestBytes = 0x1p40;

    const MacroTable& m_macros;
    std::map<std::string, double> m_typeBytes{{"size_t", 8}, {"bool", 1}};
};

} // namespace

std::uint64_t estimatePrivateBytes(const std::string& kernel, const Sources& sources,
                                   const Named<std::string>& macros) {
    const std::string source = sources.wholeText();
    const CText text(source);
    MacroTable table;
    table.addOptions(sources.options);
    for (const auto& [name, value] : macros)
        table.addDefine(name, value);
    table.addSource(text);
    const DeclarationSizer sizer(text.code, table);
    const KernelUsage usage = usageOf({kernel}, source);
    std::map<std::string_view, double> bytesByFunction; // with #if, a function has several definitions
    for (const FunctionText& function : functionsIn(text.code))
        if (double& bytes = bytesByFunction[function.name.text]; usage.words.contains(std::string(function.name.text)))
            bytes = std::max(bytes, sizer.bytesOfBlock(function.body));
    double total = 0;
    for (const auto& function : bytesByFunction)
        total += function.second;
    return static_cast<std::uint64_t>(std::min(total, 0x1p40));
}

} // namespace clwb
