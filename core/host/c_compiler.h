#pragma once

#include "core/host/c_generator.h"
#include "core/model/sources.h"
#include "core/platform/signals.h"

#include <map>
#include <memory>
#include <string>

namespace clwb {

/// Thrown when C code that the user wrote does not compile.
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
    /// The address of the code's function, which keeps its library loaded. Throws a Failure whose JSON pointer is
    /// `pointer`, and whose message calls the code `what`.
    std::shared_ptr<void> compile(const GeneratedCode& code, const std::string& pointer, const std::string& what);

    /// Puts the codes that the cache lacks into it, each under its own key, with one run of the compiler for many. It
    /// stops in silence at the first that fails, for which compile() then gives the error.
    void compileTogether(const std::vector<GeneratedCode>& codes) const;

    /// Compiles a source that holds code written by the user, with #line directives that name the user's files, and
    /// returns the library in the cache. It does not load the library, since loading may run that code. Throws a
    /// CompileError if the user's code is at fault, and otherwise a Failure.
    static std::filesystem::path compileUsersCode(const std::string& source, const std::vector<SourceFile>& headers);
    /// The address of `symbol`, which keeps the library loaded. Null if the library does not load or lacks the symbol.
    static std::shared_ptr<void> load(const std::filesystem::path& library, const char* symbol);

private:
    std::map<std::string, std::shared_ptr<void>> m_loaded;
};

} // namespace clwb
