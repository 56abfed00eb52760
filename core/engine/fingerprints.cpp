#include "core/engine/fingerprints.h"

#include "core/opencl/api.h"

#include <numeric>

namespace clwb {
namespace {

// Each word is mixed with its position by a function that has an inverse, and the results are added.
constexpr const char* fingerprintSource = R"cl(
#define MIX(x) (x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL, x = (x ^ x >> 27) * 0x94d049bb133111ebUL, x ^ x >> 31)
#define SALT 0x9e3779b97f4a7c15UL
kernel void fingerprint(global const ulong8 *blocks, ulong bytes, ulong firstByte, ulong isContiguous, global ulong *sums) {
    const ulong count = bytes / 64, item = get_global_id(0), items = get_global_size(0);
    const ulong each = (count + items - 1) / items, step = isContiguous ? 1 : items;
    const ulong first = isContiguous ? item * each : item, end = isContiguous ? min(count, first + each) : count;
    ulong8 salts = ((ulong8)(1, 2, 3, 4, 5, 6, 7, 8) + firstByte / 8 + first * 8) * SALT, sum = 0;
    for (ulong i = first; i < end; i += step, salts += step * 8 * SALT) {
        ulong8 words = blocks[i] ^ salts;
        sum += MIX(words);
    }
    ulong total = sum.s0 + sum.s1 + sum.s2 + sum.s3 + sum.s4 + sum.s5 + sum.s6 + sum.s7;
    for (ulong at = count * 64; item == 0 && at < bytes; at += 8) {
        ulong word = 0;
        for (ulong k = at; k < min(bytes, at + 8); ++k)
            word = word << 8 | ((global const uchar *)blocks)[k];
        word ^= ((firstByte + at) / 8 + 1) * SALT;
        total += MIX(word);
    }
    sums[item] += total;
})cl";

cl::Kernel buildFingerprintKernel(Builder& builder, const ProgressSink& progress) {
    const Build& build = builder.build(ProgramText({.files = {{"fingerprint.cl", fingerprintSource}}}, {}), progress,
                                       Builder::Signatures::Skip);
    if (!build.program.isBuilt())
        refuse(Code::OpenClError, {}, "the driver does not build the kernel that compares buffers");
    return build.program.kernel("fingerprint");
}

} // namespace

// A CPU wants a few long runs and a piece that stays in its cache. A GPU wants many work-items, side by side.
Fingerprints::Fingerprints(Builder& builder, const ProgressSink& progress)
    : m_queue(builder.context(), builder.devices().front(), false, false),
      m_kernel(buildFingerprintKernel(builder, progress)), m_isCpu(m_queue.device().summary.kind == DeviceKind::Cpu),
      m_items(m_isCpu ? 64 : 1 << 16),
      m_sums(Memory::buffer(builder.context(), "the fingerprint", {}, m_items * sizeof(std::uint64_t), nullptr)),
      m_scratch(Memory::buffer(builder.context(), "the fingerprint's copy", {}, (m_isCpu ? 4 : 32) << 20, nullptr)) {}

void Fingerprints::addUp(const Memory& memory, std::uint64_t bytes, std::uint64_t firstByte) {
    memory.setAsArgument(m_kernel, 0);
    for (cl_uint index = 1; const cl_ulong value : {bytes, firstByte, std::uint64_t{m_isCpu}})
        check(m_kernel.setArg(index++, value), "clSetKernelArg");
    m_sums.setAsArgument(m_kernel, 4);
    m_queue.launch(m_kernel, "the fingerprint",
                   {{m_items}, m_isCpu ? std::vector<std::uint64_t>{1} : std::vector<std::uint64_t>{}});
}

std::uint64_t Fingerprints::of(const Memory& memory) {
    std::vector<std::uint64_t> sums(m_items);
    m_queue.write(Region::all(m_sums), sums.data()).wait(m_sums.name);
    if (memory.flags.kernel != KernelAccess::WriteOnly)
        addUp(memory, memory.sizeBytes, 0);
    for (std::uint64_t first = 0; memory.flags.kernel == KernelAccess::WriteOnly && first < memory.sizeBytes;
         first += m_scratch.sizeBytes) {
        const std::uint64_t bytes = std::min(m_scratch.sizeBytes, memory.sizeBytes - first);
        m_queue.copy({memory, first, bytes}, {m_scratch, 0, bytes});
        addUp(m_scratch, bytes, first);
    }
    m_queue.read(Region::all(m_sums), sums.data()).wait(memory.name);
    // Sums of zero would make every buffer look alike.
    if (std::ranges::all_of(sums, [](std::uint64_t sum) { return sum == 0; }))
        throw Failure(Status::DriverError,
                      {.code = Code::OpenClError,
                       .message = "the driver did not run the kernel that compares buffers: run again"});
    return std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
}

} // namespace clwb
