#include "core/instrument/built_in_checks.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb::instrumenting {
namespace {

/// How the integer coordinates and the sizes of one kind of image become the int4 that runtime.cl takes.
struct ImageLayout {
    std::string_view type;
    unsigned coordinates;
    unsigned lanes;                    ///< of the built-in's argument
    std::string_view sizeOfY, sizeOfZ; ///< the built-ins that give them, if the image has such a side
    std::string_view layerMask;        ///< of an array

    std::string widened(const std::string& at) const {
        return lanes == 4   ? formatted("(int4)({})", at)
               : lanes == 2 ? formatted("(int4)((int2)({}), 0, 0)", at)
                            : formatted("(int4)((int)({}), 0, 0, 0)", at);
    }
    std::string narrowed(const std::string& at) const { return at + (lanes == 4 ? "" : lanes == 2 ? ".xy" : ".x"); }
    std::string sizeOf(const std::string& image) const {
        const auto side = [&](std::string_view builtIn) {
            return builtIn.empty() ? "1" : formatted("(int){}({})", builtIn, image);
        };
        return formatted("(int4)(get_image_width({}), {}, {}, 1)", image, side(sizeOfY), side(sizeOfZ));
    }
};

constexpr std::array imageLayouts{
    ImageLayout{"image1d_t", 1, 1},
    ImageLayout{"image1d_array_t", 2, 2, "get_image_array_size", "", "(int4)(0, -1, 0, 0)"},
    ImageLayout{"image2d_t", 2, 2, "get_image_height"},
    ImageLayout{"image2d_array_t", 3, 4, "get_image_height", "get_image_array_size", "(int4)(0, 0, -1, 0)"},
    ImageLayout{"image3d_t", 3, 4, "get_image_height", "get_image_depth"}};

class BuiltInCall {
public:
    BuiltInCall(FunctionScope& scope, MemoryChecks& memory, const SyntaxNode& call)
        : m_scope(scope), m_memory(memory), m_call(call), m_name(scope.program.builtInOf(call)) {}

    std::string rewritten() {
        if (m_name == "printf")
            return printing();
        if (m_name == "barrier" || m_name == "work_group_barrier")
            return withEvent(SiteKind::Barrier, "0",
                             formatted("CLWB_ORDERED_SPACES(({}))", m_scope.program.textOf(argument(0))));
        if (m_name == "sub_group_barrier")
            return withEvent(SiteKind::SubGroupBarrier, "get_sub_group_id()", "0");
        if (m_name.ends_with("mem_fence") || m_name == "atomic_work_item_fence")
            return withEvent(SiteKind::Fence, "0", "0");
        if (m_name.starts_with("read_image") || m_name.starts_with("write_image"))
            return imageAccess();
        const auto isPointer = [this](const SyntaxNode& node) { return m_scope.types.of(node).isPointer(); };
        if (std::none_of(m_call.children.begin() + 1, m_call.children.end(), isPointer) ||
            isAnyOf({"prefetch", "wait_group_events", "get_fence", "to_global", "to_local", "to_private", "__to_global",
                     "__to_local", "__to_private"}))
            return m_scope.spliced(m_call);
        if (m_name.starts_with("vload") || m_name.starts_with("vstore"))
            return vectorAccess();
        if (m_name.starts_with("atom"))
            return atomicAccess();
        if (m_name.starts_with("async_work_group_") && m_name.ends_with("_copy"))
            return asyncCopy();
        if (isAnyOf({"sincos", "frexp", "modf", "fract", "lgamma_r", "remquo"}))
            return m_scope.spliced(m_call,
                                   {{&m_call.children.back(), wholeValue(m_call.children.back(), {.writes = true})}});
        m_scope.additions.addUncheckedAccess(m_call, formatted("the memory that {} uses", m_name));
        for (const SyntaxNode& node : m_call.children)
            if (&node != &m_call.children.front() && isPointer(node) &&
                m_scope.types.targetOf(writtenPointer(node)).space == AddressSpace::Private)
                m_scope.additions.unseenPrivateWrite = &m_call;
        return m_scope.spliced(m_call);
    }

private:
    const SyntaxNode& argument(std::size_t position) const { return m_call.children.at(position + 1); }
    bool isAnyOf(std::initializer_list<std::string_view> names) const { return std::ranges::count(names, m_name) > 0; }

