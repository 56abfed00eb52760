#include "core/capture/build_options.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

constexpr std::string_view optionSpaces = " \t\r\n\f\v";

struct OptionWord {
    std::string spelling;
    std::string meaning; ///< without the quotes, as a shell would read it

    /// Quotes within a word that has no space reach the compiler on some drivers, so such a word stays as it is.
    bool needsQuotes() const {
        return spelling.find_first_of("\"'") == 0 || spelling.find_first_of(optionSpaces) != std::string::npos;
    }
};

std::vector<OptionWord> optionWordsOf(std::string_view text) {
    std::vector<OptionWord> words;
    for (std::size_t at = text.find_first_not_of(optionSpaces); at < text.size();
         at = text.find_first_not_of(optionSpaces, at)) {
        const std::size_t start = at;
        std::string meaning;
        for (char quote = 0; at < text.size() && (quote != 0 || optionSpaces.find(text[at]) == std::string_view::npos);
             ++at) {
            if (text.substr(at, 2) == "\\\"" || text.substr(at, 2) == "\\ ")
                meaning += text[++at];
            else if (quote != 0 ? text[at] == quote : text[at] == '"' || text[at] == '\'')
                quote = quote != 0 ? '\0' : text[at];
            else
                meaning += text[at];
        }
        words.push_back({std::string(text.substr(start, at - start)), meaning});
    }
    return words;
}

/// "F" for "F(x)=x"
std::string_view macroNameIn(std::string_view definition) {
    return definition.substr(0, definition.find_first_of("(="));
}

/// The compiler's own headers test the names that start with cl_ or an underscore, so those stay options.
bool canBeDefine(std::string_view name, std::string_view value) {
    constexpr std::size_t mostDigits = 9;
    return isIdentifier(name) && name != "i" && name.size() <= limits::nameLength && !name.starts_with("cl_") &&
           !name.starts_with('_') && !value.empty() && value.size() <= mostDigits &&
           (value == "0" || value[0] != '0') && value.find_first_not_of("0123456789") == std::string_view::npos;
}

void forgetMacro(BuildOptions& options, std::string_view name) {
    for (auto* macros : {&options.numbers, &options.quotedMacros})
        std::erase_if(*macros, [&](const auto& macro) { return macroNameIn(macro.first) == name; });
    std::erase_if(options.words,
                  [&](std::string_view word) { return word.starts_with("-D") && macroNameIn(word.substr(2)) == name; });
}

void addMacro(BuildOptions& options, const OptionWord& definition) {
    const std::string& text = definition.needsQuotes() ? definition.meaning : definition.spelling;
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, equals), value = equals == std::string::npos ? "" : text.substr(equals + 1);
    forgetMacro(options, macroNameIn(text));
    if (canBeDefine(name, value))
        options.numbers.emplace_back(name, value);
    else if (definition.needsQuotes())
        options.quotedMacros.emplace_back(joined(splitWords(name), " "),
                                          equals == std::string::npos ? "1" : joined(splitWords(value), " "));
    else
        options.words.push_back("-D" + text);
}

} // namespace

BuildOptions parseBuildOptions(std::string_view text) {
    BuildOptions options;
    const std::vector<OptionWord> words = optionWordsOf(text);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string flag = words[i].meaning.substr(0, 2);
        if (flag != "-I" && flag != "-D" && flag != "-U") {
            options.words.push_back(words[i].meaning);
            continue;
        }
        OptionWord operand{words[i].spelling, words[i].meaning.substr(2)};
        if (operand.spelling.starts_with(flag))
            operand.spelling.erase(0, flag.size());
        if (operand.meaning.empty() && i + 1 < words.size())
            operand = words[++i];
        if (operand.meaning.empty())
            continue;
        if (flag == "-I") {
            options.includeFolders.push_back(operand.meaning);
        } else if (flag == "-D") {
            addMacro(options, operand);
        } else {
            forgetMacro(options, operand.meaning);
            options.words.push_back(flag + operand.meaning);
        }
    }
    return options;
}

} // namespace clwb::capturing
