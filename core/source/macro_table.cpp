#include "core/source/macro_table.h"

#include "core/base/text.h"

#include <algorithm>
#include <stdexcept>

namespace clwb {
namespace {

/// A token during an expansion.
struct Piece {
    std::string text;
    bool followsSpace = false;
    std::string_view origin; ///< where a source's #define has it, if one does
};
using Pieces = std::vector<Piece>;

bool adjoins(std::string_view first, std::string_view second) {
    return first.data() + first.size() == second.data();
}

Pieces piecesOf(Tokens tokens, bool keepsOrigin) {
    Pieces pieces;
    for (std::size_t i = 0; i < tokens.size(); ++i)
        pieces.push_back({std::string(tokens[i].text), i > 0 && !adjoins(tokens[i - 1].text, tokens[i].text),
                          keepsOrigin ? tokens[i].text : std::string_view()});
    return pieces;
}

Expansion expansionOf(const Pieces& pieces) {
    Expansion expansion;
    bool isOnePiece = !pieces.empty();
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        expansion.text += (i > 0 && pieces[i].followsSpace ? " " : "") + pieces[i].text;
        isOnePiece =
            isOnePiece && !pieces[i].origin.empty() && (i == 0 || adjoins(pieces[i - 1].origin, pieces[i].origin));
    }
    if (isOnePiece)
        expansion.origin = {pieces.front().origin.data(), pieces.back().origin.data() + pieces.back().origin.size()};
    return expansion;
}

/// The arguments in the brackets that open at `at`, which is moved to the closing bracket.
std::vector<Pieces> argumentsAt(const Pieces& pieces, std::size_t& at) {
    std::vector<Pieces> arguments(1);
    for (int depth = 1; ++at < pieces.size();) {
        const std::string& text = pieces[at].text;
        depth += int{text == "("} - int{text == ")"};
        if (depth == 0)
            break;
        if (depth == 1 && text == ",")
            arguments.emplace_back();
        else
            arguments.back().push_back(pieces[at]);
    }
    return arguments;
}

} // namespace

std::string_view nameThatMustBeUndefined(Tokens directive) {
    if (directive.size() == 2 && directive[0] == "ifndef")
        return directive[1].text;
    if ((directive.size() == 4 || directive.size() == 6) && textOf(directive.first(3)) == "if ! defined")
        return directive[directive.size() == 4 ? 3 : 4].text;
    return {};
}

/// Expands tokens once for each choice among the definitions. Throws std::runtime_error to give up.
class MacroTable::Expander {
public:
    explicit Expander(const MacroTable& table) : m_table(table) {}

    std::vector<Expansion> expandAll(Tokens tokens) {
        std::vector<Expansion> expansions;
        do
            expansions.push_back(expansionOf(expand(piecesOf(tokens, false), 0)));
        while (nextChoice());
        return expansions;
    }

private:
    struct Choice {
        const std::vector<Definition>* definitions = nullptr;
        std::size_t index = 0;
    };

    bool nextChoice() {
        while (!m_choices.empty() && ++m_choices.back().index == m_choices.back().definitions->size())
            m_choices.pop_back();
        return !m_choices.empty();
    }

    const Definition* definitionOf(const std::string& name) {
        if (m_table.m_unknown.contains(name))
            throw std::runtime_error("the macro's value is unknown");
        const auto found = m_table.m_definitions.find(name);
        if (found == m_table.m_definitions.end() || m_beingExpanded.contains(name))
            return nullptr;
        const auto choice = std::ranges::find(m_choices, &found->second, &Choice::definitions);
        if (choice != m_choices.end())
            return &found->second[choice->index];
        m_choices.push_back({&found->second});
        return &found->second.front();
    }

    void countWork(const Pieces& pieces, std::size_t depth) {
        constexpr std::size_t mostBytes = 20'000, deepest = 64;
        for (const Piece& piece : pieces)
            m_bytes += piece.text.size();
        if (++m_bytes > mostBytes || depth > deepest)
            throw std::runtime_error("the expansion is too long");
    }

    /// The body with its parameters replaced, and with # and ## applied.
    Pieces substitute(const Definition& definition, const std::vector<Pieces>& arguments, std::size_t depth) {
        const Pieces body = piecesOf(definition.body, definition.isInSource);
        const auto isHash = [&](std::size_t i) { return i < body.size() && body[i].text == "#"; };
        const auto argumentFor = [&](std::size_t i) -> const Pieces* {
            const auto k = static_cast<std::size_t>(std::ranges::find(definition.parameters, body[i].text) -
                                                    definition.parameters.begin());
            return k < definition.parameters.size() && k < arguments.size() ? &arguments[k] : nullptr;
        };
        Pieces result;
        for (std::size_t i = 0; i < body.size(); ++i) {
            const bool pastes = isHash(i) && isHash(i + 1) && i + 2 < body.size();
            i += pastes ? 2 : 0;
            const bool followsSpace = body[i].followsSpace;
            Pieces next{body[i]};
            if (isHash(i) && i + 1 < body.size() && argumentFor(i + 1))
                next = {{'"' + expansionOf(*argumentFor(++i)).text + '"'}};
            else if (const Pieces* argument = argumentFor(i))
                next = pastes || (isHash(i + 1) && isHash(i + 2)) ? *argument : expand(*argument, depth + 1);
            countWork(next, depth);
            if (next.empty())
                continue;
            next.front().followsSpace = followsSpace;
            if (pastes && !result.empty()) {
                next.front() = {result.back().text + next.front().text, result.back().followsSpace};
                result.pop_back();
            }
            result.insert(result.end(), next.begin(), next.end());
        }
        return result;
    }

