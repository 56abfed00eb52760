#include "core/platform/system_memory.h"

#include <fstream>
#include <pthread.h>
#include <string>
#include <sys/mman.h>

namespace clwb {

std::shared_ptr<std::byte> mapZeroedPages(std::size_t bytes) {
    constexpr std::size_t hugePageBytes = std::size_t{2} << 20;
    void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
    if (bytes >= hugePageBytes)
        ::madvise(memory, bytes, MADV_HUGEPAGE); // page faults are most of the cost of a large fill
    return {static_cast<std::byte*>(memory), [bytes](std::byte* start) { ::munmap(start, bytes); }};
}

std::optional<std::uint64_t> availableMemoryBytes() {
    std::ifstream info("/proc/meminfo");
    for (std::string word; info >> word;)
        if (std::uint64_t kibibytes = 0; word == "MemAvailable:" && info >> kibibytes)
            return kibibytes * 1024;
    return std::nullopt;
}

std::uint64_t threadStackBytes() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    std::size_t bytes = 0;
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
    return bytes;
}

} // namespace clwb
