#include "app/cli/ceilings_command.h"

#include "app/cli/connection.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/report/roofline.h"

namespace clwb::cli {

int perform(const CeilingsOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const Report report = client.measureCeilings(options.device.selector, calls);
    if (options.common.json || !report.ceilings)
        return printReport(report, options.common.json);
    print(formatted("{}\n{}\nLater runs on this device are shown as a share of these.\n",
                    report.devices.front().label(), ceilingsText(*report.ceilings)));
    return 0;
}

} // namespace clwb::cli
