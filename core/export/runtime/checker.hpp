// The part of an exported C++ program that checks the results. Its sections work as those of helpers.hpp do.
#pragma once

#include "core/export/runtime/helpers.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <optional>

// helper: Regions
// For each region, the index of its first value and its count of values.
using Regions = std::vector<std::array<int64_t, 2>>;

// helper: Guards
// Makes buffers with a pattern after their end, and finds the writes that a kernel should not have made.
struct Guards {
    // `writable` lists the regions that may change; by default, all of `host`.
    template <class T> cl::Buffer buffer(const char* name, cl_mem_flags flags, const Array<T>& host,
                                         std::optional<Regions> writable = {}) {
        const size_t bytes = host.size_bytes();
        const Array<cl_uchar> whole({reinterpret_cast<cl_uchar*>(host.data()), bytes + GUARD_BYTES}, host.owner);
        for (size_t i = 0; i < GUARD_BYTES; ++i)
            whole[bytes + i] = 0x3c + random_bits(watched.size(), i) % 4;
        const bool takes_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
        const cl::Buffer made(queue.getInfo<CL_QUEUE_CONTEXT>(), flags, whole.size(),
                              takes_pointer ? whole.data() : nullptr);
        if (!takes_pointer && GUARD_BYTES > 0)
            write_staged(queue, made, whole.last(GUARD_BYTES), bytes);
        watched.push_back({name, made, copy_of(whole), {}});
        for (const auto& [first, count] : writable.value_or(Regions{{0, int64_t(host.size())}}))
            watched.back().writable.push_back({first * sizeof(T), count * sizeof(T)});
        return made;
    }

    bool intact() const {
        bool all = true;
        for (const auto& [name, buffer, before, writable] : watched) {
            const auto now = empty_like(before);
            read_staged(queue, buffer, now);
            for (const auto& [first, bytes] : writable)
                assign(part_of(now, first, bytes), part_of(before, first, bytes));
            if (!same_bits(now, before)) {
                std::cout << name << ": written past its end, or outside what the kernel may write\n";
                all = false;
            }
        }
        return all;
    }

    struct Watched {
        std::string name;
        cl::Buffer buffer;
        Array<cl_uchar> before;
        std::vector<std::array<size_t, 2>> writable;
    };
    cl::CommandQueue queue;
    std::vector<Watched> watched = {};
};

// helper: text_of
template <class T> std::string text_of(T value) {
    char text[32];
    if constexpr (std::is_integral_v<T>)
        return std::to_string(value);
    std::snprintf(text, sizeof text, "%.*g", sizeof(T) == 8 ? 17 : 9, double(value));
    return text;
}

// helper: show
template <class T> void show(const char* name, const Array<T>& values) {
    std::cout << name << ": not compared; starts with";
    for (size_t i = 0; i < std::min<size_t>(values.size(), 8); ++i)
        std::cout << ' ' << text_of(values[i]);
    std::cout << '\n';
}

// helper: Tolerance
// A float passes within abs + rel * |expected|, or within ulp units in the last place.
struct Tolerance {
    std::optional<double> abs = {}, rel = {};
    std::optional<uint64_t> ulp = {};

    // Without ulp, rel defaults by type, and abs to rel times the median magnitude in a sample of what is expected.
    template <class T> void set_defaults(const Array<T>& want) {
        if (ulp)
            return;
        const size_t samples = std::min<size_t>(want.size(), 1024);
        std::vector<double> sizes;
        for (size_t k = 0; k < samples; ++k) {
            const double value = want[k * want.size() / samples + random_bits(0, k) % (want.size() / samples)];
            if (std::isfinite(value) && value != 0)
                sizes.push_back(std::abs(value));
        }
        std::ranges::sort(sizes);
        rel = rel.value_or(sizeof(T) == 2 ? 2e-3 : sizeof(T) == 4 ? 1e-5 : 1e-12);
        abs = abs.value_or(sizes.empty() ? 0 : *rel * sizes[(sizes.size() - 1) / 2]);
    }

    template <class T> bool allows(T got, T want) const {
        if constexpr (std::is_integral_v<T>)
            return got == want;
        const double g = got, w = want;
        if (!std::isfinite(g) || !std::isfinite(w))
            return bits_of(got) != poison_bits<T> && (g == w || (std::isnan(g) && std::isnan(w)));
        const uint64_t a = bits_of(T(std::abs(g))), b = bits_of(T(std::abs(w)));
        const uint64_t apart = (g < 0) != (w < 0) ? a + b : std::max(a, b) - std::min(a, b);
        return std::abs(g - w) <= abs.value_or(0) + rel.value_or(0) * std::abs(w) || (ulp && apart <= *ulp);
    }
};

// helper: left_alone
// Marks what the reference did not write. `want` is its result on poison, and `again` on the inverted poison.
template <class T> Array<bool> left_alone(const Array<T>& want, const Array<T>& again, bool& sound) {
    return values_of<bool>(want.size(), [&](size_t i) {
        const bool untouched =
            bits_of(want[i]) == poison_bits<T> && bits_of(again[i]) == bits_of(from_bits<T>(~poison_bits<T>));
        sound &= untouched || bits_of(want[i]) == bits_of(again[i]); // false if the reference read the poison
        return untouched;
    });
}

// helper: Check
struct Check {
    template <class T> void compare(const char* name, const Array<T>& got, const Array<T>& want,
                                    Tolerance tolerance = {}, const Array<bool>& skipped = {}) {
        if (got.size() != want.size())
            throw std::length_error(std::string(name) + " and its expected values differ in length");
        tolerance.set_defaults(want);
        size_t count = 0, wrong = 0;
        for (size_t i = 0; i < got.size(); ++i) {
            if (!skipped.empty() && skipped[i])
                continue;
            ++count;
            if (!tolerance.allows(got[i], want[i]) && ++wrong <= 5)
                std::cout << name << '[' << i << "] is "
                          << (bits_of(got[i]) == poison_bits<T> ? "unwritten" : text_of(got[i])) << ", expected "
                          << text_of(want[i]) << '\n';
        }
        std::cout << name << ": " << count - wrong << " of " << count << " match\n";
        compared += count;
        mismatches += wrong;
    }

    // Prints the verdict, and gives the exit code.
    int verdict(bool intact = true) const {
        const bool failed = mismatches > 0 || !intact;
        std::cout << (failed          ? "Failed\n"
                      : !sound        ? "Unverified: the reference writes nothing, or reads a buffer that has no fill\n"
                      : compared == 0 ? "Unverified: nothing was compared\n"
                                      : "Passed\n");
        return failed ? 1 : 0;
    }

    size_t compared = 0, mismatches = 0;
    bool sound = true;
};
