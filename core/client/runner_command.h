#pragma once

#include <map>
#include <string>
#include <vector>

namespace clwb {

struct RunnerCommand {
    std::vector<std::string> arguments;             ///< such as {"/usr/bin/clwb", "serve"}
    std::map<std::string, std::string> environment; ///< laid over this process's own
    std::string host;                               ///< unless the runner is a plain child: see remoteRunner()
    bool isScheduled = false; ///< it is a command of the user's, which may wait in a queue for any time
};

} // namespace clwb
