#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace clwb {

/// Page-aligned zeros, which go back to the system with the last copy of the pointer. Throws std::bad_alloc.
std::shared_ptr<std::byte> mapZeroedPages(std::size_t bytes);

/// How much memory the system could give without swapping or killing a process. Nothing if it does not say.
std::optional<std::uint64_t> availableMemoryBytes();

/// The size of a new thread's stack, unless its creator chooses one. It follows `ulimit -s`.
std::uint64_t threadStackBytes();

} // namespace clwb
