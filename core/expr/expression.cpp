#include "core/expr/expression.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace clwb {
namespace {

using Kind = Expression::Kind;

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool startsNumber(std::string_view text) {
    return !text.empty() && (isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1])));
}

/// The token that `text` starts with, which may be a single blank.
std::string_view firstToken(std::string_view text) {
    std::size_t end = 0;
    if (startsNumber(text)) {
        const char exponent = lowered(text.substr(0, 2)) == "0x" ? 'p' : 'e';
        const auto isExponentSign = [&] {
            return (text[end] == '+' || text[end] == '-') && (text[end - 1] | 0x20) == exponent;
        };
        while (end < text.size() && (isIdentifierCharacter(text[end]) || text[end] == '.' || isExponentSign()))
            ++end;
        return text.substr(0, end);
    }
    while (end < text.size() && (isIdentifierCharacter(text[end]) || (text[end] & 0x80) != 0))
        ++end;
    if (end > 0)
        return text.substr(0, end);
    for (const std::string_view pair : {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "->"})
        if (text.starts_with(pair))
            return text.substr(0, 2);
    return text.substr(0, 1);
}

Number literalValue(std::string_view token) {
    std::string digits = lowered(token);
    const bool hex = digits.starts_with("0x");
    const bool real = digits.find_first_of(hex ? "p" : ".e") != std::string::npos;
    const bool single = real && digits.ends_with('f');
    if (single)
        digits.pop_back();
    for (const std::string_view suffix : {"ull", "llu", "ul", "lu", "ll", "u", "l"}) {
        if (!real && digits.ends_with(suffix)) {
            digits.erase(digits.size() - suffix.size());
            break;
        }
    }
    const char* first = digits.data() + (hex ? 2 : 0);
    const char* last = digits.data() + digits.size();
    double floating = 0;
    std::uint64_t integer = 0;
    const auto [end, error] =
        real ? std::from_chars(first, last, floating, hex ? std::chars_format::hex : std::chars_format::general)
             : std::from_chars(first, last, integer,
                               hex                ? 16
                               : digits[0] == '0' ? 8
                                                  : 10);
    if (error == std::errc::result_out_of_range)
        throw ExpressionError(formatted("{} does not fit in 64 bits", inQuotes(token)));
    if (error != std::errc() || end != last)
        throw ExpressionError(formatted("{} is not a number", inQuotes(token)));
    if (!real)
        return integer;
    return single ? static_cast<double>(static_cast<float>(floating)) : floating;
}

std::optional<ElementType> typeNamed(const std::string& name) {
    using enum ScalarKind;
    static const std::map<std::string, ScalarKind> aliases{
        {"unsigned", UInt},         {"unsigned int", UInt},   {"unsigned char", UChar}, {"signed char", Char},
        {"unsigned short", UShort}, {"unsigned long", ULong}, {"long long", Long},      {"unsigned long long", ULong},
        {"size_t", ULong},          {"int8_t", Char},         {"uint8_t", UChar},       {"int16_t", Short},
        {"uint16_t", UShort},       {"int32_t", Int},         {"uint32_t", UInt},       {"int64_t", Long},
        {"uint64_t", ULong}};
    if (const auto alias = aliases.find(name); alias != aliases.end())
        return ElementType{alias->second};
    return name == lowered(name) ? ElementType::parse(name) : std::nullopt;
}

