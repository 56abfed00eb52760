#pragma once

#include "core/plan/plan.h"
#include "core/report/diagnostic.h"

namespace clwb {

/// A file that is expected of whole structs is compared field by field. This warns of each such buffer whose structs
/// have more bytes outside their fields than padding explains, as an anonymous union or a macro leaves them.
std::vector<Diagnostic> warningsOfUnnamedBytes(const Plan& plan);

/// "@8": the key under which a struct argument gives bytes from this offset, for members that no field names.
std::string keyOfBytesAt(std::uint64_t offsetBytes);

/// The struct with a field of bytes, before its own fields, for each such key of the argument that fits in it.
RecordType withBytesGiven(RecordType record, const Argument& argument);

} // namespace clwb
