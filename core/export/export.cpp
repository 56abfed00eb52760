#include "core/export/export.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/export/draft.h"
#include "core/export/helpers.h"

#include <string>
#include <string_view>

namespace clwb {
namespace {

using namespace exporting;

constexpr std::string_view cppHead = R"(#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

)";

constexpr std::string_view cppMain = R"(int main(int argc, char** argv) {
    try {
        return run(argc > 1 ? argv[1] : nullptr);
    } catch (const cl::BuildError& error) {
        for (const auto& log : error.getBuildLog())
            std::cerr << log.second << '\n';
    } catch (const cl::Error& error) {
        std::cerr << error.what() << " failed with error " << error.err() << '\n';
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    return 2;
}
)";

constexpr std::string_view pythonMain = R"(if __name__ == "__main__":
    os.chdir(Path(__file__).resolve().parent)
    try:
        sys.exit(main(sys.argv[1] if len(sys.argv) > 1 else None))
    except Exception:
        traceback.print_exc()
        sys.exit(2)  # 1 is for a mismatch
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

std::string cppProgram(const Draft& draft, const std::string& helpers) {
    std::string text = introduction(draft).append(cppHead);
    for (const std::string& header : splitWords("algorithm array cmath cstdint cstdio cstring fstream iostream memory "
                                                "numeric optional span stdexcept string vector"))
        text += formatted("#include <{}>\n", header);
    return formatted("{}\n{}namespace {{\n\n{}int run(const char* argument) {{\n{}}}\n\n}} // namespace\n\n{}", text,
                     referenceDeclaration(draft), helpers, draft.code.text(), cppMain);
}

std::string pythonProgram(const Draft& draft, const std::string& helpers) {
    const std::string rest = formatted("{}def main(argument):\n{}\n\n{}", helpers, draft.code.text(), pythonMain);
    std::string text = introduction(draft);
    for (const std::string& module : splitWords("ctypes math os subprocess sys tempfile traceback"))
        if (rest.find(module + ".") != rest.npos)
            text += formatted("import {}\n", module);
    return text + "from pathlib import Path\n\nimport numpy as np\nimport pyopencl as cl\n\n\n" + rest;
}

} // namespace

std::vector<SourceFile> exportProgram(const Job& job, const Report& checked, ExportLanguage language) {
    if (checked.status != Status::Built || !checked.build || checked.devices.empty() ||
        checked.queues.size() != job.experiment.queues.size())
        refuseExport({}, "an experiment that does not build: mend its errors first");
    if (job.experiment.steps.empty())
        refuseExport("/steps", "an experiment without steps: add a launch");
    Draft draft(job, checked, language);
    try {
        for (const auto write : {writeSetup, writeHostData, writeBuffers, writeSteps, writeResults})
            write(draft);
    } catch (const ExpressionError& error) { // in a branch that the plan never evaluated
        refuseExport({}, formatted("an expression: {}", error.what()));
    }
    std::string helpers = helpersFor(draft.dialect, draft.code.text());
    if (const std::string_view usual = "GUARD_BYTES = 16384";
        !job.experiment.guard && helpers.find(usual) != helpers.npos)
        helpers.replace(helpers.find(usual), usual.size(), "GUARD_BYTES = 0");
    if (draft.dialect.isCpp())
        draft.folder.addCMakeLists();
    std::vector<SourceFile> files{draft.dialect.isCpp() ? SourceFile{"main.cpp", cppProgram(draft, helpers)}
                                                        : SourceFile{"main.py", pythonProgram(draft, helpers)}};
    files.insert(files.end(), draft.folder.files().begin(), draft.folder.files().end());
    return files;
}

} // namespace clwb
