#include "core/platform/large_files.h"

#include "core/base/format.h"

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <fcntl.h>
#include <random>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clwb {

namespace {

struct stat statusOfOpenFile(const Descriptor& file) {
    struct stat status {};
    if (!file || ::fstat(file.number(), &status) != 0)
        throwSystemError();
    return status;
}

std::string stampOf(const struct stat& status) {
    return formatted("{} {} {} {}.{} {}.{}", status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// Whether the file's clock may still show the time of its last change. Some file systems count only whole seconds.
bool mayChangeUnseen(const struct stat& status) {
    using namespace std::chrono;
    const nanoseconds tick = status.st_ctim.tv_nsec == 0 ? seconds(2) : milliseconds(50);
    return abs(system_clock::now().time_since_epoch() - seconds(status.st_ctim.tv_sec) -
               nanoseconds(status.st_ctim.tv_nsec)) <= tick;
}

} // namespace

// Without O_NONBLOCK, opening a named pipe would wait for ever.
InputFile::InputFile(const std::filesystem::path& path)
    : m_file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {

    const struct stat status = statusOfOpenFile(m_file);
    if (!S_ISREG(status.st_mode))
        throw std::runtime_error(S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    m_sizeBytes = static_cast<std::uint64_t>(status.st_size);
    m_version = m_stamp = stampOf(status);
    if (mayChangeUnseen(status))
        m_version += formatted(" {:x}{:x}", std::random_device()(), std::random_device()());
}

std::string InputFile::read(std::uint64_t first, std::size_t count) const {
    std::string bytes(count, '\0');
    for (std::size_t done = 0; done < count;) {
        const ssize_t got =
            ::pread(m_file.number(), bytes.data() + done, count - done, static_cast<off_t>(first + done));
        if (got < 0 && errno != EINTR)
            throwSystemError();
        if (got == 0)
            throw std::runtime_error("it could not be read to its end");
        done += got > 0 ? static_cast<std::size_t>(got) : 0;
    }
    return bytes;
}

bool InputFile::hasChanged() const {
    return stampOf(statusOfOpenFile(m_file)) != m_stamp;
}

SpillFile::SpillFile() {
    std::string name = std::filesystem::temp_directory_path() / "clwb-XXXXXX";
    m_file = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
    if (!m_file)
        throwSystemError();
    ::unlink(name.c_str());
}

void SpillFile::append(std::string_view bytes) {
    if (!m_file.writeAll(bytes))
        throwSystemError();
    m_sizeBytes += bytes.size();
}

SharedBytes SpillFile::map() const {
    if (m_sizeBytes == 0)
        return {};
    void* start = ::mmap(nullptr, m_sizeBytes, PROT_READ, MAP_SHARED, m_file.number(), 0);
    if (start == MAP_FAILED)
        throwSystemError();
    return {{static_cast<const char*>(start), m_sizeBytes},
            std::shared_ptr<void>(start, [size = m_sizeBytes](void* mapped) { ::munmap(mapped, size); })};
}

void releasePages(const SharedBytes& mapped) {
    if (!mapped.view.empty())
        ::madvise(const_cast<char*>(mapped.view.data()), mapped.view.size(), MADV_DONTNEED);
}

} // namespace clwb
