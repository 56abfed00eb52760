#include "core/platform/shared_files.h"

#include "core/platform/descriptor.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

namespace clwb {
namespace {

bool leavesRoom(const Descriptor& file, std::uint64_t bytes) {
    struct statvfs disk {};
    struct stat status {};
    if (::fstatvfs(file.number(), &disk) != 0 || ::fstat(file.number(), &status) != 0 || disk.f_blocks == 0)
        return true;
    const std::uint64_t spared = std::min<std::uint64_t>(256 << 20, disk.f_blocks * disk.f_frsize / 10);
    return disk.f_bavail * disk.f_frsize + static_cast<std::uint64_t>(status.st_size) >= bytes + spared;
}

} // namespace

void reserveFile(const std::filesystem::path& path, std::uint64_t bytes) {
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!file)
        throwSystemError();
    rlimit limit{};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    int error = bytes > limit.rlim_cur ? EFBIG : leavesRoom(file, bytes) ? EINTR : ENOSPC;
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
