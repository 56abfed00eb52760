#include "core/engine/builder.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/diagnostics/build_log.h"
#include "core/diagnostics/opencl_errors.h"
#include "core/engine/type_probe.h"
#include "core/platform/files.h"

#include <algorithm>
#include <chrono>

namespace clwb {
namespace {

constexpr std::size_t mostKept = 16;

/// The user's headers, written to a folder whose path has no space, since no quoting of -I works on every driver.
/// A driver's cache goes by the options, so the folder is named after its contents, unless another build has that name.
class HeaderFolder {
public:
    explicit HeaderFolder(const std::vector<SourceFile>& headers) try {
        if (headers.empty())
            return;
        const std::string parent = std::filesystem::temp_directory_path();
        m_folder.emplace(parent.find_first_of(" \t\"'") == std::string::npos ? parent : "/tmp");
        std::string hashes;
        for (std::size_t i = 0; i < headers.size(); ++i) {
            writeScratchFile(m_folder->path() / headerFileName(i), headers[i].text);
            hashes += formatted("{} ", std::hash<std::string>()(headers[i].text));
        }
        m_path = m_folder->path().parent_path() / formatted("clwb-headers-{:016x}", std::hash<std::string>()(hashes));
        std::error_code isTaken;
        std::filesystem::rename(m_folder->path(), m_path, isTaken);
        if (isTaken)
            m_path = m_folder->path();
    } catch (const std::runtime_error& error) {
        refuse(Code::FileError, {},
               formatted("the headers cannot be written for the compiler ({}): set TMPDIR to a "
                         "folder where you may write",
                         error.what()));
    }

    HeaderFolder(const HeaderFolder&) = delete;
    HeaderFolder& operator=(const HeaderFolder&) = delete;
    ~HeaderFolder() {
        std::error_code ignored;
        if (m_folder)
            std::filesystem::rename(m_path, m_folder->path(), ignored);
    }

    std::string option() const { return m_folder ? " -I " + m_path.string() : ""; }

private:
    std::optional<TemporaryFolder> m_folder;
    std::filesystem::path m_path;
};

} // namespace

Builder::Builder(Context context, std::vector<Device> devices)
    : m_context(std::move(context)), m_devices(std::move(devices)) {
    std::ranges::for_each(m_devices, requireUsable); // a context that was made from a type has not checked them
}

const Build& Builder::build(const ProgramText& text, const ProgressSink& progress, Signatures signatures) {
    const std::string inherited = signatures == Signatures::Skip ? m_renamings : "";
    std::string key = text.key() + inherited + (signatures == Signatures::Skip ? "S" : "R");
    const auto found =
        std::ranges::find(m_recent, key, [](const auto& entry) -> const std::string& { return entry.first; });
    // A build that failed with an unusual code may have lacked memory, so it is tried again.
    if (found != m_recent.end() && text.isSelfContained() && !found->second.program.unusualCode()) {
        m_recent.splice(m_recent.begin(), m_recent, found);
        found->second.result.cached = true;
        m_renamings = found->second.renamings;
        return found->second;
    }

    progress({"building the kernel"});
    const HeaderFolder headers(text.headers());
    const std::string options = text.options() + headers.option() + inherited;
    const auto start = std::chrono::steady_clock::now();
    Build build{.program = Program(m_context, m_devices, text.text(), options), .renamings = inherited};
    build.result = {.succeeded = build.program.isBuilt(),
                    .durationNs = std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count(),
                    .log = build.program.log()};
    if (build.program.rejectedOptions()) {
        build.diagnostics = {
            {.code = Code::CompilerMessage,
             .message = formatted("the driver rejects the build options {}: remove the one it does not know",
                                  inQuotes(trimmed(text.options()))),
             .pointer = "/options",
             .detail = build.result.log}};
    } else {
        build.diagnostics = parseBuildLog(build.result.log, !build.result.succeeded);
    }
    if (const auto code = build.program.unusualCode())
        build.diagnostics.push_back(
            {Severity::Note, Code::OpenClError, explainOpenClError("clBuildProgram", {}, *code)});
    if (build.result.succeeded && signatures == Signatures::Resolve) {
        build.result.kernels = build.program.signatures(m_devices.front());
        const std::string renamings = resolveTypes(build.result, m_context, m_devices.front(), text, options);
        if (!renamings.empty()) {
            if (Program renamed(m_context, m_devices, text.text(), options + renamings); renamed.isBuilt()) {
                build.program = std::move(renamed);
                build.renamings = renamings;
            }
        }
    }
    m_renamings = build.renamings;
    m_recent.emplace_front(std::move(key), std::move(build));
    if (m_recent.size() > mostKept)
        m_recent.pop_back();
    return m_recent.front().second;
}

} // namespace clwb