    /// The launch that records the trace is a repetition, so it evaluates the arguments and prints nothing.
    std::string printing() {
        Replacements arguments;
        std::string evaluated;
        for (std::size_t i = 1; i + 1 < m_call.children.size(); ++i) {
            arguments[&argument(i)] = m_scope.rewrite(argument(i));
            evaluated += formatted("(void)({}), ", arguments[&argument(i)]);
        }
        return formatted("(CLWB_TRACING ? ({}0) : {})", evaluated, m_scope.spliced(m_call, arguments));
    }

    std::string withEvent(SiteKind kind, const std::string& offset, const std::string& bytes) {
        if (m_memory.probes())
            return kind == SiteKind::Barrier ? formatted("(++clwb->barriers, {})", m_scope.spliced(m_call))
                                             : m_scope.spliced(m_call);
        return formatted("(clwb_event(clwb, 1, {}, 0, {}, {}), {})", m_scope.additions.addSite(m_call, {.kind = kind}),
                         offset, bytes, m_scope.spliced(m_call));
    }

    /// A pointer whose one target the function reads or writes.
    std::string wholeValue(const SyntaxNode& pointer, Site site) {
        if (const auto type = m_scope.types.targetOf(writtenPointer(pointer)).value()) {
            site.bytes = type->sizeBytes();
            site.lanes = type->storedLanes();
            site.laneMask = (1U << type->lanes) - 1;
        }
        const std::string bytes = formatted("sizeof(*({}))", m_scope.program.textOf(pointer));
        return m_memory.checkedArgument(m_call, pointer, site, bytes, bytes);
    }

    std::string atomicAccess() {
        const bool onlyWrites =
            m_name == "atomic_init" || m_name.starts_with("atomic_store") || m_name.starts_with("atomic_flag_clear");
        const bool isExchange = m_name.starts_with("atomic_compare_exchange");
        Replacements parts{
            {&argument(0), wholeValue(argument(0), {.reads = !onlyWrites,
                                                    .writes = !m_name.starts_with("atomic_load"),
                                                    .isAtomic = m_name != "atomic_init",
                                                    .isCompareAndSwap = isExchange || m_name.ends_with("cmpxchg")})}};
        if (isExchange)
            parts[&argument(1)] = wholeValue(argument(1), {.reads = true, .writes = true});
        return m_scope.spliced(m_call, parts);
    }

    /// vloadN(offset, p) becomes vloadN(0, checked(p + offset * N)), and so do its kin.
    std::string vectorAccess() {
        const bool writes = m_name.starts_with("vstore"), isAligned = m_name.find("a_half") != m_name.npos;
        const SyntaxNode &offset = argument(writes ? 1 : 0), &pointer = m_call.children.back();
        const std::size_t digits = m_name.find_first_of("0123456789");
        const auto lanes = digits == m_name.npos ? 1U : static_cast<unsigned>(std::stoi(m_name.substr(digits)));
        const unsigned stride = isAligned && lanes == 3 ? 4 : lanes;
        const std::uint64_t scalarBytes =
            sizeOf(m_scope.types.targetOf(pointer).value().value_or(ElementType{}).scalar);
        const Site site{.reads = !writes,
                        .writes = writes,
                        .bytes = lanes * scalarBytes,
                        .lanes = lanes,
                        .laneMask = (1U << lanes) - 1};
        const std::string checked =
            m_memory.checkedArgument(m_call, pointer, site, std::to_string(site.bytes),
                                     std::to_string(isAligned ? stride * scalarBytes : scalarBytes),
                                     formatted("(size_t)({}) * {}", m_scope.rewrite(offset), stride));
        return m_scope.spliced(m_call, {{&offset, "0"}, {&pointer, checked}});
    }

