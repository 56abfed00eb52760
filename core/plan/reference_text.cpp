#include "core/plan/reference_text.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/model/names.h"
#include "core/plan/binding.h"
#include "core/source/c_text.h"

#include <algorithm>

namespace clwb {
namespace {

std::string cNameOf(ScalarKind kind) {
    return kind == ScalarKind::Char ? "signed char" : nameOf(kind);
}

std::string quotedForC(const std::string& text) {
    std::string quoted = "\"";
    for (const char c : text)
        quoted += c == '"' || c == '\\' || c == '?' || (c >= 0 && c < ' ') ? formatted("\\{:03o}", int{c})
                                                                           : std::string(1, c);
    return quoted + "\"";
}

/// Why `type` must be what the buffer holds, as a test that the compiler makes.
std::string assertionFor(const std::string& type, const PlannedBuffer& buffer) {
    const ScalarKind kind = buffer.type.scalar;
    std::string test =
        formatted("sizeof({}) == {}", type, buffer.type.isRecord ? buffer.type.sizeBytes() : sizeOf(kind));
    if (!buffer.type.isRecord)
        test += formatted(" && _Generic(({})0, {}: 1, {}default: 0)", type, cNameOf(kind),
                          kind == ScalarKind::Char    ? "char: 1, "
                          : kind == ScalarKind::Long  ? "long long: 1, "
                          : kind == ScalarKind::ULong ? "unsigned long long: 1, "
                                                      : "");
    return formatted("_Static_assert({}, \"{} holds {}, so it needs a pointer to that\");", test, buffer.name,
                     buffer.type.isRecord ? buffer.record : nameOf(kind));
}

/// Leaving the others out spares compiling and running it again when one of them is tuned.
bool mayUse(const std::string& text, const std::string& macro) {
    return text.find(macro) != text.npos || text.find("##") != text.npos || macro.starts_with('_') || macro == "NDEBUG";
}

/// The types and defines that a reference may use without declaring them.
std::string referencePrelude(const Plan& plan, const std::vector<ReferenceParameter>& parameters,
                             std::string usersText) {
    std::string text =
        "#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n"
        "typedef unsigned char uchar;\ntypedef unsigned short ushort;\ntypedef unsigned int uint;\ntypedef unsigned "
        "long ulong;\n";
    const auto isHalf = [](const PlannedBuffer& buffer) { return buffer.type.scalar == ScalarKind::Half; };
    if (std::ranges::any_of(plan.buffers, isHalf))
        text += "typedef _Float16 half;\n";
    for (const RecordType& record : plan.records)
        if (std::ranges::any_of(
                plan.buffers,
                [&](const PlannedBuffer& buffer) { return findRecord(plan.records, buffer.record) == &record; }) ||
            std::ranges::none_of(record.fields,
                                 [](const RecordField& field) { return field.type.scalar == ScalarKind::Half; }))
            text += cDeclarationOf(record);
    for (const auto& macro : plan.scope.macros)
        usersText += " " + macro.second;
    for (const auto& [name, value] : plan.scope.macros)
        if (mayUse(usersText, name) && std::ranges::count(parameters, name, &ReferenceParameter::name) == 0)
            text += formatted("#define {} {}\n", name, value);
    return text;
}

} // namespace

std::string cDeclarationOf(const RecordType& record) {
    std::string members;
    std::uint64_t at = 0;
    const auto padTo = [&](std::uint64_t offset) {
        if (offset > at)
            members += formatted(" char clwb_padding{}[{}];", at, offset - at);
    };
    for (RecordField field : record.fields) {
        padTo(field.offsetBytes);
        std::ranges::replace(field.name, '.', '_');
        members += formatted(" {} {}{};", cNameOf(field.type.scalar), field.name,
                             field.type.lanes > 1 ? formatted("[{}]", field.type.lanes) : "");
        at = field.offsetBytes + sizeOf(field.type.scalar) * field.type.lanes;
    }
    padTo(record.sizeBytes);
    return record.name.find(' ') != std::string::npos
               ? formatted("struct __attribute__((packed)) {} {{{} }};\n", splitWords(record.name).back(), members)
               : formatted("typedef struct __attribute__((packed)) {{{} }} {};\n", members, record.name);
}

const Argument* launchArgument(const Plan& plan, const std::string& name) {
    for (const PlannedStep& step : plan.steps)
        if (const Argument* argument =
                step.launch() && step.spec.depth == 0 ? findNamed(step.launch()->args, name) : nullptr)
            return argument;
    return nullptr;
}

std::optional<std::size_t> bufferCountedBy(const Plan& plan, const std::string& name) {
    if (!name.ends_with(countSuffix) || plan.scope.values.contains(name) || plan.findBuffer(name) ||
        launchArgument(plan, name))
        return std::nullopt;
    const auto buffer = plan.findBuffer(name.substr(0, name.size() - countSuffix.size()));
    return buffer && plan.buffers[*buffer].origin <= PlannedBuffer::Origin::SubBuffer ? buffer : std::nullopt;
}

std::optional<Number> numberNamed(const Plan& plan, const std::string& name) {
    if (const auto buffer = bufferCountedBy(plan, name))
        return Number(Int128{plan.buffers[*buffer].count});
    if (const auto param = plan.scope.values.find(name); param != plan.scope.values.end())
        return param->second;
    const Argument* argument = launchArgument(plan, name);
    if (!argument || argument->kind != Argument::Kind::Expression || plan.findBuffer(argument->text))
        return std::nullopt;
    return plan.scope.number(argument->text, "/reference", "the argument " + name);
}

ReferenceText wrapReference(const SourceFile& file, const std::vector<SourceFile>& headers, const Plan& plan) {
    const auto fail = [&](int line, const std::string& message) {
        throw Failure(Status::BuildFailed, {.code = Code::CompilerMessage,
                                            .message = message,
                                            .pointer = "/reference",
                                            .file = file.name,
                                            .line = line});
    };
    const CText text(file.text);
    const std::vector<FunctionText> functions = functionsIn(text.code);
    const auto function = std::ranges::find(functions, "reference", [](const FunctionText& f) { return f.name.text; });
    if (function == functions.end())
        fail(1, "the reference defines no function named 'reference': write void reference(...) { ... }");
    const auto namesIn = [](const FunctionText& definition) {
        std::vector<std::string_view> names;
        for (const Tokens tokens : splitAt(definition.parameters, ","))
            names.push_back(parseDeclarator(tokens).name.text);
        return names;
    };
    for (const FunctionText& other : functions)
        if (other.name == "reference" && namesIn(other) != namesIn(*function))
            fail(other.name.line,
                 "this definition of 'reference' has other parameters than the first, and they bind by "
                 "name: give both the same, or remove one");
    ReferenceText wrapped;
    std::string checks;
    std::vector<std::string> arguments;
    for (const Tokens tokens : splitAt(function->parameters, ",")) {
        const Declarator declared = parseDeclarator(tokens);
        if (declared.name == "void")
            continue;
        const std::size_t index = wrapped.parameters.size();
        const std::string name(declared.name.text),
            type = joined({declared.typeWords.begin(), declared.typeWords.end()}, " ");
        ReferenceParameter& parameter = wrapped.parameters.emplace_back(ReferenceParameter{name});
        const Argument* argument = launchArgument(plan, name);
        checks += formatted("#line {} {}\n", declared.name.line, quotedForC(file.name));
        if (declared.isPointer || declared.arrayDimensions > 0) {
            parameter.buffer = plan.findBuffer(name);
            if (!parameter.buffer || plan.buffers[*parameter.buffer].origin > PlannedBuffer::Origin::SubBuffer)
                fail(declared.name.line, formatted("the reference takes {}, and there is no such buffer: {}", name,
                                                   choiceHint(name, plan.bufferNames())));
            parameter.writes = !declared.isConst;
            checks += (type == "void" ? "" : assertionFor(type, plan.buffers[*parameter.buffer])) + "\n";
            arguments.push_back(formatted("clwb_arrays[{}]", index));
        } else if (argument && argument->kind == Argument::Kind::Fields) {
            arguments.push_back(formatted("*({} *)clwb_arrays[{}]", type, index));
        } else if (const auto number = numberNamed(plan, name)) {
            arguments.push_back(formatted("clwb_{}[{}]", number->isInteger() ? "integers" : "reals", index));
            checks +=
                formatted("if (({0})0.5 == 0 && ({0}){1} != {1}) return {2};\n", type, arguments.back(), index + 1);
        } else {
            std::vector<std::string> names;
            for (const auto& param : plan.scope.values)
                names.push_back(param.first);
            fail(declared.name.line,
                 formatted("the reference takes {}, and there is no such param: {}", name,
                           plan.findBuffer(name) ? "a buffer needs a pointer" : choiceHint(name, names)));
        }
    }
    wrapped.source = formatted("{}#line 1 {}\n{}\nint {}(void **clwb_arrays, const int64_t *clwb_integers, const "
                               "double *clwb_reals) {{\n{}reference({});\nreturn 0;\n}}\n",
                               referencePrelude(plan, wrapped.parameters, Sources{{file}, headers}.wholeText()),
                               quotedForC(file.name), file.text, ReferenceText::symbol, checks, joined(arguments));
    return wrapped;
}

} // namespace clwb