int precedenceOf(std::string_view token) {
    static const std::map<std::string_view, int> levels{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto found = levels.find(token);
    return found == levels.end() ? 0 : found->second;
}

class Parser {
public:
    Parser(std::string_view text, bool takesPaths) : m_rest(text), m_takesPaths(takesPaths) {
        if (text.size() > limits::expressionLength)
            throw ExpressionError(
                formatted("it is longer than the limit of {} characters", grouped(limits::expressionLength)));
        advance();
    }

    Expression whole() {
        if (m_token.empty())
            throw ExpressionError("it is empty: give a number or an expression");
        Expression result = conditional();
        if (m_token == ",")
            throw ExpressionError("',' was not expected: write decimals with a point, and no thousands separator");
        if (!m_token.empty())
            unexpected("an operator");
        return result;
    }

private:
    /// Counts one level of recursion for as long as it lives.
    struct Level {
        explicit Level(std::size_t& depth) : depth(depth) {
            if (++depth > limits::expressionDepth)
                throw ExpressionError(
                    formatted("it is nested deeper than the limit of {} levels", limits::expressionDepth));
        }
        ~Level() { --depth; }
        std::size_t& depth;
    };

    std::string advance() {
        std::string taken(m_token);
        m_rest = trimmed(m_rest);
        m_token = firstToken(m_rest);
        m_rest.remove_prefix(m_token.size());
        return taken;
    }

    bool accept(std::string_view token) { return m_token == token && !advance().empty(); }

    void expect(std::string_view token) {
        if (!accept(token))
            unexpected(inQuotes(token));
    }

    [[noreturn]] void unexpected(std::string_view wanted) const {
        throw ExpressionError(m_token.empty() ? formatted("it ends where {} should follow", wanted)
                                              : formatted("{} stands where {} should", inQuotes(m_token), wanted));
    }

    template <class... Operands>
    static Expression node(Kind kind, std::string text, Operands... operands) {
        Expression result{.kind = kind, .text = std::move(text)};
        (result.operands.push_back(std::move(operands)), ...);
        return result;
    }

    Expression conditional() {
        Expression condition = binary(1);
        if (!accept("?"))
            return condition;
        const Level level(m_depth);
        Expression ifTrue = conditional();
        expect(":");
        return node(Kind::Conditional, "?", std::move(condition), std::move(ifTrue), conditional());
    }

    Expression binary(int lowest) {
        Expression left = unary();
        for (int level = precedenceOf(m_token); level >= lowest; level = precedenceOf(m_token)) {
            std::string symbol = advance();
            left = node(Kind::Binary, std::move(symbol), std::move(left), binary(level + 1));
        }
        return left;
    }

    Expression unary() {
        const Level level(m_depth);
        if (m_token == "-" || m_token == "+" || m_token == "!" || m_token == "~") {
            std::string symbol = advance();
            return node(Kind::Unary, std::move(symbol), unary());
        }
        if (accept("("))
            return typeNamed(std::string(m_token)) || m_token == "signed" ? cast() : closedBy(")");
        if (startsNumber(m_token))
            return {.kind = Kind::Literal, .text = std::string(m_token), .value = literalValue(advance())};
        if (!isIdentifier(m_token))
            unexpected("a number or a name");
        std::string name = advance();
        while (accept(".")) // as in p.x[i]
            name += "." + fieldName();
        return m_takesPaths && (m_token == "[" || m_token == "->") ? path(name) : named(name);
    }

    std::string fieldName() {
        if (!isIdentifier(m_token))
            unexpected("a field's name");
        return advance();
    }

    Expression path(std::string start) {
        Expression result = node(Kind::Index, std::move(start));
        while (m_token == "[" || m_token == "." || m_token == "->") {
            result.text += advance();
            if (result.text.ends_with('[')) {
                result.operands.push_back(closedBy("]"));
                result.text += ']';
            } else {
                result.text += fieldName();
            }
        }
        return result;
    }

    Expression closedBy(std::string_view bracket) {
        Expression inner = conditional();
        expect(bracket);
        return inner;
    }

    ElementType typeAndBracket() {
        std::vector<std::string> words;
        while (isIdentifier(m_token))
            words.push_back(advance());
        const auto type = typeNamed(joined(words, " "));
        if (!type)
            throw ExpressionError(formatted("{} is not a type such as int or float4", inQuotes(joined(words, " "))));
        expect(")");
        return *type;
    }

    Expression cast() {
        const ElementType type = typeAndBracket();
        if (type.lanes != 1)
            throw ExpressionError(formatted("values here are scalars, so none can be cast to {}", type.name()));
        Expression result = node(Kind::Cast, type.name(), unary());
        result.type = type;
        return result;
    }

    Expression named(std::string name) {
        if (accept("["))
            return node(Kind::Index, std::move(name), closedBy("]"));
        if (!accept("("))
            return node(Kind::Name, std::move(name));
        if (name == "sizeof" || name == "align")
            return {.kind = name == "align" ? Kind::Align : Kind::SizeOf, .type = typeAndBracket()};
        Expression call = node(Kind::Call, std::move(name));
        do
            call.operands.push_back(conditional());
        while (accept(","));
        expect(")");
        return call;
    }

    std::string_view m_rest;
    std::string_view m_token;
    bool m_takesPaths;
    std::size_t m_depth = 0;
};

} // namespace

Expression Expression::parse(std::string_view text) {
    return Parser(text, false).whole();
}

Expression Expression::parseWithPaths(std::string_view text) {
    return Parser(text, true).whole();
}

bool Expression::isNumber() const {
    if (kind == Kind::Unary && (text == "-" || text == "+"))
        return operands[0].kind == Kind::Literal;
    return kind == Kind::Literal;
}

std::set<std::string> Expression::names(Kind use) const {
    std::set<std::string> found;
    if (kind == use)
        found.insert(text);
    for (const Expression& operand : operands)
        found.merge(operand.names(use));
    return found;
}

std::string replaceNames(std::string_view text, const std::function<std::string(const std::string&)>& replacement) {
    std::string result;
    while (!text.empty()) {
        const std::string token(firstToken(text));
        result += isIdentifier(token) && !result.ends_with('.') ? replacement(token) : token;
        text.remove_prefix(token.size());
    }
    return result;
}

std::vector<std::string> splitAtCommas(std::string_view text) {
    std::vector<std::string> parts;
    if (trimmed(text).empty())
        return parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i <= text.size(); ++i) {
        if (i == text.size() || (text[i] == ',' && depth <= 0)) {
            parts.emplace_back(trimmed(text.substr(start, i - start)));
            start = i + 1;
        } else {
            depth += (text[i] == '(') - (text[i] == ')');
        }
    }
    return parts;
}

} // namespace clwb
