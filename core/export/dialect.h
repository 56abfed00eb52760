#pragma once

#include "core/base/named.h"
#include "core/export/export.h"

#include <string>
#include <string_view>
#include <vector>

namespace clwb::exporting {

using Texts = std::vector<std::string>;

/// How the exported language, C++ or Python, spells types, literals, calls and comments.
struct Dialect {
    ExportLanguage language;

    bool isCpp() const { return language == ExportLanguage::Cpp; }
    std::string pick(const std::string& cpp, const std::string& python) const { return isCpp() ? cpp : python; }

    std::string type(ScalarKind kind) const;
    std::string number(const Number& value) const;
    std::string string(std::string_view text) const;
    std::string list(const Texts& items) const;
    /// f<cl_int>(x), or f(np.int32, x).
    std::string typedCall(const std::string& function, ScalarKind kind, Texts arguments) const;
    /// Type{.key = value}, or Type(key=value).
    std::string record(const std::string& type, const Named<std::string>& members) const;
    /// CL_MEM_READ_ONLY, or cl.mem_flags.READ_ONLY.
    std::string constant(const std::string& prefix, const std::string& group, const std::string& name) const;
    /// The text as wrapped comment lines. Nothing in the text can end the comment or extend it into the code.
    std::string comment(std::string_view text, const std::string& indent = {}) const;
};

std::string call(const std::string& function, const Texts& arguments);

/// Collects the body of the exported program's main function, with its indentation and line breaks.
class Statements {
public:
    explicit Statements(Dialect dialect) : m_dialect(dialect) {}

    void add(const std::string& statement, const std::string& remark = {});
    void addIf(const std::string& condition, const std::string& statement);
    void let(const std::string& name, const std::string& value, const std::string& cppType = "auto");
    void comment(const std::string& text);
    /// Starts a paragraph with a blank line and the title as a comment, but only if a statement follows.
    void paragraph(const std::string& title) { m_title = title; }
    void beginLoop(const std::string& counter, const std::string& passes);
    void endLoop();
    /// Starts a function of one parameter, which sees the variables that are declared so far.
    void beginFunction(const std::string& name, const std::string& cppType, const std::string& parameter);
    void endFunction();

    const std::string& text() const { return m_text; }

private:
    void line(const std::string& text);

    Dialect m_dialect;
    std::string m_text;
    std::string m_title;
    std::string m_indent = "    ";
};

} // namespace clwb::exporting
