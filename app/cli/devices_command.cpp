#include "app/cli/devices_command.h"

#include "app/cli/connection.h"
#include "app/cli/terminal.h"
#include "core/queries/info_rows.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb::cli {

int perform(const DevicesOptions& options) {
    auto [client, calls] = connect(options.common);
    const DeviceListing listing = client.listDevices(options.common.json || options.all || options.markdown, calls);
    if (options.common.json)
        print(jsonText(toJson(listing)));
    else
        print(options.markdown ? markdownOf(listing) : listingText(listing, options.all));
    const bool failed = std::ranges::count(listing.diagnostics, Severity::Error, &Diagnostic::severity) > 0;
    return failed ? exitCodeOf(Status::DriverError) : 0;
}

} // namespace clwb::cli
