#pragma once

#include "core/diagnostics/program_text.h"

#include <map>

namespace clwb {

// Which code an #if chooses depends on the macros of the device's compiler, so the device is asked about them.

/// What the program needs to know of a macro.
enum class MacroQuestion { IsDefined, Value };
using MacroQuestions = std::map<std::string, MacroQuestion>;

/// What each name expands to: its number if that was asked for, and otherwise the name itself, so that the driver still
/// expands it. Nothing for a name that the device does not define.
using DeviceMacros = std::map<std::string, std::optional<std::string>>;

/// Tells whether an unqualified pointer is generic or private in OpenCL C 3.0.
inline constexpr const char* genericSpaceMacro = "__opencl_c_generic_address_space";

/// Whether OpenCL or a compiler may define a macro of this name, judged by its form.
bool looksLikeDeviceMacro(std::string_view name);

/// The names that the program's conditions test, directly or through its own macros, and that the device may define.
MacroQuestions macroQuestionsOf(const ProgramText& program);

/// A kernel `probe(global uchar *answers)`, to be launched with one work-item for each byte of its buffer.
std::string macroProbeSource(const MacroQuestions& questions);
std::size_t macroProbeBytes(const MacroQuestions& questions);
/// Reads the probe's buffer. Throws a Failure unless it answers every question.
DeviceMacros readMacroProbe(const MacroQuestions& questions, std::string_view answers);

} // namespace clwb
