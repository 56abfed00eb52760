#include "core/platform/shared_files.h"

#include "core/platform/descriptor.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace clwb {

void reserveFile(const std::filesystem::path& path, std::uint64_t bytes) {
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!file)
        throwSystemError();
    rlimit limit{};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    int error = bytes > limit.rlim_cur ? EFBIG : EINTR;
    while (error == EINTR)
        error = ::posix_fallocate(file.number(), 0, static_cast<off_t>(bytes));
    if (error != 0) {
        errno = error;
        throwSystemError();
    }
}

std::shared_ptr<std::byte> mapSharedFile(const std::filesystem::path& path, std::size_t bytes) {
    const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    void* address = file ? ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0) : MAP_FAILED;
    if (address == MAP_FAILED)
        throwSystemError();
    return {static_cast<std::byte*>(address), [bytes](std::byte* mapped) { ::munmap(mapped, bytes); }};
}

bool claimFile(const std::filesystem::path& path) {
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file && errno != EEXIST)
        throwSystemError();
    return static_cast<bool>(file);
}

} // namespace clwb
