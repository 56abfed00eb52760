#include "core/engine/type_probe.h"

#include "core/base/format.h"
#include "core/opencl/queue.h"

#include <map>

namespace clwb {
namespace {

struct Traits {
    cl_uint sizeBytes;
    cl_uint lanes;
    cl_uint isFloating;
    cl_uint isUnsigned;
};

// Only floats keep a half, and only unsigned integers make anything of -1 / 2. The first byte would not do for floats.
constexpr const char* probeSource = R"(
kernel void clwb_probe(global uint *clwb_out)
{{
    union {{ {0} value; uchar bytes[sizeof({0})]; }} clwb_half, clwb_quotient;
    clwb_half.value = ({0})(0.5f);
    clwb_quotient.value = ({0})(-1) / ({0})(2);
    clwb_out[0] = sizeof({0});
    clwb_out[1] = vec_step({0});
    clwb_out[2] = 0;
    for (uint clwb_i = 0; clwb_i < sizeof({0}) / vec_step({0}); ++clwb_i)
        clwb_out[2] |= clwb_half.bytes[clwb_i];
    clwb_out[3] = clwb_quotient.bytes[0];
}}
)";

std::optional<ElementType> probe(const std::string& name, const Context& context, const Device& device,
                                 const std::string& source, const std::string& options) {
    const Program program(context, {device}, source + formatted(probeSource, name), options);
    if (!program.isBuilt())
        return std::nullopt;
    cl::Kernel kernel = program.kernel("clwb_probe");
    const Memory out = Memory::buffer(context, "the type probe", {}, sizeof(Traits), nullptr);
    check(kernel.setArg(0, out.handle), "clSetKernelArg", out.name);
    const Queue queue(context, device, false, false);
    Traits traits{};
    queue.launch(kernel, out.name, {{1}});
    queue.read(Region::all(out), &traits).wait(out.name);

    for (const std::string& candidate : ElementType::allNames()) {
        const ElementType type = *ElementType::parse(candidate);
        if (type.lanes == traits.lanes && type.sizeBytes() == traits.sizeBytes &&
            isFloating(type.scalar) == (traits.isFloating != 0) &&
            (isFloating(type.scalar) || (lowestOf(type.scalar) == 0) == (traits.isUnsigned != 0)))
            return type;
    }
    return std::nullopt;
}

} // namespace

void resolveTypedefs(std::vector<KernelSignature>& kernels, const Context& context, const Device& device,
                     const std::string& source, const std::string& options) {
    std::map<std::string, std::optional<ElementType>> known{{"void", std::nullopt}};
    for (KernelSignature& kernel : kernels) {
        for (KernelParameter& parameter : kernel.parameters) {
            if (parameter.type || parameter.kind == ParameterKind::Image || parameter.kind == ParameterKind::Sampler ||
                parameter.typeName.starts_with("struct ") || parameter.typeName.starts_with("union "))
                continue;
            if (!known.contains(parameter.typeName))
                known[parameter.typeName] = probe(parameter.typeName, context, device, source, options);
            parameter.type = known[parameter.typeName];
        }
    }
}

} // namespace clwb
