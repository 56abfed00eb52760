#pragma once

#include "core/export/dialect.h"

#include <map>
#include <set>
#include <string>

namespace clwb::exporting {

/// The exported program's variables. Each is spelled as the user's name is, unless that would mean something else.
class Identifiers {
public:
    explicit Identifiers(Dialect dialect);

    /// The same variable for the same name and role, such as "a" and "buffer" for a_buffer.
    std::string of(const std::string& name, const std::string& role = {});
    /// A variable that nothing else has.
    std::string fresh(std::string wanted);

private:
    Dialect m_dialect;
    std::set<std::string> m_taken;
    std::map<std::string, std::string> m_given;
};

} // namespace clwb::exporting
