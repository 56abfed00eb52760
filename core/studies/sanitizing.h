#pragma once

#include "core/client/client.h"
#include "core/instrument/clang.h"

namespace clwb {

/// Runs the job on its device, with checks added to its kernels. Throws ClangMissing if that needs Clang and there is
/// none. Every other failure is in the report: a program that the device does not build gets its usual build errors.
Report sanitizeOnDevice(Client& client, const Job& job, const CallOptions& options);

/// Runs the job on the simulator Oclgrind. Until its next run, the client has no other device.
Report sanitizeInOclgrind(Client& client, Job job, const CallOptions& options);

/// The same, in place of a sanitizeOnDevice() that threw. The report says so, or says what to install.
Report fallBackToOclgrind(Client& client, const Job& job, const ClangMissing& missing, const CallOptions& options);

/// A note for each place that a sanitized run could not check.
std::vector<Diagnostic> notesOnUncheckedPlaces(const Report& report);

} // namespace clwb