    Pieces expand(const Pieces& pieces, std::size_t depth) {
        countWork(pieces, depth);
        Pieces result;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            const Piece& name = pieces[i];
            const Definition* definition = definitionOf(name.text);
            if (!definition || (definition->takesArguments && (i + 1 == pieces.size() || pieces[i + 1].text != "("))) {
                result.push_back(name);
                continue;
            }
            const Pieces body = substitute(
                *definition, definition->takesArguments ? argumentsAt(pieces, ++i) : std::vector<Pieces>(), depth);
            m_beingExpanded.insert(name.text);
            Pieces expanded = expand(body, depth + 1);
            m_beingExpanded.erase(name.text);
            if (!expanded.empty())
                expanded.front().followsSpace = name.followsSpace;
            result.insert(result.end(), expanded.begin(), expanded.end());
        }
        return result;
    }

    const MacroTable& m_table;
    std::vector<Choice> m_choices; ///< in the order in which the names were met
    std::set<std::string> m_beingExpanded;
    std::size_t m_bytes = 0;
};

void MacroTable::addOptions(std::string_view options) {
    for (const std::string& word : splitWords(options)) {
        if (!word.starts_with("-D"))
            continue;
        const std::size_t equals = word.find('=');
        std::string value = equals == word.npos ? "1" : word.substr(equals + 1);
        for (std::size_t at = value.find("\\\""); at != value.npos; at = value.find("\\\"", at))
            value.erase(at, 1); // a quote that was escaped as for a shell
        addDefine(word.substr(0, equals).substr(2), value);
    }
}

void MacroTable::addDefine(const std::string& name, const std::string& value) {
    const CText text(m_hostTexts.emplace_back("#define " + name + " " + value));
    if (text.directives.front().size() < 2)
        return;
    const Tokens nameAndBody = Tokens(text.directives.front()).subspan(1);
    m_definitions.erase(*m_hostNames.emplace(nameAndBody[0].text).first);
    add(nameAndBody, false);
}

void MacroTable::addUnknown(const std::string& name) {
    m_unknown.insert(name);
}

void MacroTable::addSource(const CText& source) {
    std::size_t depth = 0;
    std::size_t skippedDepth = 0; // of the branch that the host's define turns off; 0 outside one
    for (const Tokens directive : source.directives) {
        if (directive[0].text.starts_with("if")) {
            ++depth;
            if (skippedDepth == 0 && m_hostNames.contains(nameThatMustBeUndefined(directive)))
                skippedDepth = depth;
        } else if (directive[0] == "endif" || directive[0] == "else" || directive[0].text.starts_with("elif")) {
            skippedDepth = skippedDepth == depth ? 0 : skippedDepth;
            depth -= directive[0] == "endif" && depth > 0 ? 1 : 0;
        } else if (directive[0] == "undef" && directive.size() > 1 && skippedDepth == 0) {
            m_hostNames.erase(std::string(directive[1].text));
        } else if (directive[0] == "define" && directive.size() > 1 && skippedDepth == 0) {
            add(directive.subspan(1), true);
        }
    }
}

void MacroTable::add(Tokens nameAndBody, bool isInSource) {
    Definition definition{.isInSource = isInSource};
    std::size_t bodyStart = 1;
    if (nameAndBody.size() > 1 && nameAndBody[1] == "(" && adjoins(nameAndBody[0].text, nameAndBody[1].text)) {
        const Tokens list = inside(nameAndBody, 1);
        definition.takesArguments = true;
        for (const Tokens parameter : splitAt(list, ","))
            definition.parameters.push_back(parameter[0] == "." ? std::string_view("__VA_ARGS__") : parameter[0].text);
        bodyStart = std::min(list.size() + 3, nameAndBody.size());
    }
    const Tokens body = nameAndBody.subspan(bodyStart);
    definition.body.assign(body.begin(), body.end());
    m_definitions[std::string(nameAndBody[0].text)].push_back(std::move(definition));
}

std::vector<Expansion> MacroTable::expansionsOf(Tokens tokens) const {
    try {
        return Expander(*this).expandAll(tokens);
    } catch (const std::runtime_error&) {
        return {};
    }
}

} // namespace clwb
