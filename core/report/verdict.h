#pragma once

#include "core/report/report.h"

namespace clwb {

/// A report in one line, as the window and the terminal show it.
struct Verdict {
    std::string headline; ///< "Passed"
    std::string detail;   ///< "2,048 of 2,048 match the host · kernel 12.4 µs ±2%"
};

Verdict verdictOf(const Report& report);
std::string headlineOf(Status status, bool comparedWithCapture);

/// "write b", "launch vector_add".
std::string commandText(const Command& command);

/// How a result compared: "2,048 of 2,048 match", "not compared".
std::string comparisonText(const Result& result);

/// "within 1e-05 + 1e-05·|host|", "within 4 ULP".
std::string toleranceText(const Result& result);

/// "1, 3, 5, …"
std::string headText(const Result& result);

/// "Largest error: 3e-07 absolute, 1.2e-07 relative, 2 ULP." Empty if nothing was compared.
std::string errorsText(const Result& result);

/// The resources as comments, and then the code, or why there is none.
std::string codeText(const CompiledCode& code);

} // namespace clwb
