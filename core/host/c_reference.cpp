#include "core/host/c_reference.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/host/markers.h"
#include "core/plan/check_plan.h"

#include <chrono>

namespace clwb {
namespace {

/// How the reference sees a root: flat scalars, or structs.
ElementType flatType(const ElementType& type) {
    return type.isRecord ? type : ElementType{type.scalar};
}

ArrayView flatPart(const HostArray& root, const PlannedBuffer& buffer) {
    if (root.values().type.isRecord)
        return partOf(root.values(), buffer);
    const std::uint64_t lanes = buffer.type.lanes;
    return {flatType(buffer.type), buffer.count * lanes,
            root.values().data + buffer.firstElement * lanes * sizeOf(buffer.type.scalar)};
}

std::size_t hashOf(const ArrayView& view) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(view.data), view.sizeBytes()});
}

} // namespace

CReference::CReference(const Sources& sources, const Plan& plan)
    : m_text(wrapReference(*sources.reference, sources.headers, plan)) {
    try {
        m_library = CCompiler::compileUsersCode(m_text.source, sources.headers);
    } catch (CompileError& error) {
        for (Diagnostic& message : error.messages) {
            for (std::size_t i = 0; i < sources.headers.size(); ++i)
                if (message.file.ends_with(headerFileName(i)))
                    message.file = sources.headers[i].name;
            if (message.file.empty() || message.file.ends_with("/values.c"))
                message = {message.severity, message.code, message.message, "/reference", sources.reference->name, 0, 0,
                           message.detail};
        }
        throw;
    }
}

std::string CReference::key(const Plan& plan, const Schedule& schedule,
                            const std::vector<std::string>& fillKeys) const {
    std::string key = m_library; // named after its source and headers
    for (const ReferenceParameter& parameter : m_text.parameters)
        key += keyOfParameter(parameter, plan, schedule, fillKeys);
    return key;
}

std::vector<HostArray> CReference::copiesFor(const Plan& plan, const std::vector<HostArray>& initial,
                                             bool invertsPoison) const {
    std::vector<HostArray> arrays = initial;
    std::set<std::size_t> copied;
    for (const ReferenceParameter& parameter : m_text.parameters) {
        const std::size_t root = parameter.buffer ? plan.buffers[*parameter.buffer].root : 0;
        const bool needsCopy = parameter.writes || (invertsPoison && !unfilledPartsOf(plan, root).empty());
        if (!parameter.buffer || (!needsCopy && initial[root].values().isPacked()) || !copied.insert(root).second)
            continue;
        const ArrayView from = initial[root].values();
        arrays[root] = HostArray(flatType(from.type), from.type.isRecord ? from.count : from.scalars(),
                                 4 * guardElementsFor(flatType(from.type)));
        fillArray(arrays[root].values(),
                  [&](std::uint64_t first, std::uint64_t count, std::byte* to) { from.gather(first, count, to); });
        fillGuard(arrays[root].guard(), parameter.name);
        if (invertsPoison)
            for (const std::size_t part : unfilledPartsOf(plan, root))
                fillWithInvertedPoison(flatPart(arrays[root], plan.buffers[part]));
    }
    return arrays;
}

std::int64_t CReference::callOn(const Plan& plan, const Schedule& schedule,
                                const std::vector<HostArray>& arrays) const {
    std::vector<const void*> pointers;
    std::vector<std::int64_t> integers;
    std::vector<double> reals;
    std::map<std::size_t, std::string> guards;
    std::map<std::size_t, std::size_t> inputHashes;
    const auto guardOf = [&](std::size_t root) {
        return std::string(reinterpret_cast<char*>(arrays[root].guard().data), arrays[root].guard().sizeBytes());
    };
    for (const ReferenceParameter& parameter : m_text.parameters) {
        const PlannedBuffer* buffer = parameter.buffer ? &plan.buffers[*parameter.buffer] : nullptr;
        const BoundArgument* argument = buffer ? nullptr : valueArgumentNamed(schedule, parameter.name);
        const Number number = buffer ? Number() : numberNamed(plan, parameter.name).value_or(0);
        pointers.push_back(buffer     ? flatPart(arrays[buffer->root], *buffer).data
                           : argument ? argument->value.data()
                                      : nullptr);
        integers.push_back(static_cast<std::int64_t>(number.integer()));
        reals.push_back(number.real());
        if (buffer)
            guards[buffer->root] = guardOf(buffer->root);
        if (buffer && std::ranges::none_of(m_text.parameters, [&](const ReferenceParameter& other) {
                return other.writes && plan.buffers[*other.buffer].root == buffer->root;
            }))
            inputHashes[buffer->root] = hashOf(arrays[buffer->root].values());
    }
    const DivisionTrap trap;
    const std::shared_ptr<void> function = CCompiler::load(m_library, ReferenceText::symbol);
    if (!function)
        refuse(Code::FileError, "/reference",
               "the compiled reference does not load: set XDG_CACHE_HOME to a folder where you may run programs");
    using Function = int (*)(const void**, const std::int64_t*, const double*);
    const auto start = std::chrono::steady_clock::now();
    const int misfit = reinterpret_cast<Function>(function.get())(pointers.data(), integers.data(), reals.data());
    const std::chrono::nanoseconds duration = std::chrono::steady_clock::now() - start;
    if (misfit > 0) {
        const std::string& name = m_text.parameters[static_cast<std::size_t>(misfit - 1)].name;
        refuse("/reference",
               formatted("{} is {}, which the reference's parameter cannot hold: give it a wider or a floating type",
                         name, numberNamed(plan, name)->text()));
    }
    for (const auto& [root, guard] : guards)
        if (guard != guardOf(root))
            refuse("/reference", formatted("the reference wrote past the end of {}, which has {}: check its loops",
                                           plan.buffers[root].name, counted(plan.buffers[root].count, "element")));
    for (const auto& [root, hash] : inputHashes) // they are the very arrays that the kernel is about to get
        if (hash != hashOf(arrays[root].values()))
            refuse("/reference", formatted("the reference changed {}, which it takes as const: work on a copy",
                                           plan.buffers[root].name));
    return duration.count();
}

ReferenceCall CReference::call(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& initial,
                               bool invertsPoison) const {
    const std::vector<HostArray> arrays = copiesFor(plan, initial, invertsPoison);
    ReferenceCall made{.text = m_text, .durationNs = callOn(plan, schedule, arrays)};
    for (const std::size_t index : referenceOutputs(plan, m_text)) {
        const HostArray& root = arrays[plan.buffers[index].root];
        made.results[index] = {flatPart(root, plan.buffers[index]), root};
    }
    return made;
}

} // namespace clwb
