#include "core/engine/oclgrind.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/diagnostics/sanitizer_log.h"
#include "core/platform/own_process.h"
#include "core/source/c_text.h"

#include <cstdlib>
#include <filesystem>

namespace clwb {
namespace {

/// The top 16 bits of an address number the allocation. An index below 0 borrows from them.
std::pair<std::uint64_t, std::int64_t> splitAddress(std::uint64_t address) {
    const std::uint64_t allocation = (address + (std::uint64_t{1} << 47)) >> 48;
    return {allocation, static_cast<std::int64_t>(address - (allocation << 48))};
}

/// Only a kernel can tell which allocation a buffer is.
std::map<std::uint64_t, std::size_t> rootsByAllocation(const Setup& setup, const Execution& execution) {
    const Program program(setup.context, setup.devices,
                          "kernel void where(global char *buffer, global ulong *out) { *out = (ulong)buffer; }", "");
    cl::Kernel kernel = program.kernel("where");
    const Memory out = Memory::buffer(setup.context, "the address probe", {}, sizeof(cl_ulong), nullptr);
    const Queue queue(setup.context, setup.devices.front(), false, false);
    std::map<std::uint64_t, std::size_t> roots;
    for (std::size_t i = 0; i < setup.plan.buffers.size(); ++i) {
        if (!setup.plan.buffers[i].ownsMemory() || setup.plan.buffers[i].image())
            continue;
        check(kernel.setArg(0, execution.memories()[i].handle) | kernel.setArg(1, out.handle), "clSetKernelArg",
              out.name);
        cl_ulong address = 0;
        queue.launch(kernel, out.name, {{1}});
        queue.read(Region::all(out), &address).wait(out.name);
        roots[splitAddress(address).first] = i;
    }
    return roots;
}

class Explainer {
public:
    Explainer(const Setup& setup, const Execution& execution, const ProgramText& text)
        : m_setup(setup), m_text(text), m_roots(rootsByAllocation(setup, execution)) {}

    void explain(const SanitizerFinding& finding, bool wasCut, std::vector<Diagnostic>& to) const {
        const SanitizerSite first = finding.sites.empty() ? SanitizerSite{} : finding.sites.front();
        Diagnostic diagnostic = at(first, finding.code);
        if (finding.code == Code::DataRace && finding.sites.size() == 2) {
            const SanitizerSite& second = finding.sites[1];
            Diagnostic other = at(second, finding.code);
            diagnostic.message = formatted(
                "work-item {} at line {} and work-item {} at line {} race on {}: {}, with nothing to order them. {}",
                itemOf(first, finding), diagnostic.line, itemOf(second, finding), other.line, placeOf(finding),
                finding.headline.starts_with("Write-write") ? "both write it"
                                                            : "one reads it while the other writes it",
                finding.space == "local" ? "Put a barrier between them"
                                         : "Give each item its own element, or use an atomic or a second launch");
            other.severity = Severity::Note;
            other.message = formatted("the other side of the race with line {}", diagnostic.line);
            if (other.place() != diagnostic.place() && (other.line != diagnostic.line || other.file != diagnostic.file))
                to.push_back(other);
        } else {
            diagnostic.message = textOf(finding, first);
        }
        if (finding.count > 1)
            diagnostic.message += formatted(" ({}{} like this)", wasCut ? "at least " : "", grouped(finding.count));
        to.push_back(std::move(diagnostic));
    }

private:
    Diagnostic at(const SanitizerSite& site, Code code) const {
        Diagnostic diagnostic{
            .code = code, .file = site.file, .line = site.line, .column = site.column, .detail = site.excerpt};
        m_text.locate(diagnostic);
        return diagnostic;
    }

    /// The latest launch of the finding's kernel.
    std::size_t stepOf(const SanitizerFinding& finding) const {
        std::size_t step = m_setup.plan.steps.size() - 1;
        while (step > 0 && m_setup.plan.steps[step].spec.subject() != finding.kernel)
            --step;
        return step;
    }

    /// With as many ids as the launch has dimensions.
    std::string itemOf(const SanitizerSite& site, const SanitizerFinding& finding) const {
        std::vector<std::string> ids =
            splitAtCommas(site.item.size() > 2 ? std::string_view(site.item).substr(1, site.item.size() - 2) : "?");
        ids.resize(std::clamp<std::size_t>(m_setup.plan.steps[stepOf(finding)].global.size(), 1, ids.size()));
        return ids.size() == 1 ? ids.front() : "(" + joined(ids) + ")";
    }

