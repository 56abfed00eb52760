#pragma once

#include "core/instrument/clang.h"
#include "core/instrument/device_macros.h"
#include "core/instrument/preprocessed_program.h"
#include "core/instrument/syntax_tree.h"

namespace clwb {

/// The syntax tree of a preprocessed program. `options` are the user's build options. Throws a Failure at the user's
/// file and line if Clang cannot parse it.
SyntaxNode parseProgram(const Clang& clang, const PreprocessedProgram& program, const std::string& options,
                        const DeviceMacros& macros);

/// Clang's warnings of variables that are read before they are set, at the user's files and lines. No device is asked,
/// so conditions see the macros of a device that has every extension.
std::vector<Diagnostic> findUninitializedReads(const Clang& clang, const ProgramText& program);

} // namespace clwb
