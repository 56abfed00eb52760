#include "core/host/reference.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/host/markers.h"
#include "core/plan/check_plan.h"

#include <chrono>
#include <cmath>
#include <cstring>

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

std::uint64_t bitsAt(const ArrayView& view, std::uint64_t index) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, view.scalarAt(index), sizeOf(view.type.scalar));
    return bits;
}

std::vector<std::size_t> unfilledPartsOf(const Plan& plan, std::size_t root) {
    std::vector<std::size_t> parts = plan.fieldsOf(root);
    if (parts.empty())
        parts.push_back(root);
    std::erase_if(parts, [&](std::size_t part) { return plan.isFilled(part); });
    return parts;
}

bool holdsNan(const ArrayView& view) {
    for (std::uint64_t i = 0; i < view.scalars(); ++i)
        if (std::isnan(view.at(i).real()))
            return true;
    return false;
}

std::size_t hashOf(const ArrayView& view) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(view.data), view.sizeBytes()});
}

/// `other` is from a run that began with the poison's inverse. Each value must be the same in both, or untouched in
/// both.
bool dependsOnPoison(const ArrayView& view, const ArrayView& other) {
    const std::uint64_t poison = poisonBits(view.type.scalar);
    const std::uint64_t inverse = ~poison & (UINT64_MAX >> (64 - 8 * sizeOf(view.type.scalar)));
    for (std::uint64_t i = 0; i < view.scalars(); ++i)
        if (const std::uint64_t first = bitsAt(view, i), second = bitsAt(other, i);
            first != second && (first != poison || second != inverse))
            return true;
    return false;
}

const std::vector<std::byte>* valueOfArgument(const Schedule& schedule, const std::string& name) {
    for (const ScheduledStep& step : schedule.steps)
        for (const BoundArgument& argument : step.arguments)
            if (argument.parameter.name == name && !argument.value.empty())
                return &argument.value;
    return nullptr;
}

} // namespace

Reference::Reference(const Sources& sources, const Plan& plan)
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

std::string Reference::key(const Plan& plan, const Schedule& schedule, const std::vector<std::string>& fillKeys) const {
    std::string key = m_library; // named after its source and headers
    for (const ReferenceParameter& parameter : m_text.parameters) {
        key += '\0';
        if (const PlannedBuffer* buffer = parameter.buffer ? &plan.buffers[*parameter.buffer] : nullptr) {
            key += formatted("{} {} {} {}", *parameter.buffer, buffer->firstElement, buffer->count,
                             fillKeys[buffer->root]);
            for (const std::size_t field : plan.fieldsOf(buffer->root)) // the outputs are found by index
                key += formatted(" {}", field);
            continue;
        }
        key += numberNamed(plan, parameter.name).value_or(0).text();
        if (const std::vector<std::byte>* value = valueOfArgument(schedule, parameter.name))
            key.append(reinterpret_cast<const char*>(value->data()), value->size());
    }
    return key;
}

std::vector<HostArray> Reference::copiesFor(const Plan& plan, const std::vector<HostArray>& initial,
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
        for (const std::size_t part : unfilledPartsOf(plan, root)) {
            const std::size_t size = sizeOf(plan.buffers[part].type.scalar);
            const std::uint64_t inverted = ~poisonBits(plan.buffers[part].type.scalar);
            if (invertsPoison)
                fillArray(flatPart(arrays[root], plan.buffers[part]),
                          [&](std::uint64_t, std::uint64_t count, std::byte* to) {
                              for (std::uint64_t k = 0; k < count; ++k)
                                  std::memcpy(to + k * size, &inverted, size);
                          });
        }
    }
    return arrays;
}

std::int64_t Reference::call(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& arrays) const {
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
        const std::vector<std::byte>* value = buffer ? nullptr : valueOfArgument(schedule, parameter.name);
        const Number number = buffer ? Number() : numberNamed(plan, parameter.name).value_or(0);
        pointers.push_back(buffer ? flatPart(arrays[buffer->root], *buffer).data : value ? value->data() : nullptr);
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

Reference::Outputs Reference::run(const Plan& plan, const Schedule& schedule,
                                  const std::vector<HostArray>& initial) const {
    const std::vector<HostArray> arrays = copiesFor(plan, initial, false);
    Outputs outputs{.durationNs = call(plan, schedule, arrays)};
    std::vector<HostArray> again; // the poison is told from a result by running on its inverse too
    bool getsPoison = false, getsIntegerPoison = false;
    for (const ReferenceParameter& parameter : m_text.parameters) {
        for (const std::size_t part : parameter.buffer ? unfilledPartsOf(plan, plan.buffers[*parameter.buffer].root)
                                                       : std::vector<std::size_t>()) {
            getsPoison = true;
            getsIntegerPoison = getsIntegerPoison || !isFloating(plan.buffers[part].type.scalar);
        }
    }
    for (const ReferenceParameter& parameter : m_text.parameters) {
        if (!parameter.writes)
            continue;
        const std::size_t root = plan.buffers[*parameter.buffer].root;
        const std::vector<std::size_t> fields = plan.fieldsOf(root);
        for (const std::size_t index : fields.empty() ? std::vector{*parameter.buffer} : fields) {
            const PlannedBuffer& buffer = plan.buffers[index];
            const ArrayView view = flatPart(arrays[root], buffer), before = partOf(initial[root].values(), buffer);
            Output& output = outputs.buffers[index];
            output.values = [view, keep = arrays[root]](std::uint64_t first, std::uint64_t count, std::byte* to) {
                view.gather(first, count, to);
            };
            for (std::uint64_t i = 0; i < view.scalars() && !outputs.changedAnything; ++i)
                outputs.changedAnything =
                    std::memcmp(view.scalarAt(i), before.scalarAt(i), sizeOf(view.type.scalar)) != 0;
            if (!plan.isFilled(index))
                output.leftAlone = [](std::uint64_t) { return true; };
            // A float that is computed from a float's poison is NaN. Anything else may be anything.
            if (!getsPoison || (!getsIntegerPoison && isFloating(view.type.scalar) && !holdsNan(view)))
                continue;
            if (again.empty())
                call(plan, schedule, again = copiesFor(plan, initial, true));
            const ArrayView other = flatPart(again[root], buffer);
            output.dependsOnPoison = dependsOnPoison(view, other);
            if (output.leftAlone)
                output.leftAlone = [view, other, keep = again[root]](std::uint64_t i) {
                    return bitsAt(view, i) != bitsAt(other, i);
                };
        }
    }
    return outputs;
}

} // namespace clwb
