#pragma once

#include <cstddef>

/// What the programs accept at most. docs/experiment-format.md states the same figures.
namespace clwb::limits {

constexpr std::size_t fileBytes = std::size_t{16} << 20;
constexpr std::size_t messageBytes = std::size_t{256} << 20;
constexpr std::size_t outputBytes = std::size_t{1} << 20;
constexpr std::size_t jsonDepth = 32;
constexpr std::size_t keysInObject = 1000;
constexpr std::size_t sourceFiles = 1000;
constexpr std::size_t buffers = 1000;
constexpr std::size_t steps = 1000;
constexpr std::size_t unrolledSteps = 10'000;
constexpr std::size_t passesOfAllSteps = 1'000'000'000'000;
constexpr std::size_t snapshotBytes = std::size_t{64} << 30; ///< that one step in a loop keeps
constexpr std::size_t loopDepth = 8;
constexpr std::size_t windowResultBytes = std::size_t{256} << 20; ///< that the window holds, to save or pin a result
constexpr std::size_t recordBytes = std::size_t{1} << 20;
constexpr std::size_t queues = 64;
constexpr std::size_t nameLength = 200;
constexpr std::size_t expressionLength = 4096;
constexpr std::size_t expressionDepth = 200;
constexpr std::size_t samples = 1'000'000;

} // namespace clwb::limits
