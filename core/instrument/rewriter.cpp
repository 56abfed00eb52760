#include "core/instrument/rewriter.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/instrument/device_layout.h"
#include "core/instrument/function_rewriter.h"
#include "core/instrument/function_scope.h"
#include "core/instrument/recording_layout.h"

#include <algorithm>
#include <bit>

namespace clwb {
namespace instrumenting {

extern const std::string_view runtimeSource, sanitizerSource, recorderSource; ///< the .cl files of this folder

namespace {

constexpr const char* hiddenKernelParameters =
    "__global const ulong *restrict clwb_setup, volatile __global uint *clwb_tallies, __global ulong *clwb_findings, "
    "__global uint4 *clwb_trace";

/// A function's declaration, up to the parenthesis that closes its parameters.
struct Signature {
    std::size_t open = 0;
    std::size_t close = 0;

    Signature(const std::string& text, const SyntaxNode& function)
        : open(text.find('(', function.nameAt)), close(open) {
        for (int depth = 1; depth > 0 && ++close < text.size();)
            depth += int{text[close] == '('} - int{text[close] == ')'};
    }
};

/// The text before a function's name, less the words that its checked copy must not have.
std::string returnTypeIn(std::string_view text) {
    const std::vector<std::string> dropped = splitWords("static extern inline __inline __inline__ kernel __kernel");
    std::string kept;
    while (!text.empty()) {
        std::size_t length = std::max<std::size_t>(
            1, static_cast<std::size_t>(std::ranges::find_if_not(text, isIdentifierCharacter) - text.begin()));
        const bool isAttribute = text.starts_with("__attribute");
        for (int depth = 0; isAttribute && length < text.size() && (depth > 0 || text[length - 1] != ')'); ++length)
            depth += int{text[length] == '('} - int{text[length] == ')'};
        if (!isAttribute && std::ranges::count(dropped, text.substr(0, length)) == 0)
            kept += text.substr(0, length);
        text.remove_prefix(length);
    }
    return kept;
}

/// Puts the program together again. Each function that the kernel reaches gets a checked copy beside its declaration,
/// and every other function loses its body, so that the driver has less to compile.
class KernelRewriter {
public:
    KernelRewriter(const PreprocessedProgram& program, const SyntaxNode& tree, const std::string& kernel,
                   Purpose purpose)
        : m_tree(tree), m_program(program, tree, kernel), m_barriers(m_program), m_additions(m_program, purpose) {}

    InstrumentedKernel result() {
        // The kernel comes last, since its start depends on what all the checks need.
        for (const SyntaxNode* function : m_program.functions())
            m_bodies[function] = function == &m_program.kernel() ? kernelBody() : helperBody(*function);
        for (const SyntaxNode* choice : m_barriers.unchecked())
            m_additions.addUnchecked(*choice, "whether all items of a group go the same way here, past a barrier");
        if (m_additions.hasMarks && m_additions.unseenPrivateWrite)
            m_additions.addUnchecked(*m_additions.unseenPrivateWrite,
                                     "whether private arrays and structs are set before they are read, since this "
                                     "pointer may write any of them");
        InstrumentedKernel& kernel = m_additions.kernel;
        kernel.scratchBytes =
            std::max<std::uint64_t>(sizeof(device_layout::Event), m_additions.scratchBytes(AddressSpace::Global));
        kernel.usesGroups = std::ranges::any_of(m_program.functions(),
                                                [this](const SyntaxNode* function) { return usesGroups(*function); });
        kernel.source = runtime() + program();
        return std::move(kernel);
    }

private:
    bool usesGroups(const SyntaxNode& function) const {
        return anyNode(function, [this](const SyntaxNode& node) {
            const std::string called = m_program.builtInOf(node);
            return called.find("local") != std::string::npos || called.find("group") != std::string::npos ||
                   called == "barrier" || m_program.types.of(node).space == AddressSpace::Local;
        });
    }

