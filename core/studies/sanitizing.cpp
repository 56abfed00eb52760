#include "core/studies/sanitizing.h"

#include "core/base/wording.h"
#include "core/studies/instrumenting.h"

#include <algorithm>

namespace clwb {

Report sanitizeOnDevice(Client& client, const Job& job, const CallOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    const auto remaining = [&] { return options.after(std::chrono::steady_clock::now() - start); };
    Report built = client.check(job, options);
    built.sanitized = true;
    try {
        if (built.status == Status::Built) {
            const std::vector<InstrumentedKernel> kernels = instrumentJob(client, job, built, remaining());
            return client.sanitize(job, kernels, remaining());
        }
        // Oclgrind needs no device, so the caller should hear that Clang is missing too.
        if (std::ranges::count(built.diagnostics, Code::NoDevice, &Diagnostic::code) > 0 && job.device.empty())
            const Clang found(options.stop);
    } catch (const ClangMissing&) {
        throw;
    } catch (const Failure& failure) {
        built.fail(failure);
    }
    return built;
}

Report sanitizeInOclgrind(Client& client, Job job, const CallOptions& options) {
    job.sanitize = true;
    Report report = client.run(job, options);
    report.sanitized = true; // a crash or a stop brings no report from the runner
    return report;
}

Report fallBackToOclgrind(Client& client, const Job& job, const ClangMissing& missing, const CallOptions& options) {
    Report report = sanitizeInOclgrind(client, job, options);
    if (const auto noOclgrind = std::ranges::find(report.diagnostics, Code::NoSanitizer, &Diagnostic::code);
        noOclgrind != report.diagnostics.end()) {
        noOclgrind->message = missing.diagnostic.message +
                              ". The simulator Oclgrind can stand in for it, and was not found either (on Debian 12: "
                              "apt install oclgrind)";
    } else {
        report.diagnostics.push_back(
            {Severity::Note, Code::DeviceFallback,
             "this ran on the simulator Oclgrind, and not on your device. " + missing.diagnostic.message});
    }
    return report;
}

std::vector<Diagnostic> notesOnUncheckedPlaces(const Report& report) {
    std::vector<Diagnostic> notes;
    if (!report.coverage)
        return notes;
    for (const UncheckedPlace& place : report.coverage->unchecked)
        notes.push_back({.severity = Severity::Note,
                         .code = Code::NoSanitizer,
                         .message = "not checked: " + place.reason +
                                    (place.count > 0 ? " (" + counted(place.count, "time") + ")" : ""),
                         .file = place.file,
                         .line = place.line});
    return notes;
}

} // namespace clwb
