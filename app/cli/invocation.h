#pragma once

#include "core/client/client.h"

#include <optional>
#include <string>
#include <vector>

namespace clwb::cli {

enum class Verb { Devices, Build, Run, New, Tune, Sweep, Ceilings, Code, Memory, Export, Serve };

/// What the command line asks for.
struct Invocation {
    Verb verb = Verb::Devices;
    bool json = false;
    bool inProcess = false;
    bool all = false;
    bool markdown = false;
    bool csv = false;
    std::uint64_t largestBytes = usualLargestBytes;
    std::string trace;
    std::string kernel;
    std::string against;
    std::vector<std::string> saves; ///< BUFFER=FILE
    bool watch = false;
    bool sanitize = false;
    bool cold = false;
    bool allDevices = false;
    std::string param = "N";
    std::optional<double> budgetSeconds;
    std::optional<std::size_t> jobs;
    std::string file;
    std::vector<std::string> files; ///< of `run`, whose first is `file`
    std::string junit;
    std::string language; ///< of an export
    std::string outFolder;
    bool force = false;
    std::string remote;
    bool copyClwb = false;
    std::string device;
    std::string options;
    std::vector<std::string> settings; ///< NAME=VALUE
    std::optional<std::size_t> samples;
    std::optional<double> timeoutSeconds;
};

/// Nothing if it has printed the help or the version. Throws a `usage` Failure.
std::optional<Invocation> parseArguments(int argc, char** argv);

} // namespace clwb::cli
