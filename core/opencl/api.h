#pragma once

// The versions are set in CMake: CLHPP 2023.02.06 compiles with a minimum of 110 under a target of 300, but not of 120.
#include <CL/opencl.hpp>

#include "core/base/text.h"
#include "core/report/diagnostic.h"

namespace clwb {

/// A call that the driver refused. Its message names the call, the symbolic code and the likely cause.
class OpenClError : public Failure {
public:
    OpenClError(cl_int code, std::string_view call, std::string_view subject);

    cl_int code;
};

/// Throws OpenClError unless `code` is CL_SUCCESS.
inline void check(cl_int code, std::string_view call, std::string_view subject = {}) {
    if (code != CL_SUCCESS)
        throw OpenClError(code, call, subject);
}

/// A property of any OpenCL object. Strings lose the padding that some drivers add.
template <class T, class Object>
T infoOf(const Object& object, cl_uint name) {
    T value{};
    check(object.getInfo(name, &value), "clGet*Info");
    if constexpr (std::is_same_v<T, std::string>)
        return std::string(trimmed(value.c_str()));
    else
        return value;
}

} // namespace clwb
