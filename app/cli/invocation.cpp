#include "app/cli/invocation.h"

#include "core/base/limits.h"
#include "core/client/remote.h"
#include "core/export/export.h"
#include "core/protocol/version.h"

#include <CLI/CLI.hpp>

namespace clwb::cli {

std::optional<Invocation> parseArguments(int argc, char** argv) {
    Invocation invocation;
    CLI::App app("Builds, runs and verifies OpenCL kernels, with no host code to write.", "clwb");
    app.set_version_flag("--version", std::string("clwb ") + productVersion());
    app.require_subcommand(0, 1);
    app.footer("Exit codes: 0 passed, unverified or built; 1 mismatch or kernel fault; 2 invalid input;\n"
               "3 build failed; 4 crashed, timed out, cancelled or driver error.");
    const auto addVerb = [&](Verb verb, const char* name, const char* description) {
        CLI::App* command =
            app.add_subcommand(name, description)->callback([&invocation, verb] { invocation.verb = verb; });
        if (verb == Verb::Serve)
            return command;
        command->add_flag("--json", invocation.json, "Print one JSON document, whatever happens");
        command->add_flag("--in-process", invocation.inProcess, "Load the drivers in this process, for a debugger");
        command->add_option("--remote", invocation.remote, "Use the devices of this host, through ssh")
            ->type_name("HOST")
            ->excludes("--in-process");
        command->add_flag("--copy-clwb", invocation.copyClwb, "Copy this program to the host first")->needs("--remote");
        if (verb == Verb::Devices)
            return command;
        command->add_option("--device", invocation.device,
                            "auto, gpu, cpu, or part of 'platform / device'; #2 for the second match");
        command->add_option("--timeout", invocation.timeoutSeconds, "Give up after this many seconds")
            ->check(CLI::Range(0.001, 1e9).description(""))
            ->excludes("--in-process");
        return command;
    };

    CLI::App* devices = addVerb(Verb::Devices, "devices", "List the OpenCL drivers, platforms and devices");
    devices->add_flag("--all", invocation.all, "Print every property, not only a summary");
    devices->add_flag("--markdown", invocation.markdown, "Print every property as Markdown")->excludes("--json");

    CLI::App* build = addVerb(Verb::Build, "build", "Compile a kernel file, and show its errors and kernels");
    build->add_option("FILE", invocation.file, "An OpenCL C file")->required();
    build->add_option("--options", invocation.options, "Build options, such as '-DN=4 -I include'");

    CLI::App* run = addVerb(Verb::Run, "run", "Run an experiment, and compare its results with the host's");
    run->add_option("FILE", invocation.files, "Experiments (.json), or kernel files (.cl) to propose one for")
        ->required();
    CLI::App* fresh = addVerb(Verb::New, "new", "Print a proposed experiment for a kernel file");
    fresh->add_option("FILE", invocation.file, "An OpenCL C file")->required();
    CLI::App* tune =
        addVerb(Verb::Tune, "tune", "Find the fastest right variant: sweep \"tune\", or else the local size");
    CLI::App* sweep = addVerb(Verb::Sweep, "sweep", "Time the device and the host as a size grows");
    CLI::App* code = addVerb(Verb::Code, "code", "Show the compiled code, and each kernel's registers and memory");
    CLI::App* exported = addVerb(Verb::Export, "export", "Write the host program that an experiment stands for");
    exported->add_option("--to", invocation.language, "The program's language")
        ->required()
        ->check(CLI::IsMember(allNames<ExportLanguage>()));
    exported->add_option("--out", invocation.outFolder, "The folder to write it to")->type_name("DIR")->required();
    exported->add_flag("--force", invocation.force, "Overwrite files there that differ");
    for (CLI::App* command : {tune, sweep, code, exported})
        command->add_option("FILE", invocation.file, "An experiment (.json), or a kernel file (.cl)")->required();
    for (CLI::App* command : {tune, sweep}) {
        command->add_flag("--csv", invocation.csv, "Print CSV")->excludes("--json");
        command->get_option("--timeout")->description("Give up on one point after this many seconds");
    }
    for (CLI::App* command : {run, tune, sweep})
        command->add_flag("--cold", invocation.cold, "Empty the device's caches before each timing pass");
    tune->add_option("--budget", invocation.budgetSeconds,
                     "Seconds to search (default: 60 for a grid of over 64 points)")
        ->check(CLI::Range(0.001, 1e9).description(""));
    tune->add_option("--jobs", invocation.jobs, "Points to compile at once (default: up to 4, where that saves time)")
        ->check(CLI::Range(std::size_t{1}, std::size_t{64}).description(""))
        ->excludes("--in-process", "--remote");
    tune->add_option("--samples", invocation.samples,
                     "Timing passes for each point (default: until the median is stable)")
        ->check(CLI::Range(std::size_t{1}, limits::samples).description(""));
    sweep->add_option("--param", invocation.param, "The param to double (default: N)")->type_name("NAME");
    for (CLI::App* command : {run, fresh, tune, sweep, code, exported}) {
        command->add_option("--set", invocation.settings, "Change a param or a define; for a kernel file, add a define")
            ->type_name("NAME=VALUE")
            ->allow_extra_args(false);
        command->add_option("--kernel", invocation.kernel, "Which kernel of a kernel file (default: the first)");
        command->add_option("--options", invocation.options, "More build options, such as '-I include'");
    }
    run->add_option("--save", invocation.saves, "Write a result as a NumPy file")
        ->type_name("BUFFER=FILE.npy")
        ->allow_extra_args(false);
    run->add_option("--against", invocation.against, "Compare with the results of this other device, not with the host")
        ->type_name("DEVICE");
    run->add_flag("--sanitize", invocation.sanitize, "Run under Oclgrind, to find invalid accesses and races")
        ->excludes("--against", "--in-process", "--remote");
    run->add_flag("--watch", invocation.watch, "Run again whenever one of its files changes")->excludes("--in-process");
    run->add_option("--samples", invocation.samples,
                    "Timing passes; 0 for the verdict alone (default: until the median is stable)")
        ->check(CLI::Range(std::size_t{0}, limits::samples).description(""));

    run->add_option("--trace", invocation.trace, "Write the timeline as a Chrome trace, for Perfetto")
        ->type_name("FILE");

    run->add_option("--junit", invocation.junit, "Write the verdicts as JUnit XML")
        ->type_name("FILE")
        ->excludes("--watch");
    run->add_flag("--all-devices", invocation.allDevices, "Run on every device, and print one table")
        ->excludes("--device", "--against", "--sanitize", "--watch", "--save", "--trace", "--junit");

    addVerb(Verb::Ceilings, "ceilings", "Measure a device's memory bandwidth, arithmetic and launch overhead");

    CLI::App* memory = addVerb(Verb::Memory, "memory", "Measure which way of making a buffer is the fastest");
    memory->add_flag("--csv", invocation.csv, "Print CSV")->excludes("--json");
    memory->add_option("--largest", invocation.largestBytes, "The largest size, such as 16MiB (default: 256MiB)")
        ->transform(CLI::AsSizeValue(false).description(""))
        ->check(CLI::Range(std::uint64_t{4096}, std::uint64_t{1} << 36).description(""))
        ->type_name("SIZE");

    addVerb(Verb::Serve, "serve", "Be the runner of another clwb or of the window");

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        refuse(Code::Usage, {}, std::string(error.what()) + " (see clwb --help)");
    }
    if (app.get_subcommands().empty())
        refuse(Code::Usage, {}, "say what to do, as in 'clwb run FILE.json' or 'clwb devices' (see clwb --help)");
    if (invocation.files.size() > 1 &&
        (invocation.watch || invocation.allDevices || !invocation.saves.empty() || !invocation.trace.empty()))
        refuse(Code::Usage, {}, "--watch, --all-devices, --save and --trace are for one file at a time");
    if (!invocation.files.empty())
        invocation.file = invocation.files.front();
    if (app.get_subcommands().front()->get_option_no_throw("--remote") &&
        app.get_subcommands().front()->count("--remote") > 0)
        remoteRunner(invocation.remote); // an empty name, as from an unset variable, must not mean this machine
    return invocation;
}

} // namespace clwb::cli
