#include "core/report/memory_point.h"

namespace clwb {

const char* titleOf(Strategy strategy) {
    constexpr std::array titles{"write and read",        "COPY_HOST_PTR",  "USE_HOST_PTR", "USE_HOST_PTR, unaligned",
                                "mapped ALLOC_HOST_PTR", "pinned staging", "coarse SVM",   "fine SVM"};
    return titles[static_cast<std::size_t>(strategy)];
}

const char* meaningOf(Strategy strategy) {
    constexpr std::array meanings{
        "A plain buffer, written from and read into ordinary memory.",
        "The buffer copies your array as it is made; the result is read.",
        "The buffer borrows your page-aligned array; the result is mapped.",
        "The buffer borrows an array that starts 4 bytes into a page; the result is mapped.",
        "The host copies your array in and out through maps of the driver's memory.",
        "A plain buffer, written from and read into pinned memory. It assumes that your data already lives there.",
        "The host copies your array in and out through maps of coarse-grained shared virtual memory.",
        "The host copies your array straight into and out of fine-grained shared virtual memory, with no map."};
    return meanings[static_cast<std::size_t>(strategy)];
}

} // namespace clwb
