#pragma once

#include <map>
#include <string>
#include <vector>

namespace clwb {

struct RunnerCommand {
    std::vector<std::string> arguments;             ///< such as {"/usr/bin/clwb", "serve"}
    std::map<std::string, std::string> environment; ///< laid over this process's own
    std::string host;                               ///< if the command is ssh: see remoteRunner()
};

} // namespace clwb
