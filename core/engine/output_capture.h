#pragma once

#include "core/base/limits.h"
#include "core/platform/descriptor.h"

#include <string>
#include <thread>

namespace clwb {

/// Collects what is written to a standard stream. A thread keeps reading, so that a kernel's printf never blocks.
class OutputCapture {
public:
    /// Kernels print to standard output. Oclgrind writes its findings to standard error.
    explicit OutputCapture(StandardStream stream = StandardStream::Output, std::size_t limit = limits::outputBytes);
    ~OutputCapture();

    /// Restores the stream and returns the text, cut at the limit with a line that says so.
    std::string finish();

private:
    StandardStream m_stream;
    Descriptor m_original;
    Descriptor m_readEnd;
    std::string m_text;
    std::size_t m_totalBytes = 0;
    std::thread m_reader;
};

} // namespace clwb
