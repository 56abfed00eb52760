#pragma once

#include <string>

namespace clwb {

enum class ReferenceLanguage { C, Python };

/// By the file's ending.
ReferenceLanguage languageOfReference(const std::string& fileName);
/// ".c" or ".py".
std::string endingOf(ReferenceLanguage language);

} // namespace clwb
