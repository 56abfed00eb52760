#include "core/engine/transfers.h"

namespace clwb {
namespace {

Command describing(Command command, CommandKind kind, const Region& region) {
    command.kind = kind;
    command.label = region.memory.name;
    command.bytes = region.sizeBytes;
    command.isSvm = region.memory.svm != Svm::None;
    return command;
}

Region stagingFor(const Context& context, const Region& region) {
    return Region::all(
        Memory::buffer(context, "the staging copy of " + region.memory.name, {}, region.sizeBytes, nullptr));
}

std::size_t uploadByMap(CommandRecorder& recorder, Command command, const Region& to, const std::byte* from) {
    // Mapping a USE_HOST_PTR buffer may overwrite the borrowed array, as a device that caches the array does. Values
    // that come from that array are therefore set aside first.
    std::vector<std::byte> setAside;
    if (to.memory.borrowed && to.memory.borrowed + to.offsetBytes == from) {
        command.waits = {recorder.onHost(describing(command, CommandKind::HostCopy, to),
                                         [&] { setAside.assign(from, from + to.sizeBytes); })};
        from = setAside.data();
    }
    return whileMapped(recorder, std::move(command), to, MapMode::Overwrite, CommandKind::HostCopy,
                       [&](const Mapping& mapping) { mapping.copyFrom(from); });
}

} // namespace

std::size_t upload(CommandRecorder& recorder, Command command, const Region& to, const std::byte* from, Via via) {
    if (via == Via::Map)
        return uploadByMap(recorder, std::move(command), to, from);
    return recorder.enqueue(describing(std::move(command), CommandKind::Write, to),
                            [&](const Queue& queue, const Events& waits) { return queue.write(to, from, waits); });
}

std::size_t download(CommandRecorder& recorder, Command command, const Region& from, std::byte* to, Via via) {
    if (via != Via::Map)
        return recorder.enqueue(describing(std::move(command), CommandKind::Read, from),
                                [&](const Queue& queue, const Events& waits) { return queue.read(from, to, waits); });
    const std::size_t unmap = whileMapped(recorder, std::move(command), from, MapMode::Read, CommandKind::HostCopy,
                                          [&](const Mapping& mapping) { mapping.copyTo(to); });
    recorder.wait(unmap);
    return unmap;
}

std::size_t whileMapped(CommandRecorder& recorder, Command command, const Region& region, MapMode mode,
                        CommandKind kind, const std::function<void(const Mapping&)>& work) {
    Mapping mapping{region};
    if (region.memory.svm == Svm::Fine) {
        if (const Queue& queue = recorder.queueOf(command); !queue.isOutOfOrder())
            queue.finish(); // the step keeps its place in the queue's order
        mapping.data = region.svmPointer();
        return recorder.onHost(describing(std::move(command), kind, region), [&] { work(mapping); });
    }
    command.waits = {
        recorder.enqueue(describing(command, CommandKind::Map, region),
                         [&](const Queue& queue, const Events& waits) { return queue.map(mapping, mode, waits); })};
    command.waits = {recorder.onHost(describing(command, kind, region), [&] { work(mapping); })};
    return recorder.enqueue(describing(command, CommandKind::Unmap, region),
                            [&](const Queue& queue, const Events&) { return queue.unmap(mapping); });
}

void putUntimed(const Context& context, const Queue& queue, const Region& to, const std::byte* from) {
    if (to.sizeBytes == 0)
        return;
    if (to.memory.flags.hostMayWrite())
        return queue.write(to, from).wait(to.memory.name);
    const Region staging = stagingFor(context, to);
    queue.copy(staging, to, {queue.write(staging, from)}).wait(to.memory.name);
}

void getUntimed(const Context& context, const Queue& queue, const Region& from, std::byte* to) {
    if (from.memory.flags.hostMayRead())
        return queue.read(from, to).wait(from.memory.name);
    const Region staging = stagingFor(context, from);
    queue.read(staging, to, {queue.copy(from, staging)}).wait(from.memory.name);
}

} // namespace clwb
