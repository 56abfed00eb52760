#pragma once

#include "core/engine/command_recorder.h"
#include "core/model/experiment.h"

namespace clwb {

// Recorded transfers. `command` gives the queue, the step and the waits; the result is the last command's index. A
// write or a read only enqueues, while a map has to wait for the mapping.

std::size_t upload(CommandRecorder& recorder, Command command, const Region& to, const std::byte* from, Via via);
std::size_t download(CommandRecorder& recorder, Command command, const Region& from, std::byte* to, Via via);
/// Maps, does `work` as a host command of this kind, and unmaps. Fine-grained SVM needs no map, so there the host
/// only waits and does the work.
std::size_t whileMapped(CommandRecorder& recorder, Command command, const Region& region, MapMode mode,
                        CommandKind kind, const std::function<void(const Mapping&)>& work);

// Transfers that only the tool needs. They block, are not recorded, and go through a staging buffer where the
// host-access flags forbid the direct way.

void putUntimed(const Context& context, const Queue& queue, const Region& to, const std::byte* from);
void getUntimed(const Context& context, const Queue& queue, const Region& from, std::byte* to);

} // namespace clwb
