#include "core/export/dialect.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/data/npy.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace clwb::exporting {
namespace {

constexpr std::size_t maxLineWidth = 116;

bool isControl(char c) {
    return static_cast<unsigned char>(c) < ' ' || c == 0x7f;
}

/// Breaks a long statement after its outermost commas. Python allows that, since commas are within brackets.
std::string withLineBreaks(const std::string& statement, const std::string& indent) {
    std::string text = indent;
    std::size_t lineStart = 0, comma = 0;
    int depth = 0, depthOfComma = 0;
    bool inString = false;
    for (const char c : statement) {
        inString ^= c == '"';
        if (!inString)
            depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (c == ' ' && !inString && text.ends_with(',') && (comma <= lineStart || depth <= depthOfComma)) {
            comma = text.size();
            depthOfComma = depth;
        }
        text += c;
        if (text.size() - lineStart > maxLineWidth && comma > lineStart) {
            text.replace(comma, 1, "\n    " + indent);
            lineStart = comma + 1;
        }
    }
    return text;
}

} // namespace

std::string call(const std::string& function, const Texts& arguments) {
    return formatted("{}({})", function, joined(arguments));
}

std::string Dialect::type(ScalarKind kind) const {
    return pick(kind == ScalarKind::Half ? "_Float16" : "cl_" + nameOf(kind), "np." + numpyNameOf(kind));
}

std::string Dialect::number(const Number& value) const {
    if (value.isInteger() && isCpp() && value.integer() == INT64_MIN)
        return "INT64_MIN";
    if (value.isInteger())
        return value.text() + (isCpp() && value.integer() > INT64_MAX ? "u" : "");
    if (std::isnan(value.real()))
        return pick("double(NAN)", "np.nan");
    if (std::isinf(value.real()))
        return (value.real() < 0 ? "-" : "") + pick("HUGE_VAL", "np.inf");
    const std::string digits = value.text();
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string Dialect::string(std::string_view text) const {
    std::string quoted = "\"";
    for (const char c : text)
        quoted += c == '\n'                  ? "\\n"
                  : c == '\\'                ? "\\\\"
                  : c == '"' || isControl(c) ? formatted("\\{:03o}", int{c})
                                             : std::string(1, c);
    return quoted + "\"";
}

std::string Dialect::list(const Texts& items) const {
    return pick("{", "[") + joined(items) + pick("}", "]");
}

std::string Dialect::typedCall(const std::string& function, ScalarKind kind, Texts arguments) const {
    if (isCpp())
        return call(formatted("{}<{}>", function, type(kind)), arguments);
    arguments.insert(arguments.begin(), type(kind));
    return call(function, arguments);
}

std::string Dialect::record(const std::string& type, const Named<std::string>& members) const {
    Texts parts;
    for (const auto& [key, value] : members)
        parts.push_back(pick("." + key + " = ", key + "=") + value);
    return pick(type + list(parts), call(type, parts));
}

std::string Dialect::constant(const std::string& prefix, const std::string& group, const std::string& name) const {
    return pick(prefix, "cl." + group + ".") + name;
}

std::string Dialect::comment(std::string_view text, const std::string& indent) const {
    std::string plain(text), lines, line;
    std::ranges::replace_if(plain, isControl, ' ');
    const auto endLine = [&] {
        // A backslash or its trigraph at the end would make the next line of C++ part of the comment.
        lines += indent + pick("//", "#") + line + (line.ends_with('\\') || line.ends_with("?/") ? ".\n" : "\n");
        line.clear();
    };
    for (const std::string& word : splitWords(plain)) {
        if (!line.empty() && indent.size() + line.size() + word.size() > maxLineWidth)
            endLine();
        line += " " + word;
    }
    endLine();
    return lines;
}

void Statements::line(const std::string& text) {
    if (!m_title.empty()) {
        const bool opensBlock = m_text.empty() || m_text.ends_with("{\n") || m_text.ends_with("):\n");
        m_text += (opensBlock ? "" : "\n") + m_dialect.comment(std::exchange(m_title, {}), m_indent);
    }
    m_text += text;
}

void Statements::add(const std::string& statement, const std::string& remark) {
    line(withLineBreaks(statement + m_dialect.pick(";", ""), m_indent) +
         (remark.empty() ? "" : m_dialect.pick(" // ", "  # ") + remark) + "\n");
}

void Statements::addIf(const std::string& condition, const std::string& statement) {
    line(m_indent + m_dialect.pick("if (" + condition + ")\n", "if " + condition + ":\n"));
    add("    " + statement);
}

void Statements::let(const std::string& name, const std::string& value, const std::string& cppType) {
    add(formatted("{}{} = {}", m_dialect.pick(cppType + " ", ""), name, value));
}

void Statements::comment(const std::string& text) {
    line(m_dialect.comment(text, m_indent));
}

void Statements::beginLoop(const std::string& counter, const std::string& passes) {
    line(m_indent + m_dialect.pick(formatted("for (int64_t {0} = 0; {0} < {1}; ++{0}) {{\n", counter, passes),
                                   formatted("for {} in range({}):\n", counter, passes)));
    m_indent += "    ";
}

void Statements::endLoop() {
    m_title.clear();
    if (!m_dialect.isCpp() && m_text.ends_with("):\n"))
        add("pass");
    m_indent.resize(m_indent.size() - 4);
    m_text += m_dialect.pick(m_indent + "}\n", "");
}

void Statements::beginFunction(const std::string& name, const std::string& cppType, const std::string& parameter) {
    line(m_indent + m_dialect.pick(formatted("const auto {} = [&]({} {}) {{\n", name, cppType, parameter),
                                   formatted("def {}({}):\n", name, parameter)));
    m_indent += "    ";
}

void Statements::endFunction() {
    m_title.clear();
    m_indent.resize(m_indent.size() - 4);
    m_text += m_dialect.pick(m_indent + "};\n", "");
}

} // namespace clwb::exporting
