#include "core/host/c_compiler.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/wording.h"
#include "core/diagnostics/build_log.h"
#include "core/platform/child_process.h"
#include "core/platform/files.h"
#include "core/platform/shared_library.h"

#include <algorithm>

namespace clwb {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t mostLoaded = 256;
constexpr std::size_t mostCached = 1000;

std::vector<std::string> compilerCommand() {
    const char* chosen = std::getenv("CC");
    std::vector<std::string> command = splitWords(chosen ? chosen : "");
    if (command.empty())
        command = {"cc"};
    for (const char* flag :
         {"-O3", "-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-w", "-pipe", "-shared", "-fPIC"})
        command.emplace_back(flag);
    return command;
}

fs::path cachedPathOf(const std::vector<std::string>& command, const std::string& source) {
    const std::string key = joined(command, " ") + "\n" + source;
    return cacheFolder("host-code") / formatted("{:016x}{:016x}.so", hashText(key), std::hash<std::string>()(key));
}

[[noreturn]] void refuseCache(const std::string& pointer, const std::string& what, const std::exception& error) {
    refuse(Code::FileError, pointer,
           formatted("{} cannot be compiled into the cache ({}): set XDG_CACHE_HOME to a folder where you may write "
                     "and run programs",
                     what, error.what()));
}

/// `headers` is null for generated code. For code that the user wrote it is a list, which may be empty.
void build(std::vector<std::string> command, const std::string& source, const fs::path& library,
           const std::string& pointer, const std::string& what, const std::vector<SourceFile>* headers = nullptr) {
    pruneFolder(library.parent_path(), 1, mostCached);
    const auto refuseCompiler = [&](const std::string& cause) {
        refuse(Code::NoCompiler, pointer,
               formatted("{} needs a C compiler, and {} {}. Install one (on Debian: apt install gcc libc6-dev) or name "
                         "it in CC. Numbers, lists and random fills need none",
                         what, inQuotes(command.front()), cause));
    };
    const TemporaryFolder folder(library.parent_path());
    const fs::path input = folder.path() / "values.c", output = folder.path() / "values.so";
    writeScratchFile(input, source);
    for (std::size_t i = 0; headers && i < headers->size(); ++i)
        writeScratchFile(folder.path() / headerFileName(i), (*headers)[i].text);
    command.insert(command.end(), {"-o", output, input, "-lm"});
    std::optional<ChildProcess> compiler;
    try {
        compiler.emplace(command, Environment{{"LC_ALL", "C"}});
    } catch (const std::runtime_error& error) {
        refuseCompiler(formatted("could not be started ({})", error.what()));
    }
    std::string log;
    std::array<char, 4096> block{};
    while (const std::size_t count = compiler->errors().readSome(block.data(), block.size()))
        log.append(block.data(), count);
    if (compiler->wait().succeeded() && fs::exists(output)) {
        fs::rename(output, library);
        return;
    }
    const auto messages = parseBuildLog(log, true);
    const Diagnostic& error = *std::ranges::find(messages, Severity::Error, &Diagnostic::severity);
    if (headers && (error.file != input || error.message.find(".h") == std::string::npos) &&
        (error.line > 0 || log.find("undefined") != std::string::npos))
        throw CompileError(messages);
    if (error.file != input || error.message.find(".h") != std::string::npos)
        refuseCompiler(formatted("does not work ({})", log.empty() ? compiler->wait().text() : error.message));
    refuse(pointer, formatted("{} is not valid C: {}", what, error.message));
}

} // namespace

std::shared_ptr<void> CCompiler::compile(const std::string& source, const char* symbol, const std::string& pointer,
                                         const std::string& what) {
    if (const auto found = m_loaded.find(source); found != m_loaded.end())
        return found->second;
    if (m_loaded.size() >= mostLoaded)
        m_loaded.clear();
    const std::vector<std::string> command = compilerCommand();
    try {
        const fs::path library = cachedPathOf(command, source);
        auto address = load(library, symbol);
        if (!address) {
            build(command, source, library, pointer, what);
            address = SharedLibrary::load(library).symbol(symbol);
        }
        if (!address)
            throw std::runtime_error(formatted("the compiled code has no symbol {}", symbol));
        return m_loaded[source] = address;
    } catch (const std::runtime_error& error) {
        refuseCache(pointer, what, error);
    }
}

std::shared_ptr<void> CCompiler::load(const fs::path& library, const char* symbol) {
    try {
        return SharedLibrary::load(library).symbol(symbol);
    } catch (const std::runtime_error&) {
        return nullptr;
    }
}

fs::path CCompiler::compileUsersCode(const std::string& source, const std::vector<SourceFile>& headers) {
    std::vector<std::string> command = compilerCommand();
    std::erase(command, "-w");
    command.insert(command.end(), {"-Werror=implicit-function-declaration", "-Wl,--no-undefined", "-Wl,-Bsymbolic"});
    std::string text = source;
    for (const SourceFile& header : headers)
        text += '\0' + header.text;
    try {
        const fs::path library = cachedPathOf(command, text);
        if (!fs::exists(library))
            build(command, source, library, "/reference", "the reference", &headers);
        return library;
    } catch (const std::runtime_error& error) {
        refuseCache("/reference", "the reference", error);
    }
}

} // namespace clwb
