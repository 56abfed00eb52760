#include "core/data/python_literal.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>
#include <stdexcept>

namespace clwb {
namespace {

[[noreturn]] void refuseLiteral() {
    throw std::runtime_error("its header is damaged");
}

/// Skips white space, and then `character` if that comes next.
bool take(std::string_view& text, char character) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    const bool isNext = text.starts_with(character);
    text.remove_prefix(isNext ? 1 : 0);
    return isNext;
}

PythonLiteral takeString(std::string_view& text, char quote) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != quote)
        end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size())
        refuseLiteral();
    PythonLiteral string{PythonLiteral::Kind::String, std::string(text.substr(0, end))};
    text.remove_prefix(end + 1);
    return string;
}

PythonLiteral takeLiteral(std::string_view& text, std::size_t depth);

PythonLiteral takeItems(std::string_view& text, PythonLiteral::Kind kind, char closer, std::size_t depth) {
    PythonLiteral all{kind};
    while (!take(text, closer)) {
        all.items.push_back(takeLiteral(text, depth + 1));
        if (kind == PythonLiteral::Kind::Dictionary) {
            if (!take(text, ':'))
                refuseLiteral();
            all.items.push_back(takeLiteral(text, depth + 1));
        }
        if (!take(text, ',') && !text.starts_with(closer))
            refuseLiteral();
    }
    return all;
}

PythonLiteral takeLiteral(std::string_view& text, std::size_t depth) {
    using enum PythonLiteral::Kind;
    if (depth > limits::jsonDepth)
        refuseLiteral();
    if (take(text, '('))
        return takeItems(text, Tuple, ')', depth);
    if (take(text, '['))
        return takeItems(text, List, ']', depth);
    if (take(text, '{'))
        return takeItems(text, Dictionary, '}', depth);
    const std::string word(text.begin(), std::ranges::find_if_not(text, isIdentifierCharacter));
    text.remove_prefix(word.size());
    for (const char quote : {'\'', '"'})
        if (take(text, quote)) // a word before the quote is a prefix, as in Python 2's u'name'
            return takeString(text, quote);
    if (word.empty())
        refuseLiteral();
    return {Word, word};
}

} // namespace

PythonLiteral PythonLiteral::parse(std::string_view text) {
    return takeLiteral(text, 0);
}

} // namespace clwb
