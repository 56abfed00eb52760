#include "core/engine/opaque_typedefs.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/opencl/queue.h"

#include <set>

namespace clwb {
namespace {

/// A type that a typedef may stand for. An image's access qualifier is part of its type.
struct OpaqueType {
    std::string access;
    std::string name;
    std::string condition = "1"; ///< for #if: whether the compiler has the type
};

std::vector<OpaqueType> opaqueTypes() {
    std::vector<OpaqueType> types{{"", "sampler_t"}};
    for (const std::string& image : allNames<ImageKind>()) {
        types.push_back({"read_only", image});
        types.push_back({"write_only", image});
        types.push_back(
            {"read_write", image, "(__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images))"});
        if (image == nameOf(ImageKind::ThreeD))
            for (OpaqueType& writable : std::span(types).last(2))
                writable.condition += " && (defined(cl_khr_3d_image_writes) || defined(__opencl_c_3d_image_writes))";
    }
    return types;
}

/// A kernel that gives, for each parameter, 1 + the index of its type, or 0.
std::string opaqueProbe(const std::vector<KernelParameter*>& parameters, const std::vector<OpaqueType>& types) {
    std::string declarations =
        "\n#ifdef cl_khr_3d_image_writes\n#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n#endif\n";
    std::string choice = "0", body;
    for (std::size_t i = 0; i < types.size(); ++i) {
        declarations += formatted(
            "#if {0}\ntypedef {1} {2} clwb_type{3};\n#else\ntypedef struct clwb_absent clwb_type{3};\n#endif\n",
            types[i].condition, types[i].access, types[i].name, i);
        choice = formatted("__builtin_types_compatible_p(type, clwb_type{}) ? {} : {}", i, i + 1, choice);
    }
    for (std::size_t i = 0; i < parameters.size(); ++i)
        body += formatted("clwb_out[{}] = CLWB_WHICH({});\n", i, parameters[i]->typeName);
    return formatted("{}#define CLWB_WHICH(type) {}\nkernel void clwb_probe(global uint *clwb_out) {{\n{}}}\n",
                     declarations, choice, body);
}

bool mayHideOpaqueType(const KernelParameter& parameter, bool mentionsSamplers) {
    if (parameter.kind == ParameterKind::Image)
        return std::ranges::count(allNames<ImageKind>(), parameter.typeName) == 0;
    return mentionsSamplers && parameter.kind == ParameterKind::Value && !parameter.type &&
           parameter.typeName.find(' ') == std::string::npos;
}

} // namespace

std::string resolveOpaqueTypedefs(std::vector<KernelSignature>& kernels, const Context& context, const Device& device,
                                  const std::string& source, const std::string& options, bool mentionsSamplers) {
    std::vector<KernelParameter*> parameters;
    for (KernelSignature& kernel : kernels)
        for (KernelParameter& parameter : kernel.parameters)
            if (mayHideOpaqueType(parameter, mentionsSamplers))
                parameters.push_back(&parameter);
    if (parameters.empty())
        return {};
    const std::vector<OpaqueType> types = opaqueTypes();
    const Program program(context, {device}, source + opaqueProbe(parameters, types), options + " -w");
    if (!program.isBuilt())
        return {}; // binding then refuses the parameter by its typedef's name
    std::vector<cl_uint> answers(parameters.size());
    cl::Kernel kernel = program.kernel("clwb_probe");
    const Memory out = Memory::buffer(context, "the type probe", {}, answers.size() * sizeof(cl_uint), nullptr);
    out.setAsArgument(kernel, 0, out.name);
    const Queue queue(context, device, false, false);
    queue.launch(kernel, out.name, {{1}});
    queue.read(Region::all(out), answers.data()).wait(out.name);
    std::set<std::string> renamings;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (answers[i] == 0)
            continue;
        const OpaqueType& type = types.at(answers[i] - 1);
        // An image type is a keyword, so its typedef only starts like it. sampler_t is itself a typedef.
        const std::string& own = parameters[i]->typeName;
        if (isIdentifier(own))
            renamings.insert(formatted(" -D{}={}", own, type.access.empty() ? type.name : type.name + "_" + own));
        parameters[i]->typeName = type.name;
        parameters[i]->kind = type.access.empty() ? ParameterKind::Sampler : ParameterKind::Image;
    }
    return joined({renamings.begin(), renamings.end()}, "");
}

} // namespace clwb
