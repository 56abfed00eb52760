#include "core/host/chunks.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace clwb {

void forEachChunk(std::uint64_t scalars, const std::function<void(std::uint64_t, std::uint64_t)>& work,
                  const FractionDone& progress) {
    // Threads that take neighbouring chunks would queue for the same huge page.
    constexpr std::uint64_t batchScalars = 64 * chunkScalars;
    std::atomic<std::uint64_t> next = 0;
    const auto drain = [&](bool reports) {
        try {
            for (std::uint64_t batch = 0; (batch = next.fetch_add(batchScalars)) < scalars;) {
                if (reports && batch > 0)
                    progress(static_cast<double>(batch) / static_cast<double>(scalars));
                for (std::uint64_t first = batch; first < std::min(scalars, batch + batchScalars);
                     first += chunkScalars)
                    work(first, std::min(chunkScalars, scalars - first));
            }
        } catch (...) {
            next = scalars;
            throw;
        }
    };
    std::vector<std::future<void>> helpers;
    while ((helpers.size() + 1) * batchScalars < scalars && helpers.size() + 1 < std::thread::hardware_concurrency())
        helpers.push_back(std::async(std::launch::async, drain, false));
    drain(progress != nullptr);
    for (std::future<void>& helper : helpers)
        helper.get();
}

} // namespace clwb
