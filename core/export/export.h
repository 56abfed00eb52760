#pragma once

#include "core/model/job.h"
#include "core/report/report.h"

#include <array>
#include <vector>

namespace clwb {

enum class ExportLanguage { Cpp, PyOpenCl };
constexpr auto namesOf(ExportLanguage) {
    return std::array{"cpp", "pyopencl"};
}

/// The host program that a job stands for, as the files of one flat folder; the first is main.cpp or main.py. `checked`
/// is the job's check, with the status `built`. Throws a `not_exportable` Failure that names what cannot be exported.
std::vector<SourceFile> exportProgram(const Job& job, const Report& checked, ExportLanguage language);

} // namespace clwb
