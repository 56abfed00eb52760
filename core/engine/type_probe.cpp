#include "core/engine/type_probe.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/engine/opaque_typedefs.h"
#include "core/opencl/queue.h"
#include "core/source/c_text.h"

#include <set>

namespace clwb {
namespace {

/// What the probe finds out about one scalar, vector, or array of them.
struct Answer {
    cl_uint offsetBytes, totalBytes, elementBytes, lanes, hasThreeLanes, isFloating, isUnsigned, unused;
};

// Only floats keep a half, and only unsigned integers make anything of -1 / 2. vec_step counts a 3-vector as 4.
// The comma drops the address space from the type. A device may lack double, and in the embedded profile long.
constexpr const char* probeMacros = R"(
#define CLWB_SIZE(n, whole, part) clwb_out[8 * n] = (uint)((char *)&(part) - (char *)&(whole)); \
    clwb_out[8 * n + 1] = sizeof(part); clwb_out[8 * n + 2] = 0;
#define CLWB_IS(type) __builtin_types_compatible_p(clwb_type, type)
#ifdef cl_khr_fp64
#define CLWB_IS_DOUBLE3 CLWB_IS(double3)
#else
#define CLWB_IS_DOUBLE3 0
#endif
#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64) || defined(__opencl_c_int64)
#define CLWB_IS_LONG3 (CLWB_IS(long3) || CLWB_IS(ulong3))
#else
#define CLWB_IS_LONG3 0
#endif
#define CLWB_TYPE(n, element) { typedef __typeof__(((void)0, CLWB_PLAIN(element))) clwb_type; \
    union { clwb_type value; uchar bytes[sizeof(clwb_type)]; } clwb_half, clwb_quotient; \
    clwb_half.value = (clwb_type)(0.5f); clwb_quotient.value = (clwb_type)(-1) / (clwb_type)(2); \
    clwb_out[8 * n + 2] = sizeof(clwb_type); clwb_out[8 * n + 3] = vec_step(clwb_type); \
    clwb_out[8 * n + 4] = CLWB_IS(float3) || CLWB_IS(int3) || CLWB_IS(uint3) || CLWB_IS(char3) || CLWB_IS(uchar3) || \
        CLWB_IS(short3) || CLWB_IS(ushort3) || CLWB_IS_LONG3 || CLWB_IS_DOUBLE3; \
    clwb_out[8 * n + 5] = 0; clwb_out[8 * n + 6] = clwb_quotient.bytes[0]; \
    for (uint clwb_i = 0; clwb_i < sizeof(clwb_type) / vec_step(clwb_type); ++clwb_i) \
        clwb_out[8 * n + 5] |= clwb_half.bytes[clwb_i]; }
)";

// CLWB_PLAIN gives a value of the scalar type in place of an atomic, which no operator takes. atomic_flag,
// atomic_size_t and the like are other names for these types.
constexpr const char* noAtomicMacros = "\n#define CLWB_PLAIN(element) element\n";
constexpr const char* atomicMacros = R"(
#define CLWB_UNLESS(type, element, otherwise) \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(element), atomic_##type), (type)0, otherwise)
#if __OPENCL_C_VERSION__ >= 200 && defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLWB_PLAIN64(e) CLWB_UNLESS(long, e, CLWB_UNLESS(ulong, e, CLWB_UNLESS(double, e, e)))
#else
#define CLWB_PLAIN64(e) CLWB_UNLESS(long, e, CLWB_UNLESS(ulong, e, e))
#endif
#else
#define CLWB_PLAIN64(e) e
#endif
#if __OPENCL_C_VERSION__ >= 200
#define CLWB_PLAIN(e) CLWB_UNLESS(int, e, CLWB_UNLESS(uint, e, CLWB_UNLESS(float, e, CLWB_PLAIN64(e))))
#else
#define CLWB_PLAIN(e) e
#endif
)";

/// The type itself, or one of its members.
struct Question {
    std::string path; ///< "", or ".inner.x"
    std::size_t arrayDimensions = 0;
    bool asksType = true; ///< and not only the size
};

struct ProbedType {
    std::string name;
    std::vector<Question> questions;
};

void addMembers(Tokens code, const std::string& type, const std::string& path, std::vector<Question>& questions) {
    constexpr std::size_t mostFields = 256;
    for (const Declarator& member : membersOf(code, type)) {
        const std::string own = joined({member.typeWords.begin(), member.typeWords.end()}, " "),
                          inner = path + "." + std::string(member.name.text);
        const bool isRecord = own.starts_with("union") || !membersOf(code, own).empty();
        if (member.isPointer || questions.size() > mostFields || inner.size() > limits::nameLength)
            continue;
        if (isRecord && member.arrayDimensions == 0 && !own.starts_with("union"))
            addMembers(code, own, inner, questions);
        else
            questions.push_back({inner, member.arrayDimensions, !isRecord && own != "bool"});
    }
}

/// Bytes, for what is neither scalars nor vectors.
ElementType typeOf(const Answer& answer) {
    for (std::size_t index = 0; answer.elementBytes > 0 && index < namesOf(ScalarKind{}).size(); ++index) {
        const auto kind = static_cast<ScalarKind>(index);
        if (sizeOf(kind) * answer.lanes == answer.elementBytes && isFloating(kind) == (answer.isFloating != 0) &&
            (isFloating(kind) || (lowestOf(kind) == 0) == (answer.isUnsigned != 0)))
            return {kind, answer.hasThreeLanes != 0 && answer.totalBytes == answer.elementBytes
                              ? 3
                              : static_cast<unsigned>(answer.totalBytes / sizeOf(kind))};
    }
    return {ScalarKind::UChar, answer.totalBytes};
}

