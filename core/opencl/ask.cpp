#include "core/opencl/ask.h"

#include "core/diagnostics/opencl_errors.h"

namespace clwb {

Info ask(const InfoCall& call, std::span<const Query> queries, const Abilities& abilities,
         const HandleNamer& nameOfHandle) {
    constexpr std::size_t longestAnswer = std::size_t{1} << 20;
    Info info;
    for (const Query& query : queries) {
        if (!abilities.allows(query))
            continue;
        std::size_t size = 0;
        cl_int code = call(query.id, 0, nullptr, &size);
        if (code == CL_SUCCESS && size > longestAnswer)
            code = CL_OUT_OF_HOST_MEMORY;
        std::string bytes(code == CL_SUCCESS ? size : 0, '\0');
        if (!bytes.empty())
            code = call(query.id, size, bytes.data(), nullptr);
        info.push_back(code == CL_SUCCESS ? InfoEntry{query.key, decodeAnswer(query, bytes, nameOfHandle)}
                                          : InfoEntry{.key = query.key, .error = openClErrorName(code)});
    }
    return info;
}

} // namespace clwb
