#include "core/host/c_compiler.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/wording.h"
#include "core/data/compiled_files.h"
#include "core/diagnostics/build_log.h"
#include "core/platform/child_process.h"
#include "core/platform/files.h"
#include "core/platform/shared_library.h"

#include <algorithm>
#include <set>
#include <span>

namespace clwb {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t mostLoaded = 256;
constexpr std::size_t mostCached = 1000;
constexpr std::string_view cacheName = "host-code";

void pruneCache() {
    pruneFolder(cacheFolder(cacheName), 1, mostCached);
}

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
    return cacheFolder(cacheName) / formatted("{:016x}{:016x}.so", hashText(key), std::hash<std::string>()(key));
}

std::string wholeSourceOf(const GeneratedCode& code) {
    return std::string(GeneratedCode::prelude()) + code.source;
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

/// Builds one library, and links it into the cache under each code's key. If it does not build, each half is tried, so
/// that the codes before a faulty one are still not compiled one by one. False if a code was left out.
bool buildTogether(const std::vector<std::string>& command, std::span<const GeneratedCode* const> codes) {
    const TemporaryFolder folder(cacheFolder(cacheName));
    const fs::path library = folder.path() / "all.so", link = folder.path() / "link.so";
    std::string source(GeneratedCode::prelude());
    for (const GeneratedCode* code : codes)
        source += code->source;
    try {
        build(command, source, library, {}, "the expressions");
    } catch (const Failure& failure) {
        const std::size_t half = codes.size() / 2;
        return half > 0 && failure.diagnostic.code != Code::NoCompiler && buildTogether(command, codes.first(half)) &&
               buildTogether(command, codes.subspan(half));
    }
    for (const GeneratedCode* code : codes) {
        fs::create_hard_link(library, link);
        fs::rename(link, cachedPathOf(command, wholeSourceOf(*code)));
    }
    return true;
}

} // namespace

void CCompiler::compileTogether(const std::vector<GeneratedCode>& codes) const try {
    const std::vector<std::string> command = compilerCommand();
    std::vector<const GeneratedCode*> missing;
    std::set<std::string_view> seen;
    for (const GeneratedCode& code : codes)
        if (!m_loaded.contains(code.source) && seen.insert(code.source).second &&
            !isWholeLibrary(cachedPathOf(command, wholeSourceOf(code))))
            missing.push_back(&code);
    if (missing.size() < 2)
        return;
    pruneCache();
    buildTogether(command, missing);
} catch (const std::runtime_error&) {
    // The cache cannot be written, which compile() reports, or it has no hard links, which compile() does not need.
}

std::shared_ptr<void> CCompiler::compile(const GeneratedCode& code, const std::string& pointer,
                                         const std::string& what) {
    if (const auto found = m_loaded.find(code.source); found != m_loaded.end())
        return found->second;
    if (m_loaded.size() >= mostLoaded)
        m_loaded.clear();
    const std::vector<std::string> command = compilerCommand();
    const std::string source = wholeSourceOf(code);
    const char* symbol = code.symbol.c_str();
    try {
        const fs::path library = cachedPathOf(command, source);
        auto address = load(library, symbol);
        if (!address) {
            pruneCache();
            build(command, source, library, pointer, what);
            address = SharedLibrary::load(library).symbol(symbol);
        }
        if (!address)
            throw std::runtime_error(formatted("the compiled code has no symbol {}", symbol));
        return m_loaded[code.source] = address;
    } catch (const std::runtime_error& error) {
        refuseCache(pointer, what, error);
    }
}

std::shared_ptr<void> CCompiler::load(const fs::path& library, const char* symbol) {
    try {
        return isWholeLibrary(library) ? SharedLibrary::load(library).symbol(symbol) : nullptr;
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
        fs::path library = cachedPathOf(command, text);
        const bool mayReadOtherFiles =
            includesByMacro(source) || std::ranges::any_of(headers, includesByMacro, &SourceFile::text);
        if (!mayReadOtherFiles && isWholeLibrary(library))
            return library;
        pruneCache();
        const TemporaryFolder folder(library.parent_path());
        const fs::path built = folder.path() / "reference.so";
        build(command, source, built, "/reference", "the reference", &headers);
        // Callers take an equal name for equal code, and here the text alone does not decide the code.
        if (mayReadOtherFiles)
            library = cachedPathOf(command, readFile(built));
        fs::rename(built, library);
        return library;
    } catch (const std::runtime_error& error) {
        refuseCache("/reference", "the reference", error);
    }
}

} // namespace clwb
