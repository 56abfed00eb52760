#pragma once

#include "core/model/sources.h"

#include <map>
#include <memory>
#include <string>

namespace clwb {

/// C of the user's own that does not compile.
class CompileError : public std::exception {
public:
    explicit CompileError(std::vector<Diagnostic> messages) : messages(std::move(messages)) {}
    const char* what() const noexcept override { return "the C code does not compile"; }

    std::vector<Diagnostic> messages;
};

/// Compiles C with the system's compiler ($CC, or cc) and loads it into this process. Results are kept in the user's
/// cache, so code that was compiled once needs no compiler again.
class CCompiler {
public:
    /// The address of `symbol`, which keeps its library loaded. Throws a Failure at `pointer`, about `what`.
    std::shared_ptr<void> compile(const std::string& source, const char* symbol, const std::string& pointer,
                                  const std::string& what);

    /// For a text with a user's own code, which #line attributes to its files; `headers` lie beside it. Compiles it
    /// into the cache without loading it, since loading may run code. Throws a CompileError too.
    static std::filesystem::path compileUsersCode(const std::string& source, const std::vector<SourceFile>& headers);
    static std::shared_ptr<void> load(const std::filesystem::path& library, const char* symbol);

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