    /// Oclgrind gives no address for a breach of a buffer's flags, and no name for local memory. The line's text does.
    std::vector<const BoundArgument*> argumentsOnLine(const SanitizerFinding& finding,
                                                      const std::function<bool(const BoundArgument&)>& wanted) const {
        const std::string excerpt = finding.sites.empty() ? "" : finding.sites.front().excerpt;
        const CText line(excerpt);
        std::vector<const BoundArgument*> all, named;
        for (const BoundArgument& argument : m_setup.schedule.steps[stepOf(finding)].arguments) {
            if (wanted(argument))
                all.push_back(&argument);
            if (wanted(argument) &&
                std::find(line.code.begin(), line.code.end(), argument.parameter.name) != line.code.end())
                named.push_back(&argument);
        }
        return named.empty() && finding.space != "local" ? all : named;
    }

    std::string placeOf(const SanitizerFinding& finding) const {
        const auto [allocation, offset] = splitAddress(finding.address.value_or(0));
        const auto element = [offset = offset](std::uint64_t size) {
            return (offset - (offset < 0 ? static_cast<std::int64_t>(size) - 1 : 0)) / static_cast<std::int64_t>(size);
        };
        if (finding.space == "private")
            return "a private array";
        if (finding.space == "local") {
            const auto named =
                argumentsOnLine(finding, [](const BoundArgument& argument) { return argument.localBytes > 0; });
            if (named.size() != 1 || !named.front()->parameter.type)
                return formatted("byte {} of a local array", offset);
            const std::size_t size = named.front()->parameter.type->sizeBytes();
            return formatted("element {} of the {} in {}", element(size), grouped(named.front()->localBytes / size),
                             named.front()->parameter.name);
        }
        if (!m_roots.contains(allocation))
            return allocation == 0 ? "a null pointer" : "an image, or memory far outside every buffer";
        const PlannedBuffer& buffer = m_setup.plan.buffers[m_roots.at(allocation)];
        return formatted("element {} of the {} in {}", element(buffer.type.sizeBytes()), grouped(buffer.count),
                         buffer.name);
    }

    std::string textOf(const SanitizerFinding& finding, const SanitizerSite& site) const {
        const std::string& headline = finding.headline;
        const char* verb = headline.starts_with("Invalid read") ? "reads" : "writes";
        if (finding.code == Code::BarrierDivergence)
            return formatted("the work-items of a group part ways at this {}{}: all of them must reach it, or none",
                             headline.find("barrier") != headline.npos ? "barrier" : "call",
                             finding.remark.empty() ? "" : " (" + lowered(finding.remark) + ")");
        if (headline.ends_with("-only buffer")) {
            const KernelAccess access =
                headline.ends_with("read-only buffer") ? KernelAccess::ReadOnly : KernelAccess::WriteOnly;
            std::vector<std::string> names;
            for (const BoundArgument* argument : argumentsOnLine(finding, [&](const BoundArgument& a) {
                     return a.buffer && m_setup.plan.buffers[*a.buffer].flags.kernel == access;
                 }))
                names.push_back(m_setup.plan.buffers[*argument->buffer].name);
            return formatted("work-item {} {} {}, which is {}: change the flag or the kernel", itemOf(site, finding),
                             verb, names.empty() ? "a buffer" : joined(names, " or "), nameOf(access));
        }
        if (headline.starts_with("Invalid") && headline.find("of size") != headline.npos)
            return formatted("work-item {} {} out of bounds, at {}: check the index", itemOf(site, finding), verb,
                             placeOf(finding));
        return (site.item.empty() ? "Oclgrind reports: " : formatted("work-item {}: ", itemOf(site, finding))) +
               headline;
    }

