#pragma once

#include "core/opencl/api.h"
#include "core/queries/answer.h"

namespace clwb {

/// A clGet*Info call with its object bound.
using InfoCall = std::function<cl_int(cl_uint name, std::size_t size, void* value, std::size_t* sizeReturned)>;

/// Asks each query that `abilities` allow. A query that fails gets an error in its entry, and the rest go on.
Info ask(const InfoCall& call, std::span<const Query> queries, const Abilities& abilities,
         const HandleNamer& nameOfHandle);

} // namespace clwb
