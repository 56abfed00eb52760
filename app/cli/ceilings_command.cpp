#include "app/cli/ceilings_command.h"

#include "app/cli/connection.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/report/report_json.h"
#include "core/report/roofline.h"

#include <nlohmann/json.hpp>

namespace clwb::cli {

int perform(const CeilingsOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const CeilingsReply reply = client.measureCeilings(options.device.selector, calls);
    if (options.common.json)
        print(jsonText(toJson(reply)));
    else if (reply.ceilings)
        print(formatted("{}\n{}\nLater runs on this device are shown as a share of these.\n",
                        reply.devices.front().label(), ceilingsText(*reply.ceilings)));
    else
        printReport(reportOf(reply), false);
    return exitCodeOf(reply.status);
}

} // namespace clwb::cli
