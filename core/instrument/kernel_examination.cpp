#include "core/instrument/kernel_examination.h"

#include "core/expr/evaluator.h"
#include "core/instrument/launch_reach.h"
#include "core/instrument/parser.h"
#include "core/instrument/preprocessor.h"
#include "core/instrument/unused_functions.h"
#include "core/source/c_text.h"
#include "core/source/macro_table.h"

#include <algorithm>
#include <memory>

namespace clwb {
namespace {

/// A proposal is not worth a run on the device, so conditions see a device that has each of Khronos's extensions.
DeviceMacros typicalMacros(const ProgramText& program) {
    const auto asksFor = [&](const char* version) { return program.options().find(version) != std::string::npos; };
    const char* language = asksFor("-cl-std=CL3") ? "300" : asksFor("-cl-std=CL2") ? "200" : "120";
    const std::map<std::string, std::string> numbers{
        {"CL_VERSION_1_0", "100"},          {"CL_VERSION_1_1", "110"},  {"CL_VERSION_1_2", "120"},
        {"CL_VERSION_2_0", "200"},          {"CL_VERSION_3_0", "300"},  {"__OPENCL_VERSION__", "300"},
        {"__OPENCL_C_VERSION__", language}, {"__ENDIAN_LITTLE__", "1"}, {"__IMAGE_SUPPORT__", "1"}};
    DeviceMacros macros;
    for (const auto& [name, question] : macroQuestionsOf(program)) {
        std::optional<std::string>& value = macros[name];
        if (numbers.contains(name))
            value = numbers.at(name);
        else if (name.starts_with("cl_khr_") || name.starts_with("__opencl_c_"))
            value = "1";
    }
    return macros;
}

/// Whether a define of this name and value reaches the kernel's compiler as the same text.
bool canBeDefine(const std::string& name, const std::string& value) {
    try {
        return Scope::of({}, {{name, value}}, 1).macros.front().second == value;
    } catch (const Failure&) {
        return false;
    }
}

/// The macros that have one definition, of one word or number, which stands right after their #ifndef.
Named<std::string> defaultsIn(const CText& text, const ProgramText& program, const Experiment& experiment) {
    Named<std::string> defaults;
    for (std::size_t i = 0; i + 1 < text.directives.size(); ++i) {
        const std::string name(nameThatMustBeUndefined(text.directives[i]));
        const Tokens next = text.directives[i + 1];
        if (name.empty() || next.size() < 3 || next[0] != "define" || next[1] != name || text.macros.count(name) > 1)
            continue;
        const bool isBracketed = next.size() == 5 && next[2] == "(" && next[4] == ")";
        const std::string value =
            isBracketed ? std::string(next[3].text) : std::string(next[2].text.begin(), next.back().text.end());
        const bool isGuard = i + 2 == text.directives.size() ||
                             (text.directives[i + 2][0] != "endif" && text.directives[i + 2][0] != "else") ||
                             name.ends_with("_H");
        const bool isGiven = findNamed(experiment.defines, name) || program.options().find("-D" + name) != name.npos;
        const bool isOneWord = std::ranges::all_of(value, [](char c) { return isIdentifierCharacter(c) || c == '.'; });
        if (!isGuard && !isGiven && isOneWord && !looksLikeDeviceMacro(name) && !text.macros.contains(value) &&
            canBeDefine(name, value))
            defaults.emplace_back(name, value);
    }
    return defaults;
}

std::set<std::string> groupMacrosIn(Tokens code) {
    std::set<std::string> names;
    bool declaresLocal = false;
    for (std::size_t i = 0; i < code.size(); ++i) {
        declaresLocal =
            code[i] == "local" || code[i] == "__local" || (declaresLocal && code[i] != ";" && code[i] != "{");
        if ((declaresLocal && code[i] == "[") || (i > 0 && code[i - 1] == "reqd_work_group_size"))
            for (const Token& token : inside(code, i))
                names.emplace(token.text);
    }
    return names;
}

/// It stays where it is made, since the index points into the other members.
struct ExaminedProgram {
    ExaminedProgram(const Clang& clang, const ProgramText& program, const DeviceMacros& macros,
                    const std::string& kernel)
        : text(withoutUnusedFunctions(preprocess(clang, program, macros), {kernel})),
          tree(parseProgram(clang, text, program.options(), macros)), index(text, tree, kernel) {}

    PreprocessedProgram text;
    SyntaxNode tree;
    instrumenting::ProgramIndex index;
};

} // namespace

KernelUsage examineKernel(const Job& job, const KernelSignature& kernel, std::stop_token stop) {
    constexpr std::chrono::seconds timeLimit{20};
    const std::string source = job.sources.wholeText();
    KernelUsage plain = usageOf(kernel, source);
    try {
        const Clang clang(std::move(stop), timeLimit);
        Named<std::string> defines = Scope::of(job.experiment.params, job.experiment.defines, 1).macros;
        const ProgramText program(job.sources, defines);
        const DeviceMacros macros = typicalMacros(program);
        const auto examined = std::make_shared<const ExaminedProgram>(clang, program, macros, kernel.name);
        // The device's own macros may have chosen another definition of the kernel.
        if (!std::ranges::equal(instrumenting::parametersOf(examined->index.kernel()), kernel.parameters, {},
                                &SyntaxNode::name, &KernelParameter::name))
            return plain;

        KernelUsage usage = usageOf(kernel, examined->text.text);
        usage.fixedSide = plain.fixedSide;
        usage.fixedPlane = plain.fixedPlane;
        usage.reachOf = [examined](const TrialLaunch& launch) { return reachOfLaunch(examined->index, launch); };
        const CText text(source);
        usage.groupMacros = groupMacrosIn(text.code);
        usage.defaults = defaultsIn(text, program, job.experiment);
        // A define comes before the whole source, so it may change an #if that stands above the default.
        defines.insert(defines.end(), usage.defaults.begin(), usage.defaults.end());
        const auto withoutBrackets = [](std::string code) {
            std::erase_if(code, [](char c) { return c == '(' || c == ')' || c == ' '; });
            return code;
        };
        if (!usage.defaults.empty() && withoutBrackets(preprocess(clang, {job.sources, defines}, macros).text) !=
                                           withoutBrackets(examined->text.text))
            usage.defaults.clear();
        return usage;
    } catch (const Failure&) {
        return plain;
    }
}

} // namespace clwb
