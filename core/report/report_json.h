#pragma once

#include "core/base/json.h"
#include "core/report/page.h"
#include "core/report/report.h"

namespace clwb {

// The public JSON of `--json`, which the runner's replies use too. Reading throws a std::exception for other JSON.

Json toJson(const Report& report);
void fromJson(const Json& json, Report& report);

Json toJson(const Page& page);
void fromJson(const Json& json, Page& page);

} // namespace clwb
