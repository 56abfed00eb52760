#pragma once

#include "core/base/limits.h"
#include "core/platform/descriptor.h"

#include <string>
#include <thread>

namespace clwb {

/// Takes over descriptor 1, where drivers send a kernel's printf, and drains it so that a kernel never blocks on it.
class OutputCapture {
public:
    /// Oclgrind reports on descriptor 2 instead.
    explicit OutputCapture(int descriptor = 1, std::size_t limit = limits::outputBytes);
    ~OutputCapture();

    /// Gives the descriptor back and returns what came, cut at the limit with a line that says so.
    std::string finish();

private:
    int m_descriptor;
    Descriptor m_original;
    Descriptor m_readEnd;
    std::string m_text;
    std::size_t m_totalBytes = 0;
    std::thread m_reader;
};

} // namespace clwb
