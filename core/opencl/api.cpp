#include "core/opencl/api.h"

#include "core/diagnostics/opencl_errors.h"

namespace clwb {

OpenClError::OpenClError(cl_int code, std::string_view call, std::string_view subject)
    : Failure(Status::DriverError, {.code = Code::OpenClError, .message = explainOpenClError(call, subject, code)}),
      code(code) {}

} // namespace clwb
