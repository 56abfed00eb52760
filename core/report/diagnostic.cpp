#include "core/report/diagnostic.h"

namespace clwb {

int exitCodeOf(Status status) {
    switch (status) {
    case Status::Passed:
    case Status::Unverified:
    case Status::Built:
        return 0;
    case Status::KernelFault:
    case Status::Mismatch:
        return 1;
    case Status::Invalid:
        return 2;
    case Status::BuildFailed:
        return 3;
    case Status::Crashed:
    case Status::TimedOut:
    case Status::Cancelled:
    case Status::DriverError:
        break;
    }
    return 4;
}

std::string Diagnostic::place() const {
    if (file.empty())
        return pointer;
    std::string text = file;
    if (line > 0)
        text.append(":").append(std::to_string(line));
    if (line > 0 && column > 0)
        text.append(":").append(std::to_string(column));
    return text;
}

void refuse(Code code, std::string pointer, std::string message) {
    throw Failure(Status::Invalid, {.code = code, .message = std::move(message), .pointer = std::move(pointer)});
}

void refuse(std::string pointer, std::string message) {
    refuse(Code::InvalidExperiment, std::move(pointer), std::move(message));
}

std::string pointerTo(const std::string& pointer, std::string_view key) {
    std::string result = pointer + "/";
    for (const char c : key)
        result += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
    return result;
}

std::string pointerTo(const std::string& pointer, std::size_t index) {
    return pointer + "/" + std::to_string(index);
}

} // namespace clwb