    /// The arguments are evaluated into hidden variables first, since the count depends on the checks of both ranges.
    std::string asyncCopy() {
        const bool isStrided = m_name == "async_work_group_strided_copy";
        const std::string count = m_scope.declare("size_t", "count"), stride = m_scope.declare("size_t", "stride", "1");
        std::string before = formatted("{} = ({}), ", count, m_scope.rewrite(argument(2)));
        Replacements parts{{&argument(2), count}};
        if (isStrided) {
            before += formatted("{} = ({}), ", stride, m_scope.rewrite(argument(3)));
            parts[&argument(3)] = stride;
        }
        for (const bool writes : {true, false}) {
            const SyntaxNode &given = argument(writes ? 0 : 1), &written = writtenPointer(given);
            const Type& target = m_scope.types.targetOf(written);
            const bool isLocal = target.space == AddressSpace::Local;
            const std::uint64_t bytes = m_scope.types.targetOf(given).value().value_or(ElementType{}).sizeBytes();
            const std::string held = m_scope.declare(qualifierOf(target.space) + " void *", "held");
            const Pointer pointer = m_memory.pointer(written);
            const std::size_t site = m_scope.additions.addSite(m_call, {.reads = !writes,
                                                                        .writes = writes,
                                                                        .bytes = bytes,
                                                                        .isCollective = true,
                                                                        .space = target.space,
                                                                        .hasRoughExtent = isStrided && !isLocal});
            before +=
                formatted("{0} = ({1} void *)({2}), {3} *= clwb_range(clwb, {4}, (ulong)(size_t){0}, {3}, {5}, {6}, "
                          "{7}{8}, {9}), ",
                          held, qualifierOf(target.space), pointer.text, count, site, isLocal ? "1" : stride, bytes,
                          writes ? "clwb_writes" : "clwb_reads", isLocal ? "" : " | clwb_untraced", pointer.bounds);
            parts[&given] = formatted("({}){}", m_scope.typeOfValue(written), held);
        }
        m_scope.additions.addUnchecked(m_call, "races with an async copy");
        return "(" + before + m_scope.spliced(m_call, parts) + ")";
    }

    std::string imageAccess() {
        const bool hasSampler = m_scope.types.of(argument(1)).opaque == "sampler_t",
                   writes = m_name.starts_with("write");
        const SyntaxNode &image = argument(0), &at = argument(hasSampler ? 2 : 1);
        const std::string sampler = hasSampler ? m_memory.samplerBounds(argument(1)) : "&clwb_none";
        const std::string name = m_scope.program.textOf(image);
        const auto layout = std::ranges::find(imageLayouts, m_scope.types.of(image).opaque, &ImageLayout::type);
        const bool isPixelKnown =
            layout != imageLayouts.end() && m_scope.types.of(at).value() == ElementType{ScalarKind::Int, layout->lanes};
        const bool needsCheck = sampler != "&clwb_any";
        Probes* probes = m_memory.probes();
        if (needsCheck && !isPixelKnown)
            m_scope.additions.addUnchecked(m_call,
                                           "image coordinates that are floats, where the sampler may not define them");
        if (!probes && !(needsCheck && isPixelKnown))
            return m_scope.spliced(m_call);

        Site site{.kind = SiteKind::Pixel, .name = name, .reads = !writes, .writes = writes};
        site.length = isPixelKnown ? layout->coordinates : 0;
        if (probes) {
            site.space = AddressSpace::Global;
            site.type =
                m_scope.additions.valueTypes.indexOf(m_scope.types.of(writes ? m_call.children.back() : m_call));
        }
        const std::size_t number = m_scope.additions.addSite(m_call, site);
        std::string coordinates = m_scope.rewrite(at);
        const auto recorded = [&](const std::string& pixel, const std::string& size) {
            return formatted("clwb_on_pixel(clwb, {}, {}, {}, {}, {:d})", number, m_memory.samplerBounds(image), pixel,
                             size, writes);
        };
        if (isPixelKnown) {
            const std::string size = layout->sizeOf(name);
            coordinates = layout->widened(coordinates);
            if (hasSampler && !layout->layerMask.empty())
                coordinates = formatted("clwb_nearest_layer({}, {}, {})", coordinates, size, layout->layerMask);
            if (probes)
                coordinates = recorded(coordinates, size);
            if (needsCheck)
                coordinates = formatted("clwb_pixel(clwb, {}, {}, {}, {}, {})", number, coordinates, size,
                                        layout->coordinates, sampler);
            coordinates = layout->narrowed(coordinates);
        } else {
            coordinates = formatted("({}, {})", recorded("(int4)(0)", "(int4)(0)"), coordinates);
        }
        return probes ? probes->pixel(m_call, number, at, coordinates) : m_scope.spliced(m_call, {{&at, coordinates}});
    }

    FunctionScope& m_scope;
    MemoryChecks& m_memory;
    const SyntaxNode& m_call;
    std::string m_name;
};

} // namespace

std::string checkedBuiltIn(FunctionScope& scope, MemoryChecks& memory, const SyntaxNode& call) {
    Probes* probes = memory.probes();
    const std::size_t earlierWrites = probes ? probes->pendingWrites() : 0;
    const std::string text = BuiltInCall(scope, memory, call).rewritten();
    return probes ? probes->afterWrites(call, text, earlierWrites) : text;
}

} // namespace clwb::instrumenting