    std::string helperBody(const SyntaxNode& function) {
        std::vector<std::string> bounds;
        while (bounds.size() < parametersOf(function).size())
            bounds.push_back(formatted("*clwb_given{}", bounds.size()));
        return checkedBody(m_program, m_barriers, m_additions, function, bounds);
    }

    std::string kernelBody() {
        std::vector<std::string> bounds;
        std::string objects;
        for (const SyntaxNode* parameter : parametersOf(m_program.kernel())) {
            const std::size_t position = bounds.size();
            if (!m_program.types.of(*parameter).isPointer()) {
                const bool isRecordedImage = m_additions.records() && m_program.types.of(*parameter).isImage();
                bounds.push_back(formatted("clwb_argument(clwb_setup, {}, 0, {}, 0)", position,
                                           isRecordedImage ? m_additions.objectOf(*parameter, position) : 0));
                continue;
            }
            const std::size_t object = m_additions.objectOf(*parameter, position);
            bounds.push_back(formatted("clwb_argument(clwb_setup, {}, (ulong)(size_t){}, {}, {})", position,
                                       parameter->name, object,
                                       static_cast<int>(m_program.types.targetOf(*parameter).space)));
            objects += formatted("clwb_objects[{}] = {}; ", object, bounds.back());
        }
        std::string body = checkedBody(m_program, m_barriers, m_additions, m_program.kernel(), bounds);
        std::string start = " clwb_Item clwb_item; CLWB_ITEM = &clwb_item; ";
        if (m_additions.records())
            start +=
                "struct clwb_Recorder clwb_recorder; clwb->recorder = &clwb_recorder; const uint clwb_context = 0; ";
        for (const AddressSpace space : {AddressSpace::Local, AddressSpace::Private})
            if (const std::uint64_t bytes = m_additions.scratchBytes(space); bytes > 0)
                start += formatted("{0} uchar clwb_{1}_scratch[{2}] __attribute__((aligned({3}))){4}; clwb->{1}Scratch "
                                   "= clwb_{1}_scratch; ",
                                   qualifierOf(space), nameOf(space), bytes,
                                   std::min<std::uint64_t>(128, std::bit_ceil(bytes)),
                                   space == AddressSpace::Private ? " = {0}" : "");
        if (m_additions.findsObjects)
            start += "clwb_Bounds clwb_objects[CLWB_OBJECTS] = {{0}}; clwb->objects = clwb_objects; " + objects;
        start += "if (!clwb_start(clwb, clwb_setup, clwb_findings, clwb_trace)) return; ";
        if (m_additions.hasVotes)
            start += "__local uint clwb_votes[4]; clwb->votes = clwb_votes; clwb_votes[0] = clwb_votes[1] = 0; "
                     "barrier(CLK_LOCAL_MEM_FENCE); ";
        return body.replace(body.find(kernelStartMarker), kernelStartMarker.size(), start);
    }

    std::string runtime() const {
        std::string text = formatted(
            "#define CLWB_PARAMETERS {}\n#define CLWB_OBJECTS {}\n#define CLWB_MARKS {:d}\n#define CLWB_GENERIC "
            "{:d}\n#define CLWB_LOG_CAPACITY {}\n#define CLWB_CONSTANT_SCRATCH {}\n#define CLWB_RECORDS {:d}\n#define "
            "CLWB_MOST_VALUE_BYTES {}\n{}\n{}\n",
            parametersOf(m_program.kernel()).size(), m_additions.findsObjects ? m_additions.kernel.objects.size() : 0,
            m_additions.hasMarks && !m_additions.unseenPrivateWrite, m_additions.hasGenericPointers,
            device_layout::logCapacity, std::max<std::uint64_t>(1, m_additions.scratchBytes(AddressSpace::Constant)),
            m_additions.records(), recording_layout::mostValueBytes, runtimeSource,
            m_additions.records() ? recorderSource : sanitizerSource);
        for (const std::string& instantiation : m_additions.instantiations) {
            for (const auto& [type, extension] : {std::pair("(double", "cl_khr_fp64"), {"(half", "cl_khr_fp16"}})
                if (instantiation.find(type) != std::string::npos)
                    text += formatted("#pragma OPENCL EXTENSION {} : enable\n", extension);
            text += instantiation + "\n";
        }
        return text;
    }

