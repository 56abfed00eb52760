#pragma once

#include <string_view>
#include <utility>

namespace clwb {

enum class StandardStream { Input, Output, Error };

bool isTerminal(StandardStream stream);

/// Puts a descriptor that cannot be written in the place of each closed standard stream. The next file or socket would
/// otherwise get that number, and with it the stream's output. Call it before anything is opened.
void occupyClosedStreams();

/// Owns a POSIX file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor();

    /// A copy of the stream's descriptor that child processes do not inherit.
    static Descriptor duplicate(StandardStream stream);
    /// A descriptor that is always at the end of its input.
    static Descriptor emptyInput();

    int number() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

    /// Waits for some bytes and returns how many came: 0 at the end, or after an error.
    std::size_t readSome(char* to, std::size_t capacity) const;
    /// False, with errno set, if not all could be written.
    bool writeAll(std::string_view bytes) const;
    /// Makes the stream read from or write to what this descriptor does.
    void replace(StandardStream stream) const;

    /// Sends as much as a socket takes without waiting, and returns how much that was: 0 if its peer is gone.
    std::size_t sendSome(std::string_view bytes) const;
    /// Ends the input of a socket's peer. The socket can still be read.
    void finishSending() const;

private:
    int m_number;
};

struct Pipe {
    Pipe();

    Descriptor readEnd;
    Descriptor writeEnd;
};

/// Throws std::runtime_error with the text of errno.
[[noreturn]] void throwSystemError();

} // namespace clwb
