#pragma once

#include "core/model/step_field.h"
#include "core/report/report.h"

namespace clwb::capturing {

/// The argument that gives these bytes to a parameter which is passed by value. Throws std::runtime_error with the
/// reason if an experiment cannot.
Argument argumentOfBytes(const KernelParameter& parameter, const std::vector<RecordType>& records,
                         std::string_view bytes);

} // namespace clwb::capturing
