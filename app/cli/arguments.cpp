#include "app/cli/arguments.h"

#include "app/cli/build_command.h"
#include "app/cli/capture_command.h"
#include "app/cli/ceilings_command.h"
#include "app/cli/code_command.h"
#include "app/cli/connection.h"
#include "app/cli/debug_command.h"
#include "app/cli/devices_command.h"
#include "app/cli/export_command.h"
#include "app/cli/memory_command.h"
#include "app/cli/new_command.h"
#include "app/cli/profile_command.h"
#include "app/cli/run_command.h"
#include "app/cli/sweep_command.h"
#include "app/cli/tune_command.h"
#include "core/base/limits.h"
#include "core/client/remote.h"
#include "core/export/export.h"
#include "core/protocol/version.h"
#include "core/server/server.h"

#include <CLI/CLI.hpp>

namespace clwb::cli {
namespace {

// Every command's flags are declared in this file, because CLI11 is slow to compile. Help lists them in this order.

constexpr const char* experimentOrKernel = "An experiment (.json), or a kernel file (.cl)";

void addOptions(CLI::App& command, CommonOptions& options) {
    command.add_flag("--json", options.json, "Print one JSON document, whatever happens");
    command.add_flag("--in-process", options.inProcess, "Load the drivers in this process, for a debugger");
    command.add_option("--remote", options.hosts, "Use the devices of this host, through ssh")
        ->type_name("HOST")
        ->allow_extra_args(false)
        ->excludes("--in-process");
    command
        .add_option_function<std::string>(
            "--via", [&options](const std::string& via) { options.hosts = {std::string(viaPrefix) + via}; },
            "Start the runner through this command, such as 'srun --gres=gpu:1'")
        ->type_name("COMMAND")
        ->excludes("--in-process", "--remote");
    command.add_flag("--copy-clwb", options.copyClwb, "Copy this program to the host first")->needs("--remote");
}

void addOptions(CLI::App& command, DeviceOptions& options) {
    command.add_option("--device", options.selector,
                       "auto, gpu, cpu, or part of 'platform / device'; #2 for the second match");
    command.add_option("--timeout", options.timeoutSeconds, "Give up after this many seconds")
        ->check(CLI::Range(0.001, 1e9).description(""))
        ->excludes("--in-process");
}

void addOptions(CLI::App& command, ExperimentOptions& options) {
    command.add_option("--set", options.settings, "Change a param or a define; for a kernel file, add a define")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    command.add_option("--kernel", options.kernel, "Which kernel of a kernel file (default: the first)");
    command.add_option("--options", options.buildOptions, "More build options, such as '-I include'");
}

void addCsvFlag(CLI::App& command, bool& csv) {
    command.add_flag("--csv", csv, "Print CSV")->excludes("--json");
}

void addColdFlag(CLI::App& command, bool& cold) {
    command.add_flag("--cold", cold, "Empty the device's caches before each timing pass");
}

/// It is a flag, and not an option with an optional value, so that it never takes the file name after it.
void addSanitizeFlag(CLI::App& command, std::optional<SanitizeMethod>& method) {
    const auto choose = [&method](const std::string& value) {
        if (value == nameOf(SanitizeMethod::Oclgrind))
            method = SanitizeMethod::Oclgrind;
        else if (bool isOn = false; CLI::detail::lexical_cast(value, isOn))
            method = isOn ? std::optional(SanitizeMethod::Instrumented) : std::nullopt;
        else
            throw CLI::ValidationError("write it alone, or as --sanitize=oclgrind");
    };
    command.add_flag("--sanitize")
        ->description("Find invalid accesses, races and undefined values; =oclgrind uses that simulator")
        ->each(choose)
        ->excludes("--against");
}

void describeTimeoutOfOnePoint(CLI::App& command) {
    command.get_option("--timeout")->description("Give up on one point after this many seconds");
}

void addOptions(CLI::App& command, DevicesOptions& options) {
    command.add_flag("--all", options.all, "Print every property, not only a summary");
    command.add_flag("--markdown", options.markdown, "Print every property as Markdown")->excludes("--json");
}

void addOptions(CLI::App& command, BuildOptions& options) {
    addOptions(command, options.device);
    command.add_option("FILE", options.file, "An OpenCL C file")->required();
    command.add_option("--options", options.buildOptions, "Build options, such as '-DN=4 -I include'");
}

void addOptions(CLI::App& command, RunOptions& options) {
    addOptions(command, options.device);
    command.add_option("FILE", options.files, "Experiments (.json), or kernel files (.cl) to propose one for")
        ->required();
    addColdFlag(command, options.cold);
    addOptions(command, options.experiment);
    command.add_option("--save", options.saves, "Write a result as .npy, .png, .csv, .tsv, .txt, .bin or .raw")
        ->type_name("BUFFER=FILE")
        ->allow_extra_args(false);
    command
        .add_option("--against", options.against, "Compare with the results of this other device, not with the host")
        ->type_name("DEVICE");
    addSanitizeFlag(command, options.sanitize);
    command.add_flag("--strict", options.strict, "Exit with 1 if a run is unverified");
    command.add_flag("--watch", options.watch, "Run again whenever one of its files changes")->excludes("--in-process");
    command
        .add_option("--samples", options.samples,
                    "Timing passes; 0 for the verdict alone (default: until the median is stable)")
        ->check(CLI::Range(std::size_t{0}, limits::samples).description(""));
    command.add_option("--trace", options.trace, "Write the timeline as a Chrome trace, for Perfetto")
        ->type_name("FILE");
    command.add_option("--junit", options.junit, "Write the verdicts as JUnit XML")
        ->type_name("FILE")
        ->excludes("--watch");
    command.add_flag("--all-devices", options.allDevices, "Run on every device, and print one table")
        ->excludes("--device", "--against", "--watch", "--save", "--trace", "--junit");
}

/// CLI11 would wrap a negative number around.
CLI::Validator countFromZero() {
    return CLI::Range(std::int64_t{0}, std::int64_t{UINT32_MAX}).description("");
}

void addOptions(CLI::App& command, DebugOptions& options) {
    addOptions(command, options.device);
    command.add_option("FILE", options.file, experimentOrKernel)->required();
    command.add_option("--item", options.item, "The work-item to record, by its global id")->type_name("X[,Y[,Z]]");
    command.add_option("--step", options.step, "The launch, by its step from 0 (default: the first launch)")
        ->check(countFromZero());
    command.add_option("--pass", options.pass, "The pass of a launch in a loop, from 0 (default: 0)")
        ->check(countFromZero());
    command
        .add_option("--element", options.element, "Record the work-item that last wrote this scalar, such as 'c[7]'")
        ->type_name("RESULT[INDEX]")
        ->excludes("--item", "--step", "--pass");
    command.add_flag("--only-item", options.onlyItem, "Leave out the rest of the work-group, so that more steps fit");
    command.add_option("--from-step", options.fromStep, "Record a later part, from this step of the work-item on")
        ->type_name("N")
        ->check(countFromZero());
    addOptions(command, options.experiment);
}

void addOptions(CLI::App& command, NewOptions& options) {
    addOptions(command, options.device);
    command.add_option("FILE", options.file, "An OpenCL C file")->required();
    addOptions(command, options.experiment);
}

void addOptions(CLI::App& command, TuneOptions& options) {
    addOptions(command, options.device);
    describeTimeoutOfOnePoint(command);
    command.add_option("FILE", options.file, experimentOrKernel)->required();
    addCsvFlag(command, options.csv);
    addColdFlag(command, options.cold);
    command
        .add_option("--budget", options.budgetSeconds, "Seconds to search (default: 60 for a grid of over 64 points)")
        ->check(CLI::Range(0.001, 1e9).description(""));
    command.add_option("--jobs", options.jobs, "Points to compile at once (default: up to 4, where that saves time)")
        ->check(CLI::Range(std::size_t{1}, std::size_t{64}).description(""))
        ->excludes("--in-process", "--remote", "--via");
    command.get_option("--remote")
        ->description("Use the devices of this host, through ssh; repeat it to spread the sweep");
    command
        .add_option("--runners", options.runners,
                    "Devices of one model to use on each machine, or jobs to start with --via")
        ->check(CLI::Range(std::size_t{1}, std::size_t{256}).description(""))
        ->excludes("--in-process");
    command.add_flag("--fresh", options.fresh, "Do not go on from an unfinished sweep");
    command
        .add_option("--save-best", options.bestFile, "Put this device's best values into a header (.h) or a .json file")
        ->type_name("FILE");
    command
        .add_option("--samples", options.samples, "Timing passes for each point (default: until the median is stable)")
        ->check(CLI::Range(std::size_t{1}, limits::samples).description(""));
    addOptions(command, options.experiment);
}

void addOptions(CLI::App& command, SweepOptions& options) {
    addOptions(command, options.device);
    describeTimeoutOfOnePoint(command);
    command.add_option("FILE", options.file, experimentOrKernel)->required();
    addCsvFlag(command, options.csv);
    addColdFlag(command, options.cold);
    command.add_option("--param", options.param, "The param to double (default: N)")->type_name("NAME");
    addOptions(command, options.experiment);
}

void addOptions(CLI::App& command, ProfileOptions& options) {
    addOptions(command, options.device);
    command.add_option("FILE", options.file, experimentOrKernel)->required();
    command.add_option("--step", options.step, "The launch, by its step from 0 (default: the first launch)")
        ->check(countFromZero());
    command.add_option("--pass", options.pass, "The pass of a launch in a loop, from 0 (default: 0)")
        ->check(countFromZero());
    const auto addSize = [&](const char* name, auto& size, std::uint32_t largest, const char* description) {
        command.add_option(name, size, description)->check(CLI::Range(std::uint32_t{1}, largest).description(""));
    };
    addSize("--lanes", options.lanes, largestModel.lanes,
            "Work-items that run together (default: the device's, or 32)");
    addSize("--sector-bytes", options.model.sectorBytes, largestModel.sectorBytes,
            "The unit of global memory (default: 32)");
    addSize("--banks", options.model.banks, largestModel.banks, "Banks of local memory (default: 32)");
    addSize("--bank-bytes", options.model.bankBytes, largestModel.bankBytes, "The width of a bank (default: 4)");
    command.add_option("--versus", options.versus, "Compare with a variant that has this param or define")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    addColdFlag(command, options.cold);
    command.add_option("--samples", options.samples, "Timing passes; 0 for none (default: until the median is stable)")
        ->check(CLI::Range(std::size_t{0}, limits::samples).description(""));
    addOptions(command, options.experiment);
}

void addOptions(CLI::App& command, CodeOptions& options) {
    addOptions(command, options.device);
    command.add_option("FILE", options.file, experimentOrKernel)->required();
    addOptions(command, options.experiment);
}

void addOptions(CLI::App& command, ExportOptions& options) {
    addOptions(command, options.device);
    command.add_option("--to", options.language, "The program's language")
        ->required()
        ->check(CLI::IsMember(allNames<ExportLanguage>()));
    command.add_option("--out", options.outFolder, "The folder to write it to")->type_name("DIR")->required();
    command.add_flag("--force", options.force, "Overwrite files there that differ");
    command.add_option("FILE", options.file, experimentOrKernel)->required();
    addOptions(command, options.experiment);
}

void addOptions(CLI::App& command, CeilingsOptions& options) {
    addOptions(command, options.device);
}

void addOptions(CLI::App& command, MemoryOptions& options) {
    addOptions(command, options.device);
    addCsvFlag(command, options.csv);
    command.add_option("--largest", options.largestBytes, "The largest size, such as 16MiB (default: 256MiB)")
        ->transform(CLI::AsSizeValue(false).description(""))
        ->check(CLI::Range(std::uint64_t{4096}, std::uint64_t{1} << 36).description(""))
        ->type_name("SIZE");
}

/// It has none of the common options, since the application's output is its own, and it runs on this machine.
void addCaptureCommand(CLI::App& app, Action& chosen) {
    const auto options = std::make_shared<CaptureOptions>();
    CLI::App& command = *app.add_subcommand(
        "capture", "Run an application, list its OpenCL calls, and turn its launches into experiments");
    command.add_option("--out", options->folder, "A new or empty folder for the capture")->type_name("DIR")->required();
    command
        .add_option("--kernel", options->choice.kernels,
                    "Keep this kernel's first launch (default: that of every kernel)")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command.add_option("--launch", options->choice.launches, "Keep the launch with this number, from 0")
        ->check(CLI::Range(std::int64_t{0}, std::int64_t{capturing::mostLogEntries}).description(""))
        ->type_name("N")
        ->allow_extra_args(false);
    command
        .add_option("--budget", options->budgetBytes, "The most memory to keep on disk, such as 500MiB (default: 2GiB)")
        ->transform(CLI::AsSizeValue(false).description(""))
        ->check(CLI::Range(std::uint64_t{0}, std::uint64_t{1} << 50).description(""))
        ->type_name("SIZE");
    command.add_option("COMMAND", options->command, "The application and its arguments, after --")->required();
    command.positionals_at_end();
    command.callback([&chosen, options] { chosen = [options] { return perform(*options); }; });
}

/// If the arguments name this command, parsing them sets `chosen`.
template <class Options>
void addCommand(CLI::App& app, Action& chosen, const char* name, const char* description) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand(name, description);
    addOptions(*command, options->common);
    addOptions(*command, *options);
    command->callback([&chosen, command, options] {
        // An empty host name, as from an unset variable, must be refused and not taken for this machine.
        if (!options->common.hosts.empty())
            runnerCommandsOf(options->common);
        if (options->common.hosts.size() > 1 && command->get_name() != "tune")
            refuse(Code::Usage, {}, "only 'clwb tune' takes --remote more than once");
        chosen = [options] { return perform(*options); };
    });
}

} // namespace