    const Setup& m_setup;
    const ProgramText& m_text;
    std::map<std::uint64_t, std::size_t> m_roots;
};

void throwIfFatal(const SanitizerLog& log) {
    if (const auto fatal = std::ranges::find(log.findings, Code::OpenClError, &SanitizerFinding::code);
        fatal != log.findings.end())
        throw Failure(Status::DriverError,
                      {.code = Code::OpenClError,
                       .message = formatted("Oclgrind cannot simulate this kernel, so it was not checked: {}",
                                            fatal->remark.empty() ? fatal->headline : fatal->remark)});
}

void loadOnlyOclgrind() {
    const char* chosen = std::getenv("CLWB_OCLGRIND");
    for (const std::string folder : {"/usr/lib/oclgrind", "/usr/lib", "/usr/lib64", "/usr/local/lib"}) {
        const std::string library = chosen ? chosen : folder + "/liboclgrind-rt-icd.so";
        if (std::error_code ignored; !std::filesystem::exists(library, ignored))
            continue;
        for (const char* name : {"OCL_ICD_FILENAMES", "OCLGRIND_LOG", "OCLGRIND_QUICK", "OCLGRIND_INTERACTIVE",
                                 "OCLGRIND_UNINITIALIZED", "OCLGRIND_INST_COUNTS"})
            unsetEnvironmentVariable(name);
        // Its own limits are lower than a GPU's. Without UNIFORM_WRITES it passes over a race of equal values.
        for (const auto& [name, value] : {std::pair("OCL_ICD_VENDORS", library.c_str()),
                                          {"OCLGRIND_DATA_RACES", "1"},
                                          {"OCLGRIND_UNIFORM_WRITES", "1"},
                                          {"OCLGRIND_MAX_ERRORS", "20000"},
                                          {"OCLGRIND_LOCAL_MEM_SIZE", "262144"},
                                          {"OCLGRIND_MAX_WGSIZE", "4096"}})
            setEnvironmentVariable(name, value);
        return;
    }
    refuse(Code::NoSanitizer, {},
           "Sanitize needs Oclgrind, which was not found: install it (on Debian 12: apt install oclgrind; Debian 13 "
           "has no package of it), or name its liboclgrind-rt-icd.so in CLWB_OCLGRIND");
}

/// Oclgrind takes any sub-buffer, so it would pass what a real device refuses. It also sees no race in a group of one.
void addWhatOclgrindMisses(const Setup& setup, std::vector<Diagnostic>& warnings) {
    for (const PlannedBuffer& buffer : setup.plan.buffers) {
        if (const auto misaligned = misalignment(setup.plan, buffer)) {
            std::erase_if(warnings, [](const Diagnostic& each) { return each.code == Code::MisalignedSubBuffer; });
            refuse(misaligned->code, misaligned->pointer, misaligned->message);
        }
    }
    const auto isOne = [](std::uint64_t size) { return size == 1; };
    for (std::size_t i = 0; i < setup.plan.steps.size(); ++i) {
        const PlannedStep& step = setup.plan.steps[i];
        const Diagnostic lonely{
            Severity::Warning, Code::BadWorkSize,
            formatted("no group size divides the launch of {}, so its groups have one item, and races "
                      "within a group went unchecked: use a rounder size",
                      step.spec.subject()),
            step.pointer + "/global"};
        if (step.local.empty() && !std::ranges::all_of(step.global, isOne) &&
            std::ranges::all_of(setup.launches[i].size.local, isOne) && std::ranges::count(warnings, lonely) == 0)
            warnings.push_back(lonely);
    }
}

} // namespace

void useOclgrind(Job& job) {
    loadOnlyOclgrind();
    job.experiment.guard = false; // Oclgrind would take an overrun into a guard for a valid access
    job.experiment.contextType = ContextType::FromDevices;
    for (QueueSpec& queue : job.experiment.queues)
        queue.device.clear();
    job.device.clear();
    job.samples = 0;
}

OclgrindLog::OclgrindLog() : m_capture(StandardStream::Error, std::size_t{32} << 20) {}

void OclgrindLog::throwIfItGaveUp() {
    throwIfFatal(parseSanitizerLog(m_capture.finish()));
}

std::vector<Diagnostic> OclgrindLog::findings(const Setup& setup, const Execution& execution, const ProgramText& text,
                                              Report& report) {
    constexpr std::size_t mostShown = 100;
    const SanitizerLog parsed = parseSanitizerLog(m_capture.finish());
    throwIfFatal(parsed);
    addWhatOclgrindMisses(setup, report.diagnostics);
    report.coverage = {.method = SanitizeMethod::Oclgrind};
    std::vector<Diagnostic> diagnostics;
    if (parsed.findings.empty())
        return diagnostics;
    const Explainer explainer(setup, execution, text);
    for (std::size_t i = 0; i < std::min(mostShown, parsed.findings.size()); ++i)
        explainer.explain(parsed.findings[i], parsed.wasCut, diagnostics);
    std::ranges::stable_sort(diagnostics, {},
                             [](const Diagnostic& d) { return std::tuple(d.severity, d.code, d.file, d.line); });
    return diagnostics;
}

} // namespace clwb
