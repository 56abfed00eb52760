#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clwb {

// Quantities and hints as people read them, the same in the window and in the terminal.

std::string grouped(std::uint64_t value);                        ///< "2,048"
std::string counted(std::uint64_t count, std::string_view noun); ///< "1 element", "2,048 elements"
std::string bytesText(std::uint64_t bytes);                      ///< "8 KiB"
std::string durationText(double nanoseconds);                    ///< "12.4 µs"
std::string rateText(double bytes, double nanoseconds);          ///< "6.52 GB/s"

/// The text in quotes, cut short if it is too long for a message.
std::string inQuotes(std::string_view text);

/// A hint for a misspelt word: "did you mean 'expect'?", or else the valid choices.
std::string choiceHint(std::string_view word, const std::vector<std::string>& choices);

} // namespace clwb
