#pragma once

#include "core/plan/plan.h"

namespace clwb {

// One line on what each choice of flag means.
const char* meaningOf(KernelAccess access, bool isSubBuffer);
const char* meaningOf(HostPointer pointer);
const char* meaningOf(HostAccess access, bool isSubBuffer);
const char* meaningOf(Svm svm);
const char* meaningOf(ImageKind kind);

/// The expression that gives the pointer of a buffer in SVM. `sizeBytes` is that of its allocation, if it has its own.
std::string svmOrigin(const Plan& plan, const PlannedBuffer& buffer, std::uint64_t sizeBytes);

/// The call that a host program would make for this buffer, sub-buffer or image. For SVM, the calls that pass
/// and transfer it follow, since those differ too.
std::string creationCall(const Plan& plan, const PlannedBuffer& buffer);

} // namespace clwb
