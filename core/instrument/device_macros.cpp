#include "core/instrument/device_macros.h"

#include "core/base/format.h"
#include "core/source/c_text.h"

#include <algorithm>
#include <set>

namespace clwb {
namespace {

/// Operators and built-in macros, which every preprocessor has and which cannot be redefined.
bool belongsToPreprocessor(std::string_view name) {
    static const std::vector<std::string> names =
        splitWords("defined _Pragma __LINE__ __FILE__ __COUNTER__ __DATE__ __TIME__ __INCLUDE_LEVEL__ __VA_ARGS__ "
                   "__VA_OPT__");
    return std::ranges::count(names, name) > 0 || name.starts_with("__has_") || name.starts_with("__is_");
}

/// All of a program as one text with LF line ends, in which each -D option is a #define.
std::string textWithOptions(const ProgramText& program) {
    std::string text;
    const auto add = [&](std::string_view part) {
        for (const std::string_view line : splitLines(part))
            text.append(line).append("\n");
        text += "\n";
    };
    for (std::string option : splitWords(program.options())) {
        if (!option.starts_with("-D"))
            continue;
        if (const auto equals = option.find('='); equals != option.npos)
            option[equals] = ' ';
        add("#define " + option.substr(2));
    }
    add(program.text());
    for (const SourceFile& header : program.headers())
        add(header.text);
    return text;
}

class QuestionFinder {
public:
    explicit QuestionFinder(const CText& text) : m_text(text) {
        for (const std::vector<Token>& condition : text.directives) {
            if (condition.size() < 2 || !(condition[0].text.starts_with("if") || condition[0].text.starts_with("elif")))
                continue;
            if (condition[0] == "if" || condition[0] == "elif")
                readExpression(Tokens(condition).subspan(1), {});
            else
                ask(condition[1].text, MacroQuestion::IsDefined);
        }
        while (!m_toExpand.empty()) {
            const std::string_view name = m_toExpand.back();
            m_toExpand.pop_back();
            readDefinitionsOf(name);
        }
    }

    MacroQuestions questions;

private:
    void readExpression(Tokens tokens, Tokens parameters) {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (std::find(parameters.begin(), parameters.end(), tokens[i].text) != parameters.end())
                continue;
            const bool followsDefined =
                (i > 0 && tokens[i - 1] == "defined") || (i > 1 && tokens[i - 1] == "(" && tokens[i - 2] == "defined");
            ask(tokens[i].text, followsDefined ? MacroQuestion::IsDefined : MacroQuestion::Value);
        }
    }

    void readDefinitionsOf(std::string_view name) {
        for (auto [macro, end] = m_text.macros.equal_range(name); macro != end; ++macro) {
            const Tokens body = macro->second;
            const bool takesArguments =
                !body.empty() && body[0] == "(" && body[0].text.data() == macro->first.data() + macro->first.size();
            readExpression(body, takesArguments ? inside(body, 0) : Tokens());
        }
    }

    void ask(std::string_view name, MacroQuestion question) {
        if (!isIdentifier(name) || belongsToPreprocessor(name))
            return;
        const bool isUsers = m_text.macros.contains(name);
        if (isUsers && question == MacroQuestion::Value && m_expanded.insert(name).second)
            m_toExpand.push_back(name);
        // The user's definition may be only a default for one that the device lacks, as after #ifndef M_PI.
        if (isUsers && !looksLikeDeviceMacro(name))
            return;
        MacroQuestion& asked = questions.try_emplace(std::string(name), question).first->second;
        asked = std::max(asked, question);
    }

    const CText& m_text;
    std::set<std::string_view> m_expanded;
    std::vector<std::string_view> m_toExpand;
};

bool isNumericExpansion(std::string_view expansion) {
    const std::vector<Token> tokens = CText(expansion).code;
    return !tokens.empty() && std::ranges::none_of(tokens, isIdentifier, &Token::text);
}

} // namespace

bool looksLikeDeviceMacro(std::string_view name) {
    static const std::vector<std::string> beginnings = splitWords(
        "_ CL_ CLK_ M_ FLT_ DBL_ HALF_ FP_ CHAR_ SCHAR_ UCHAR_ SHRT_ USHRT_ INT_ UINT_ LONG_ ULONG_ HUGE_VAL "
        "ATOMIC_ MAXFLOAT MAX_WORK_DIM INFINITY NAN NULL");
    // Some drivers make macros of the built-in functions, whose names are in lower case.
    return (name[0] >= 'a' && name[0] <= 'z') ||
           std::ranges::any_of(beginnings, [&](const std::string& beginning) { return name.starts_with(beginning); });
}

MacroQuestions macroQuestionsOf(const ProgramText& program) {
    const std::string text = textWithOptions(program);
    const CText tokens(text);
    MacroQuestions questions = QuestionFinder(tokens).questions;
    for (const std::string& option : splitWords(program.options())) {
        if (option.starts_with("-D"))
            questions.erase(option.substr(2, option.find_first_of("=(") - 2));
        else if (option == "-cl-std=CL3.0")
            questions.try_emplace(genericSpaceMacro, MacroQuestion::IsDefined);
    }
    return questions;
}

std::string macroProbeSource(const MacroQuestions& questions) {
    // Each answer is a line: empty, or the expansion in parentheses, which keep its commas inside one argument.
    std::string source = "#define CLWB_QUOTED(x) #x\n"
                         "#define CLWB_EXPANDED(x) CLWB_QUOTED(x)\n"
                         "constant char clwb_answers[] =\n";
    for (const auto& [name, question] : questions)
        source += formatted("#ifdef {0}\n{1}(({0}))\n#endif\n\"\\n\"\n", name,
                            question == MacroQuestion::Value ? "CLWB_EXPANDED" : "CLWB_QUOTED");
    return source + ";\n"
                    "kernel void probe(global uchar *answers) {\n"
                    "    size_t i = get_global_id(0), last = sizeof(clwb_answers) - 1;\n"
                    "    answers[i] = clwb_answers[i < last ? i : last];\n"
                    "}\n";
}

std::size_t macroProbeBytes(const MacroQuestions& questions) {
    return 4096 + 256 * questions.size();
}

DeviceMacros readMacroProbe(const MacroQuestions& questions, std::string_view answers) {
    DeviceMacros macros;
    for (const auto& [name, question] : questions) {
        const std::size_t end = answers.find('\n');
        const std::string_view answer = answers.substr(0, end);
        if (end == answers.npos || (!answer.empty() && !(answer.starts_with('(') && answer.ends_with(')'))))
            throw Failure(Status::DriverError,
                          {.code = Code::OpenClError,
                           .message = formatted("the device gave no usable answer about its macro {}", name)});
        answers.remove_prefix(end + 1);
        if (answer.empty()) {
            macros[name] = std::nullopt;
            continue;
        }
        const std::string_view expansion = trimmed(answer.substr(1, answer.size() - 2));
        macros[name] = isNumericExpansion(expansion) ? std::string(expansion) : name;
    }
    return macros;
}

} // namespace clwb
