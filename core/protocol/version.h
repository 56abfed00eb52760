#pragma once

namespace clwb {

/// The release, such as "0.1.0". A runner must be of the same one as its client.
const char* productVersion();

} // namespace clwb
