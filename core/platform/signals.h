#pragma once

#include <memory>
#include <stop_token>

namespace clwb {

/// The first SIGINT (Ctrl+C) or SIGTERM requests a stop, and the second ends the process with `exitCode`. Call it once,
/// before any other thread starts.
std::stop_token stopOnInterrupt(int exitCode);

/// While this object lives, an integer division by zero ends the process. PoCL and Intel's runtime install a
/// handler that skips the instruction, which would give wrong expected values and no error.
class DivisionTrap {
public:
    DivisionTrap();
    ~DivisionTrap();
    DivisionTrap(const DivisionTrap&) = delete;
    DivisionTrap& operator=(const DivisionTrap&) = delete;

private:
    std::unique_ptr<struct SavedAction> m_saved;
};

} // namespace clwb