    /// A declaration's parameters in their parentheses, with hidden ones after them.
    std::string parametersWith(const SyntaxNode& declaration, const std::string& hidden) const {
        const Signature signature(m_program.text(), declaration);
        return parametersOf(declaration).empty()
                   ? "(" + hidden + ")"
                   : m_program.text().substr(signature.open, signature.close - signature.open) + ", " + hidden + ")";
    }

    std::string linkageOf(const SyntaxNode& definition) const {
        if (m_barriers.hasBarrier(definition)) // PoCL cannot keep a barrier in a function of its own
            return "CLWB_INLINE";
        // The compiler may move the address of a kernel's local variable into a static function, and PoCL then crashes.
        const auto mayBeLocal = [this](const SyntaxNode* parameter) {
            if (!m_program.types.of(*parameter).isPointer())
                return false;
            const AddressSpace space = m_program.types.targetOf(*parameter).space;
            return space == AddressSpace::Local || space == AddressSpace::Generic;
        };
        return std::ranges::any_of(parametersOf(definition), mayBeLocal) ? "" : "CLWB_STATIC";
    }

    std::string checkedSignature(const SyntaxNode& declaration, const SyntaxNode& definition) const {
        std::string hidden;
        const std::vector<const SyntaxNode*> parameters = parametersOf(definition);
        for (std::size_t i = 0; i < parameters.size(); ++i)
            if (hasBounds(m_program.types, *parameters[i]))
                hidden += formatted("CLWB_BOUNDS clwb_given{}, ", i);
        hidden += returnsPointer(m_program, definition) ? "CLWB_BOUNDS clwb_result, CLWB_ITEM" : "CLWB_ITEM";
        if (m_additions.records())
            hidden += ", uint clwb_context";
        const std::string_view beforeName =
            std::string_view(m_program.text()).substr(declaration.begin, declaration.nameAt - declaration.begin);
        return formatted("{} {} {}{}", linkageOf(definition), returnTypeIn(beforeName), checkedNameOf(definition),
                         parametersWith(declaration, hidden));
    }

    std::string program() const {
        const std::string& text = m_program.text();
        std::string result;
        std::size_t at = 0;
        const auto replace = [&](std::size_t begin, std::size_t end, const std::string& with) {
            result.append(text, at, begin - at).append(with);
            at = end;
        };
        for (const SyntaxNode& declaration : m_tree.children) {
            const SyntaxNode* definition =
                declaration.kind == "FunctionDecl" ? m_program.definitionOf(declaration.id) : nullptr;
            if (!definition || !declaration.hasText() || declaration.nameAt < at)
                continue;
            const SyntaxNode* body = bodyOf(declaration);
            if (definition == &m_program.kernel()) {
                const Signature signature(text, declaration);
                replace(signature.open, signature.close + 1, parametersWith(declaration, hiddenKernelParameters));
                if (body)
                    replace(body->begin, body->end, m_bodies.at(definition));
            } else if (body) {
                replace(body->begin, body->end,
                        m_bodies.contains(definition)
                            ? "; " + checkedSignature(declaration, *definition) + m_bodies.at(definition)
                            : ";");
            } else if (m_bodies.contains(definition)) {
                const std::size_t semicolon = text.find(';', declaration.end);
                replace(semicolon, semicolon, "; " + checkedSignature(declaration, *definition));
            }
        }
        return result.append(text, at);
    }

    const SyntaxNode& m_tree;
    const ProgramIndex m_program;
    const BarrierPlan m_barriers;
    Additions m_additions;
    std::map<const SyntaxNode*, std::string> m_bodies;
};

} // namespace
} // namespace instrumenting

InstrumentedKernel instrumentKernel(const PreprocessedProgram& program, const SyntaxNode& tree,
                                    const std::string& kernel, Purpose purpose) {
    return instrumenting::KernelRewriter(program, tree, kernel, purpose).result();
}

} // namespace clwb
