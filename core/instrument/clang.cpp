#include "core/instrument/clang.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/diagnostics/build_log.h"
#include "core/platform/child_process.h"
#include "core/platform/polling.h"

#include <algorithm>
#include <charconv>
#include <sstream>

namespace clwb {
namespace {

constexpr int oldestClang = 15, preferredClang = 19, newestClangLookedFor = 30;
constexpr std::size_t mostClangOutputBytes = std::size_t{1} << 30;

std::optional<std::string> findInPath(const std::string& name) {
    const char* path = std::getenv("PATH");
    std::istringstream folders(path ? path : "");
    std::error_code ignored;
    for (std::string folder; std::getline(folders, folder, ':');)
        if (const auto file = std::filesystem::path(folder) / name;
            file.is_absolute() && std::filesystem::is_regular_file(file, ignored))
            return file;
    return std::nullopt;
}

void appendAvailable(WatchedDescriptor& stream, std::string& to) {
    if (!stream.canRead)
        return;
    std::array<char, 65536> block; // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::size_t count = stream.descriptor.readSome(block.data(), block.size());
    to.append(block.data(), count);
    stream.isOpen = count > 0;
}

[[noreturn]] void refuseScratchFolder(const std::exception& error) {
    refuse(Code::FileError, {},
           formatted("the source cannot be written for Clang ({}): set TMPDIR to a folder where you may write",
                     error.what()));
}

} // namespace

ClangMissing::ClangMissing(const std::string& cause)
    : Failure(Status::Invalid, {.code = Code::NoSanitizer,
                                .message = formatted("Sanitize, the debugger and the profile need Clang {} or later on "
                                                     "this machine, and {}: install it (on Debian: "
                                                     "apt install clang-{}), or name it in CLWB_CLANG",
                                                     oldestClang, cause, preferredClang)}) {}

const Diagnostic& ClangOutput::firstError() const {
    return *std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
}

Clang::Clang(std::stop_token stop, std::chrono::duration<double> timeLimit)
    : m_stop(std::move(stop)),
      m_deadline(std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::nanoseconds>(timeLimit)),
      m_program(find()) {
    try {
        m_folder.emplace();
    } catch (const std::runtime_error& error) {
        refuseScratchFolder(error);
    }
}

std::string Clang::find() const {
    if (const char* chosen = std::getenv("CLWB_CLANG"); chosen && *chosen) {
        if (const auto problem = problemWith(chosen))
            throw ClangMissing(formatted("{} {}", inQuotes(chosen), *problem));
        return chosen;
    }
    if (const auto preferred = findInPath(formatted("clang-{}", preferredClang)))
        return *preferred;
    for (int version = newestClangLookedFor; version >= oldestClang; --version)
        if (const auto found = findInPath(formatted("clang-{}", version)))
            return *found;
    const auto plain = findInPath("clang");
    if (!plain)
        throw ClangMissing("none was found");
    if (const auto problem = problemWith(*plain))
        throw ClangMissing(formatted("{} {}", inQuotes(*plain), *problem));
    return *plain;
}

std::optional<std::string> Clang::problemWith(const std::string& program) const {
    std::string banner;
    try {
        banner = runProgram({program, "--version"}).text;
    } catch (const std::runtime_error& error) {
        return formatted("could not be started ({})", error.what());
    }
    constexpr std::string_view before = "clang version ";
    const std::size_t at = banner.find(before);
    if (at == banner.npos)
        return "is not Clang";
    int version = 0;
    std::from_chars(banner.data() + at + before.size(), banner.data() + banner.size(), version);
    return version < oldestClang ? std::optional(formatted("is version {}", version)) : std::nullopt;
}

std::string Clang::write(const std::string& name, std::string_view text) const {
    try {
        writeScratchFile(m_folder->path() / name, text);
    } catch (const std::runtime_error& error) {
        refuseScratchFolder(error);
    }
    return m_folder->path() / name;
}

std::vector<std::string> Clang::write(const ProgramText& program) const {
    for (std::size_t i = 0; i < program.headers().size(); ++i)
        write(headerFileName(i), program.headers()[i].text);
    std::vector<std::string> arguments = splitWords(program.options());
    std::erase_if(arguments,
                  [](const std::string& word) { return !word.starts_with("-D") && !word.starts_with("-U"); });
    // __FILE__ must not hold the scratch folder's random name.
    arguments.push_back(formatted("-fmacro-prefix-map={}/=", m_folder->path().string()));
    arguments.push_back(write("program.cl", program.text()));
    return arguments;
}

ClangOutput Clang::run(const std::vector<std::string>& arguments) const {
    std::vector<std::string> command{
        m_program, "-x", "cl", "--target=spir64", "-fno-color-diagnostics", "-fno-crash-diagnostics"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    try {
        return runProgram(command);
    } catch (const std::runtime_error& error) {
        throw ClangMissing(formatted("{} could not be started ({})", inQuotes(m_program), error.what()));
    }
}

ClangOutput Clang::runProgram(const std::vector<std::string>& command) const {
    ChildProcess process(command, {{"LC_ALL", "C"}});
    process.channel().finishSending();
    WatchedDescriptor output{process.channel()}, errors{process.errors()};
    std::string text, log;
    while (output.isOpen || errors.isOpen) {
        if (m_stop.stop_requested())
            throw Failure(Status::Cancelled,
                          {.code = Code::Cancelled, .message = "stopped while Clang read the kernel"});
        if (std::chrono::steady_clock::now() > m_deadline)
            throw Failure(Status::TimedOut,
                          {.code = Code::TimedOut, .message = "the time ran out while Clang read the kernel"});
        if (text.size() + log.size() > mostClangOutputBytes)
            refuse(Code::TooLarge, "/source",
                   formatted("Clang's description of the program is over {}: remove the code that the kernel does not "
                             "use",
                             bytesText(mostClangOutputBytes)));
        if (waitForAny({&output, &errors}, std::chrono::milliseconds(20))) {
            appendAvailable(output, text);
            appendAvailable(errors, log);
        }
    }
    const ProcessEnd end = process.wait();
    if (!end.succeeded())
        log += formatted("\nClang ended with {}\n", end.text());
    return {end.succeeded(), std::move(text), parseBuildLog(log, !end.succeeded())};
}

} // namespace clwb
