#include "core/studies/instrumenting.h"

#include "core/base/format.h"
#include "core/instrument/kernel_cache.h"
#include "core/instrument/parser.h"
#include "core/instrument/preprocessor.h"
#include "core/instrument/rewriter.h"
#include "core/instrument/unused_functions.h"
#include "core/plan/plan.h"

#include <algorithm>

namespace clwb {
namespace {

void announce(const CallOptions& options, const std::string& stage) {
    if (options.progress)
        options.progress({stage});
}

Job macroProbeJob(const Job& job, const MacroQuestions& questions, std::size_t queue) {
    std::vector<std::string> options = splitWords(job.sources.options);
    std::erase_if(options, [](const std::string& option) { return option.starts_with("-D"); });
    const Expr bytes = std::to_string(macroProbeBytes(questions));
    Job probe{.device = job.device, .samples = 0};
    probe.sources = {.files = {{"probe.cl", macroProbeSource(questions)}}, .options = joined(options, " ")};
    probe.experiment.sources = {"probe.cl"};
    probe.experiment.queues = job.experiment.queues;
    probe.experiment.contextType = job.experiment.contextType;
    probe.experiment.buffers = {{.name = "answers",
                                 .memory = ArraySpec{ElementType{ScalarKind::UChar}, {.count = bytes}},
                                 .fill = Values::of("0")}};
    probe.experiment.steps = {{.action = LaunchStep{.kernel = "probe", .global = {bytes}}, .queue = queue}};
    return probe;
}

/// One text is built for all of the job's devices, so they must give the same answers.
DeviceMacros askDevicesForMacros(Client& client, const Job& job, const Report& built, const MacroQuestions& questions,
                                 const CallOptions& options) {
    if (questions.empty())
        return {};
    announce(options, "asking the device for its macros");
    DeviceMacros first = askQueueForMacros(client, job, questions, 0, options);
    std::set<std::size_t> asked{built.queues.at(0).device};
    for (std::size_t queue = 1; queue < built.queues.size(); ++queue) {
        if (!asked.insert(built.queues[queue].device).second)
            continue;
        for (const auto& [name, expansion] : askQueueForMacros(client, job, questions, queue, options))
            if (expansion != first.at(name))
                refuse(Code::NoSanitizer, "/queues",
                       formatted("the queues' devices differ in the macro {}, which the program tests, and the checks "
                                 "are one text for all of them: put the queues on one device",
                                 name));
    }
    return first;
}

/// A program as the rewriter takes it.
struct ParsedProgram {
    PreprocessedProgram text;
    SyntaxNode tree;
};

ParsedProgram readWithClang(const ProgramText& program, const DeviceMacros& macros, const Plan& plan,
                            const CallOptions& options) {
    std::vector<std::string> kernels;
    for (const PlannedStep& step : plan.steps)
        if (const LaunchStep* launch = step.launch())
            kernels.push_back(launch->kernel);
    announce(options, "reading the kernel with Clang");
    const Clang clang = options.timeout ? Clang(options.stop, *options.timeout) : Clang(options.stop);
    PreprocessedProgram text = withoutUnusedFunctions(preprocess(clang, program, macros), kernels);
    SyntaxNode tree = parseProgram(clang, text, program.options(), macros);
    return {std::move(text), std::move(tree)};
}

} // namespace

DeviceMacros askQueueForMacros(Client& client, const Job& job, const MacroQuestions& questions, std::size_t queue,
                               const CallOptions& options) {
    const ProbeReply report = client.probe(macroProbeJob(job, questions, queue), {{}, options.stop, options.timeout});
    if (const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
        error != report.diagnostics.end())
        throw Failure(report.status,
                      {.code = error->code, .message = "while asking the device for its macros: " + error->message});
    return readMacroProbe(questions, report.bytes);
}

std::vector<InstrumentedKernel> instrumentJob(Client& client, const Job& job, const Report& built,
                                              const CallOptions& options, Purpose purpose) {
    const auto start = std::chrono::steady_clock::now();
    const std::uint64_t alignmentBytes =
        std::ranges::max(built.devices, {}, &DeviceSummary::alignmentBytes).alignmentBytes;
    const Plan plan = makePlan(job.experiment, {alignmentBytes, built.build->records});
    const ProgramText program(job.sources, plan.scope.macros);
    const DeviceMacros macros = askDevicesForMacros(client, job, built, macroQuestionsOf(program), options);
    const KernelCache cache(job.sources, program, macros, purpose);

    std::vector<InstrumentedKernel> kernels;
    std::optional<ParsedProgram> parsed;
    for (const PlannedStep& step : plan.steps) {
        const LaunchStep* launch = step.launch();
        if (!launch || std::ranges::count(kernels, launch->kernel, &InstrumentedKernel::name) > 0)
            continue;
        if (auto cached = cache.find(launch->kernel)) {
            kernels.push_back(std::move(*cached));
            continue;
        }
        if (!parsed)
            parsed = readWithClang(program, macros, plan, options.after(std::chrono::steady_clock::now() - start));
        announce(options, "adding checks to " + launch->kernel);
        kernels.push_back(instrumentKernel(parsed->text, parsed->tree, launch->kernel, purpose));
        cache.store(kernels.back());
    }
    return kernels;
}

} // namespace clwb
