#pragma once

#include "core/platform/descriptor.h"

#include <chrono>
#include <initializer_list>

namespace clwb {

/// A descriptor to wait for, and what the last wait found out about it.
struct WatchedDescriptor {
    const Descriptor& descriptor;
    bool isOpen = true; ///< set it to false at the end of the input, and waits pass over this descriptor
    bool wantsToWrite = false;

    bool canRead = false; ///< a read will not block: there are bytes, or the input has ended
    bool canWrite = false;
};

/// Waits until one of the descriptors is ready or a signal arrives. False if the time ran out first.
bool waitForAny(std::initializer_list<WatchedDescriptor*> watched, std::chrono::milliseconds timeout);

/// Waits until the other end of a socket or a pipe is closed. It reads nothing.
void waitForHangUp(const Descriptor& input);

} // namespace clwb