class Probe {
public:
    Probe(const Context& context, const Device& device, const std::string& source, const std::string& options,
          bool mayHaveAtomics)
        : m_context(context), m_device(device), m_source(source + (mayHaveAtomics ? atomicMacros : noAtomicMacros)),
          m_options(options) {}

    /// False if the questions do not compile.
    bool ask(const std::vector<ProbedType>& subjects) {
        std::string body;
        std::size_t count = 0;
        for (const ProbedType& subject : subjects) {
            body += formatted("{{ {} clwb_it;\n", subject.name);
            for (const Question& question : subject.questions) {
                std::string element = "clwb_it" + question.path;
                body += formatted("CLWB_SIZE({}, clwb_it, {})\n", count, element);
                for (std::size_t d = 0; d < question.arrayDimensions; ++d)
                    element += "[0]";
                body += question.asksType ? formatted("CLWB_TYPE({}, {})\n", count, element) : "";
                ++count;
            }
            body += "}\n";
        }
        const Program program(
            m_context, {m_device},
            formatted("{}{}kernel void clwb_probe(global uint *clwb_out) {{\n{}}}\n", m_source, probeMacros, body),
            m_options + " -w");
        if (program.isBuilt())
            take(subjects, answersOf(program, count));
        m_log = program.log();
        return program.isBuilt();
    }

    /// Less the members that the compiler has just said it does not have, in clang's words.
    ProbedType withoutRefused(ProbedType subject) const {
        std::erase_if(subject.questions, [&](const Question& question) {
            std::string path = question.path;
            std::ranges::replace(path, '.', ' ');
            return std::ranges::any_of(splitWords(path), [&](const std::string& member) {
                return m_log.find("no member named '" + member + "'") != std::string::npos;
            });
        });
        return subject;
    }

    std::map<std::string, ElementType> types;
    std::vector<RecordType> records;

private:
    std::vector<Answer> answersOf(const Program& program, std::size_t count) const {
        cl::Kernel kernel = program.kernel("clwb_probe");
        const Memory out = Memory::buffer(m_context, "the type probe", {}, count * sizeof(Answer), nullptr);
        check(kernel.setArg(0, out.handle), "clSetKernelArg", out.name);
        const Queue queue(m_context, m_device, false, false);
        std::vector<Answer> answers(count);
        queue.launch(kernel, out.name, {{1}});
        queue.read(Region::all(out), answers.data()).wait(out.name);
        return answers;
    }

    void take(const std::vector<ProbedType>& subjects, const std::vector<Answer>& answers) {
        auto answer = answers.begin();
        for (const ProbedType& subject : subjects) {
            RecordType record{subject.name, answer->totalBytes};
            if (subject.questions.front().asksType)
                types[subject.name] = typeOf(*answer);
            for (auto question = subject.questions.begin() + 1; ++answer, question != subject.questions.end();
                 ++question)
                if (answer->totalBytes > 0)
                    record.fields.push_back({question->path.substr(1), typeOf(*answer), answer->offsetBytes});
            if (record.sizeBytes > limits::recordBytes)
                record.fields.clear(); // only its size is kept, for the message that refuses it
            if (!subject.questions.front().asksType && record.sizeBytes > 0)
                records.push_back(std::move(record));
        }
    }

    const Context& m_context;
    const Device& m_device;
    std::string m_source;
    const std::string& m_options;
    std::string m_log;
};

} // namespace

std::string resolveTypes(BuildResult& build, const Context& context, const Device& device, const ProgramText& text,
                         const std::string& options) {
    std::string whole = text.text();
    for (const SourceFile& header : text.headers())
        whole += "\n" + header.text;
    const auto mentions = [&](const char* word) {
        return whole.find(word) != std::string::npos || options.find(word) != std::string::npos;
    };
    std::string renamings =
        resolveOpaqueTypedefs(build.kernels, context, device, text.text(), options, mentions("sampler_t"));
    std::set<std::string> names;
    for (const KernelSignature& kernel : build.kernels)
        for (const KernelParameter& parameter : kernel.parameters)
            if (!parameter.type && parameter.kind != ParameterKind::Image && parameter.kind != ParameterKind::Sampler &&
                parameter.typeName != "void")
                names.insert(parameter.typeName);
    if (names.empty())
        return renamings;

    const CText source(whole);
    std::vector<ProbedType> subjects;
    for (const std::string& name : names) {
        ProbedType& subject = subjects.emplace_back(ProbedType{name, {{}}});
        addMembers(source.code, name, "", subject.questions);
        subject.questions.front().asksType =
            subject.questions.size() == 1 && !name.starts_with("struct ") && !name.starts_with("union ");
    }
    // Macros and #if can make the members that the text shows differ from the real ones; a size can always be had.
    Probe probe(context, device, text.text(), options, mentions("atomic_"));
    if (!probe.ask(subjects))
        for (const ProbedType& subject : subjects)
            if ((subjects.size() == 1 || !probe.ask({subject})) && !probe.ask({probe.withoutRefused(subject)}))
                probe.ask({{subject.name, {{.asksType = false}}}});
    for (KernelSignature& kernel : build.kernels)
        for (KernelParameter& parameter : kernel.parameters)
            if (!parameter.type && probe.types.contains(parameter.typeName))
                parameter.type = probe.types[parameter.typeName];
    build.records = std::move(probe.records);
    return renamings;
}

} // namespace clwb
