#include "core/platform/polling.h"

#include <poll.h>
#include <vector>

namespace clwb {

bool waitForAny(std::initializer_list<WatchedDescriptor*> watched, std::chrono::milliseconds timeout) {
    std::vector<pollfd> entries;
    for (const WatchedDescriptor* each : watched)
        entries.push_back({each->isOpen ? each->descriptor.number() : -1,
                           static_cast<short>(each->wantsToWrite ? POLLIN | POLLOUT : POLLIN), 0});
    const int ready = ::poll(entries.data(), entries.size(), static_cast<int>(timeout.count()));
    auto entry = entries.begin();
    for (WatchedDescriptor* each : watched) {
        each->canRead = (entry->revents & ~POLLOUT) != 0;
        each->canWrite = (entry->revents & POLLOUT) != 0;
        ++entry;
    }
    return ready != 0;
}

void waitForHangUp(const Descriptor& input) {
    pollfd hangUp{input.number(), POLLRDHUP, 0};
    while (::poll(&hangUp, 1, -1) <= 0) {
    }
}

} // namespace clwb
