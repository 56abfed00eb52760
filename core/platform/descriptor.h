#pragma once

#include <string_view>
#include <utility>

namespace clwb {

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

    /// A copy of another descriptor that child processes do not inherit.
    static Descriptor duplicate(int number);

    int number() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

    /// Waits for some bytes and returns how many came: 0 at the end, or after an error.
    std::size_t readSome(char* to, std::size_t capacity) const;
    /// False, with errno set, if not all could be written.
    bool writeAll(std::string_view bytes) const;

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
