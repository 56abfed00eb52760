#pragma once

#include "core/plan/plan.h"

namespace clwb {

// One line on what each choice of flag means.
const char* meaningOf(KernelAccess access, bool isSubBuffer);
const char* meaningOf(HostPointer pointer);
const char* meaningOf(HostAccess access, bool isSubBuffer);

/// The call that a host program would make for this buffer, sub-buffer or image.
std::string creationCall(const Plan& plan, const PlannedBuffer& buffer);

} // namespace clwb