Action parseArguments(int argc, char** argv) {
    CLI::App app("Builds, runs and verifies OpenCL kernels, with no host code to write.", "clwb");
    app.set_version_flag("--version", std::string("clwb ") + productVersion());
    app.require_subcommand(0, 1);
    app.footer("Exit codes: 0 passed, unverified or built; 1 mismatch or kernel fault; 2 invalid input;\n"
               "3 build failed; 4 crashed, timed out, cancelled or driver error.");
    Action chosen;
    addCommand<DevicesOptions>(app, chosen, "devices", "List the OpenCL drivers, platforms and devices");
    addCommand<BuildOptions>(app, chosen, "build", "Compile a kernel file, and show its errors and kernels");
    addCommand<RunOptions>(app, chosen, "run", "Run an experiment, and compare its results with the host's");
    addCaptureCommand(app, chosen);
    addCommand<DebugOptions>(app, chosen, "debug", "List the statements that one work-item ran, with their values");
    addCommand<NewOptions>(app, chosen, "new", "Print a proposed experiment for a kernel file");
    addCommand<TuneOptions>(app, chosen, "tune",
                            "Find the fastest right variant: sweep \"tune\", or else the local size");
    addCommand<SweepOptions>(app, chosen, "sweep", "Time the device and the host as a size grows");
    addCommand<ProfileOptions>(app, chosen, "profile",
                               "Count what each line of a kernel costs, and say what to change");
    addCommand<CodeOptions>(app, chosen, "code", "Show the compiled code, and each kernel's registers and memory");
    addCommand<ExportOptions>(app, chosen, "export", "Write the host program that an experiment stands for");
    addCommand<CeilingsOptions>(app, chosen, "ceilings",
                                "Measure a device's memory bandwidth, arithmetic and launch overhead");
    addCommand<MemoryOptions>(app, chosen, "memory", "Measure which way of making a buffer is the fastest");
    app.add_subcommand("serve", "Be the runner of another clwb or of the window")->callback([&chosen] {
        chosen = []() -> int { serve(); };
    });

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return [] { return 0; };
    } catch (const CLI::ParseError& error) {
        refuse(Code::Usage, {}, std::string(error.what()) + " (see clwb --help)");
    }
    if (!chosen)
        refuse(Code::Usage, {}, "say what to do, as in 'clwb run FILE.json' or 'clwb devices' (see clwb --help)");
    return chosen;
}

} // namespace clwb::cli
