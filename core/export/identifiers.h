#pragma once

#include "core/export/dialect.h"

#include <map>
#include <set>
#include <string>

namespace clwb::exporting {

/// Names the exported program's variables. A variable keeps the user's name, unless a keyword, a macro, a helper or
/// another variable has that name.
class Identifiers {
public:
    explicit Identifiers(Dialect dialect);

    /// The variable for a name and a role, such as a_buffer for "a" and "buffer". Asking again gives the same one.
    std::string of(const std::string& name, const std::string& role = {});
    /// A new variable, with an unused name that is as close to `wanted` as possible.
    std::string fresh(std::string wanted);

private:
    Dialect m_dialect;
    std::set<std::string> m_taken;
    std::map<std::string, std::string> m_variables; ///< by name and role
};

} // namespace clwb::exporting
