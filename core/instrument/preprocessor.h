#pragma once

#include "core/instrument/clang.h"
#include "core/instrument/device_macros.h"
#include "core/instrument/preprocessed_program.h"

namespace clwb {

/// Expands the user's macros and headers. `macros` answers macroQuestionsOf(program), and none of Clang's own macros
/// takes part. Throws a Failure at the user's file and line.
PreprocessedProgram preprocess(const Clang& clang, const ProgramText& program, const DeviceMacros& macros);

/// Throws the Failure for an error that Clang found in a program which the driver builds. `error` is at the user's file
/// and line.
[[noreturn]] void refuseUnreadable(Diagnostic error);

} // namespace clwb
