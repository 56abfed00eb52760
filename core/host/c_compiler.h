#pragma once

#include <map>
#include <memory>
#include <string>

namespace clwb {

/// Compiles C with the system's compiler ($CC, or cc) and loads it into this process. Results are kept in the user's
/// cache, so code that was compiled once needs no compiler again.
class CCompiler {
public:
    /// The address of `symbol`, which keeps its library loaded. Throws a Failure at `pointer`, about `what`.
    std::shared_ptr<void> compile(const std::string& source, const char* symbol, const std::string& pointer,
                                  const std::string& what);

private:
    std::map<std::string, std::shared_ptr<void>> m_loaded;
};

/// While this lives, a division by zero in host code ends the process, as it should. PoCL and Intel's runtime install a
/// handler that skips the instruction, which would give wrong expectations in silence.
class DivisionTrap {
public:
    DivisionTrap();
    ~DivisionTrap();
    DivisionTrap(const DivisionTrap&) = delete;
    DivisionTrap& operator=(const DivisionTrap&) = delete;

private:
    std::unique_ptr<struct SavedAction> m_saved;
};

} // namespace clwb
