#include "core/platform/descriptor.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <stdexcept>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>

namespace clwb {
namespace {

int numberOf(StandardStream stream) {
    constexpr std::array numbers{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    return numbers[static_cast<std::size_t>(stream)];
}

} // namespace

bool isTerminal(StandardStream stream) {
    return ::isatty(numberOf(stream)) != 0;
}

void occupyClosedStreams() {
    for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (::fcntl(number, F_GETFD) < 0)
            ::open("/dev/null", O_RDONLY); // takes the lowest free number
}

Descriptor::~Descriptor() {
    if (m_number >= 0)
        ::close(m_number);
}

Descriptor Descriptor::duplicate(StandardStream stream) {
    return Descriptor(::fcntl(numberOf(stream), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

Descriptor Descriptor::emptyInput() {
    return Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC));
}

std::size_t Descriptor::readSome(char* to, std::size_t capacity) const {
    ssize_t count = 0;
    do
        count = ::read(m_number, to, capacity);
    while (count < 0 && errno == EINTR);
    return count < 0 ? 0 : static_cast<std::size_t>(count);
}

bool Descriptor::writeAll(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(m_number, bytes.data(), bytes.size());
        if (count >= 0)
            bytes.remove_prefix(static_cast<std::size_t>(count));
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void Descriptor::replace(StandardStream stream) const {
    ::dup2(m_number, numberOf(stream));
}

std::size_t Descriptor::sendSome(std::string_view bytes) const {
    const ssize_t count = ::send(m_number, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    return count < 0 ? 0 : static_cast<std::size_t>(count);
}

void Descriptor::finishSending() const {
    ::shutdown(m_number, SHUT_WR);
}

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        throwSystemError();
    readEnd = Descriptor(ends[0]);
    writeEnd = Descriptor(ends[1]);
}

void throwSystemError() {
    throw std::runtime_error(std::generic_category().message(errno));
}

} // namespace clwb
