#pragma once

#include "core/base/json.h"
#include "core/report/page.h"
#include "core/report/replies.h"

namespace clwb {

// The public JSON of `--json`, which the runner's replies use too. Reading throws a std::exception for other JSON.

Json toJson(const Report& report);
void fromJson(const Json& json, Report& report);

Json toJson(const TimingReply& reply);
void fromJson(const Json& json, TimingReply& reply);

// `clwb code` and `clwb ceilings` print every key that a report has, so these two add the rest as empty values.
Json toJson(const CodeReply& reply);
void fromJson(const Json& json, CodeReply& reply);
Json toJson(const CeilingsReply& reply);
void fromJson(const Json& json, CeilingsReply& reply);

Json toJson(const Page& page);
void fromJson(const Json& json, Page& page);

} // namespace clwb
