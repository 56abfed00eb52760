#include "core/export/export.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/export/draft.h"
#include "core/export/helpers.h"
#include "core/export/write_trials.h"
#include "core/model/reference_language.h"

#include <string>
#include <string_view>

namespace clwb {
namespace {

using namespace exporting;

constexpr std::string_view cppMain = R"(int main(int argc, char** argv) {
    return exit_code_of(run, argc, argv);
}
)";

constexpr std::string_view pythonMain = R"(if __name__ == "__main__":
    run_and_exit(main)
)";

std::string introduction(const Draft& draft) {
    const Dialect& dialect = draft.dialect;
    const std::string mark = dialect.pick("//", "#");
    // Python would take an encoding from a title in the first two lines.
    std::string text = dialect.pick("", "#!/usr/bin/env python3\n#\n");
    for (const std::string& paragraph : {draft.job.experiment.title, draft.job.experiment.description})
        if (!trimmed(paragraph).empty())
            text += dialect.comment(paragraph) + mark + "\n";
    return text +
           dialect.comment(dialect.pick("In this folder: cmake -B build && cmake --build build && build/main [DEVICE]",
                                        "Usage: python3 main.py [DEVICE]")) +
           dialect.comment(
               "DEVICE is a part of \"platform / device\". The exit code is 1 for a mismatch and 2 for an error.") +
           dialect.comment(formatted("Start reading at {}(), after the helpers.", dialect.pick("run", "main"))) + "\n";
}

std::string referenceDeclaration(const Draft& draft) {
    if (!draft.reference)
        return {};
    return formatted("extern \"C\" void call_reference({});\n\n",
                     joined(referenceParameters(*draft.reference, draft.plan, draft.schedule)));
}

std::string cppProgram(const Draft& draft) {
    const std::string body =
        formatted("int run(const char* argument) {{\n{}}}\n\n}} // namespace\n\n{}", draft.code.text(), cppMain);
    const Runtime runtime = runtimeFor(draft.dialect, body, draft.largestGuardBytes());
    return formatted("{}{}\n{}namespace {{\n\n{}{}", introduction(draft), runtime.imports, referenceDeclaration(draft),
                     runtime.helpers, body);
}

std::string pythonProgram(const Draft& draft) {
    const std::string body = formatted("def main(argument):\n{}\n\n{}", draft.code.text(), pythonMain);
    const Runtime runtime = runtimeFor(draft.dialect, body, draft.largestGuardBytes());
    return formatted("{}{}\n{}{}", introduction(draft), runtime.imports, runtime.helpers, body);
}

/// The formula of a buffer's count of elements.
Expr countFormulaOf(const BufferSpec& buffer) {
    if (!buffer.count().empty())
        return buffer.count();
    const auto* image = buffer.as<ImageSpec>();
    Texts sides = image ? Texts{image->width, image->height, image->depth, image->layers} : buffer.extent()->shape;
    std::erase(sides, "");
    return "(" + joined(sides, ") * (") + ")";
}

/// A param for each count that the reference takes, so that the count follows the sizes in the exported program.
Named<Expr> countsTakenByReference(const Draft& draft) {
    Named<Expr> counts;
    if (!draft.reference)
        return counts;
    for (const ReferenceParameter& parameter : draft.reference->parameters)
        if (const auto buffer = bufferCountedBy(draft.plan, parameter.name))
            counts.emplace_back(parameter.name,
                                countFormulaOf(*draft.job.experiment.findBuffer(draft.plan.buffers[*buffer].name)));
    return counts;
}

} // namespace

std::vector<SourceFile> exportProgram(const Job& job, const Report& checked, ExportLanguage language) {
    if (checked.status != Status::Built || !checked.build || checked.devices.empty() ||
        checked.queues.size() != job.experiment.queues.size())
        refuseExport({}, "an experiment that does not build: mend its errors first");
    if (job.experiment.steps.empty())
        refuseExport("/steps", "an experiment without steps: add a launch");
    if (job.sources.reference && languageOfReference(job.sources.reference->name) == ReferenceLanguage::Python)
        refuseExport("/reference", formatted("the Python reference {}: expect its results from a file (Pin as "
                                             "expected, or --save) and remove it, or write it in C",
                                             job.sources.reference->name));
    Draft draft(job, checked, language);
    if (const Named<Expr> counts = countsTakenByReference(draft); !counts.empty()) {
        Job withCounts = job;
        withCounts.experiment.params.insert(withCounts.experiment.params.end(), counts.begin(), counts.end());
        return exportProgram(withCounts, checked, language);
    }
    try {
        for (const auto write :
             {writeSetup, writeTrialsOpening, writeHostData, writeBuffers, writeSteps, writeResults, writeVerdict})
            write(draft);
    } catch (const ExpressionError& error) { // in a branch that the plan never evaluated
        refuseExport({}, formatted("an expression: {}", error.what()));
    }
    if (draft.dialect.isCpp())
        draft.folder.addCMakeLists();
    std::vector<SourceFile> files{draft.dialect.isCpp() ? SourceFile{"main.cpp", cppProgram(draft)}
                                                        : SourceFile{"main.py", pythonProgram(draft)}};
    files.insert(files.end(), draft.folder.files().begin(), draft.folder.files().end());
    return files;
}

} // namespace clwb
