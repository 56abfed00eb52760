#include "core/platform/files.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/platform/descriptor.h"
#include "core/platform/large_files.h"

#include <algorithm>
#include <cstdlib>
#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

namespace clwb {
namespace fs = std::filesystem;

std::string readFile(const fs::path& path, std::uint64_t mostBytes) {
    const InputFile file(path);
    if (file.sizeBytes() > mostBytes)
        throw std::runtime_error(
            formatted("it has {}, and the limit is {}", bytesText(file.sizeBytes()), bytesText(mostBytes)));
    return file.read(0, file.sizeBytes());
}

void writeFileAtomically(const fs::path& path, std::string_view bytes) {
    std::error_code ignored;
    const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;
    struct stat old {};
    const bool exists = ::stat(target.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        throw std::runtime_error("it is not a regular file");
    if (exists && ::access(target.c_str(), W_OK) != 0)
        throwSystemError();

    const fs::path draft = target.parent_path() / formatted(".clwb-{:08x}.tmp", std::random_device()());
    const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file)
        throwSystemError();
    if (exists)
        ::fchmod(file.number(), old.st_mode & 07777);
    if (!file.writeAll(bytes) || ::fsync(file.number()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
        const int cause = errno;
        ::unlink(draft.c_str());
        errno = cause;
        throwSystemError();
    }
}

void writeScratchFile(const fs::path& path, std::string_view bytes) {
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!file || !file.writeAll(bytes))
        throwSystemError();
}

void pruneFolder(const fs::path& folder, int depth, std::size_t kept) {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    std::error_code error, ignored;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (entry.depth() + 1 < depth && entry->is_directory(ignored))
            continue;
        entry.disable_recursion_pending();
        entries.emplace_back(entry->last_write_time(ignored), entry->path());
    }
    std::ranges::sort(entries, std::greater());
    for (std::size_t i = kept; i < entries.size(); ++i)
        fs::remove_all(entries[i].second, ignored);
}

fs::path cacheFolder(std::string_view name) {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    if (!(cache && *cache) && !(home && *home))
        throw std::runtime_error("neither XDG_CACHE_HOME nor HOME is set");
    const fs::path root = fs::absolute((cache && *cache ? fs::path(cache) : fs::path(home) / ".cache") / "clworkbench");
    fs::create_directories(root / name);
    fs::permissions(root, fs::perms::owner_all);
    return root / name;
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
    std::string pattern = fs::absolute(parent / "clwb-XXXXXX");
    if (!::mkdtemp(pattern.data()))
        throwSystemError();
    m_path = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
}

} // namespace clwb
