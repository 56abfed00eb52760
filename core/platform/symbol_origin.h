#pragma once

#include <filesystem>

namespace clwb {

/// The file of the loaded library from which this process takes the symbol. Empty if no library defines it.
std::filesystem::path libraryDefining(const char* symbol);

} // namespace clwb
