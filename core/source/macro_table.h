#pragma once

#include "core/source/c_text.h"

#include <list>
#include <set>

namespace clwb {

/// One of the texts that some tokens may expand to.
struct Expansion {
    std::string text;
    /// If the text is spelled out in one piece in a source's #define, that piece of the source. Otherwise empty.
    std::string_view origin;
};

/// A program's macros. It evaluates no #if, so it keeps every definition of a name and tries each. It points into the
/// sources, which must outlive it.
class MacroTable {
public:
    /// Takes the -D words of build options. Call it before addDefine(), since a define wins over an option.
    void addOptions(std::string_view options);
    void addDefine(const std::string& name, const std::string& value);
    /// For a define whose value may change later. Whatever uses it has no known expansion.
    void addUnknown(const std::string& name);
    /// Call it after the functions above: a default under `#ifndef NAME` is left out if the host defines NAME.
    void addSource(const CText& source);

    /// An expansion for each choice among the definitions. Empty if they are unknown, too many or too long.
    std::vector<Expansion> expansionsOf(Tokens tokens) const;

private:
    struct Definition {
        bool takesArguments = false;
        bool isInSource = false;
        std::vector<std::string_view> parameters;
        std::vector<Token> body;
    };
    class Expander;

    void add(Tokens nameAndBody, bool isInSource);

    std::list<std::string> m_hostTexts;
    std::set<std::string, std::less<>> m_hostNames;
    std::set<std::string, std::less<>> m_unknown;
    std::map<std::string, std::vector<Definition>, std::less<>> m_definitions;
};

/// The NAME of `ifndef NAME` or `if !defined(NAME)`; empty for any other directive.
std::string_view nameThatMustBeUndefined(Tokens directive);

} // namespace clwb
