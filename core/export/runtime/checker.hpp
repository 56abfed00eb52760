// The part of an exported C++ program that checks the results. Its sections work as those of helpers.hpp do.
#pragma once

#include "core/export/runtime/helpers.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <optional>

// Export writes these constants with the engine's values. The values here only let this file compile by itself.
constexpr size_t MOST_PATTERNS = 1, ENOUGH_UNEXPLAINED = 1, LARGEST_EXACT_CODE = 1, JUMP_PERCENT = 1;

// helper: text_of
template <class T> std::string text_of(T value) {
    char text[32];
    if constexpr (std::is_integral_v<T>)
        return std::to_string(value);
    std::snprintf(text, sizeof text, "%.*g", sizeof(T) == 8 ? 17 : 9, double(value));
    return text;
}

// helper: distance_between
// Exact for integers of any size and sign, until the result is rounded to a double.
template <class T> double distance_between(T a, T b) {
    return double(uint64_t(std::max(a, b)) - uint64_t(std::min(a, b)));
}

// helper: keep_unexpected
// A narrow integer's poison may be within `abs` of the expected value. Such an element starts with another value
// instead. Returns how many were changed.
template <class T> size_t keep_unexpected(const Array<T>& start, const Array<T>& expected, double abs = 0) {
    size_t changed = 0;
    for (size_t i = 0; i < start.size(); ++i) {
        if (distance_between(start[i], expected[i]) <= abs) {
            start[i] = bits_of(start[i]) == poison_bits<T> ? ~start[i] : start[i] + 1;
            ++changed;
        }
    }
    return changed;
}

// helper: until_unchanged
// Repeats `change` while it changes anything, but no more often than a byte has values.
void until_unchanged(auto change) {
    for (int round = 0; round <= UINT8_MAX; ++round)
        if (change() == 0)
            return;
}

// helper: both_unwritten
// Marks what neither this run nor the run that saved `want` wrote. `start` holds what a trial used in place of poison.
template <class T> Array<bool> both_unwritten(const Array<T>& got, const Array<T>& want, const Array<T>& start = {}) {
    const bool was_inverted = std::is_integral_v<T> && sizeof(T) < 4; // since the poison itself is expected
    const uint64_t unwritten = was_inverted ? bits_of(from_bits<T>(~poison_bits<T>)) : poison_bits<T>;
    return values_of<bool>(got.size(), [&](size_t i) {
        return bits_of(want[i]) == poison_bits<T> &&
               (bits_of(got[i]) == unwritten || (!start.empty() && bits_of(got[i]) == bits_of(start[0])));
    });
}

// helper: left_alone
// Marks what the reference did not compute. `want` is its result on poison, and `again` on the inverted poison.
template <class T> Array<bool> left_alone(const Array<T>& want, const Array<T>& again) {
    return values_of<bool>(want.size(), [&](size_t i) {
        return bits_of(want[i]) == poison_bits<T> && bits_of(again[i]) != poison_bits<T>;
    });
}

// helper: ignores_poison
// Whether each value is the same in the reference's two runs, or untouched in both.
template <class T> bool ignores_poison(const Array<T>& want, const Array<T>& again) {
    const uint64_t inverse = bits_of(from_bits<T>(~poison_bits<T>));
    for (size_t i = 0; i < want.size(); ++i)
        if (const uint64_t first = bits_of(want[i]), second = bits_of(again[i]);
            first != second && (first != poison_bits<T> || second != inverse))
            return false;
    return true;
}

// helper: has_no_nan
template <class T> bool has_no_nan(const Array<T>& values) {
    return std::ranges::none_of(values, [](T value) { return std::isnan(double(value)); });
}

// helper: typical_size
// The median magnitude in a sample of the values, without zeros and infinities.
template <class T> double typical_size(const Array<T>& values) {
    const size_t samples = std::min<size_t>(values.size(), 1024);
    std::vector<double> sizes;
    for (size_t k = 0; k < samples; ++k) {
        const double value = values[k * values.size() / samples + random_bits(0, k) % (values.size() / samples)];
        if (std::isfinite(value) && value != 0)
            sizes.push_back(std::abs(value));
    }
    std::ranges::sort(sizes);
    return sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
}

// helper: Tolerance
// An integer passes within abs. A float passes within abs + rel * |expected|, or within ulp units in the last place.
struct Tolerance {
    double abs = 0, rel = 0;
    uint64_t ulp = 0;

    template <class T> bool allows(T got, T want) const {
        if constexpr (std::is_integral_v<T>) {
            const bool is_unwritten = sizeof(T) >= 4 && bits_of(got) == poison_bits<T>;
            return got == want || (distance_between(got, want) <= abs && !is_unwritten);
        }
        const double g = got, w = want;
        if (!std::isfinite(g) || !std::isfinite(w))
            return bits_of(got) != poison_bits<T> && (g == w || (std::isnan(g) && std::isnan(w)));
        const uint64_t a = bits_of(T(std::abs(g))), b = bits_of(T(std::abs(w)));
        const uint64_t apart = (g < 0) != (w < 0) ? a + b : std::max(a, b) - std::min(a, b);
        return std::abs(g - w) <= abs + rel * std::abs(w) || apart <= ulp;
    }
};

// helper: Check
// Collects what one run of the steps shows.
struct Check {
    // Returns how many values were compared.
    template <class T> size_t compare(const std::string& name, const Array<T>& got, const Array<T>& want,
                                      Tolerance tolerance = {}, const Array<bool>& skipped = {}) {
        if (got.size() != want.size())
            throw std::length_error(name + " and its expected values differ in length");
        size_t count = 0, wrong = 0;
        for (size_t i = 0; i < got.size(); ++i) {
            if (!skipped.empty() && skipped[i])
                continue;
            ++count;
            if (!tolerance.allows(got[i], want[i]) && ++wrong <= 5) {
                text += name + "[" + text_of(i) + "] is ";
                text += bits_of(got[i]) == poison_bits<T> ? "unwritten" : text_of(got[i]);
                text += ", expected " + text_of(want[i]) + "\n";
            }
        }
        text += name + ": " + text_of(count - wrong) + " of " + text_of(count) + " match\n";
        compared += count;
        mismatches += wrong;
        return count;
    }

    // Unless the condition holds, values that match prove nothing.
    void require(bool condition, const char* why_not) {
        if (!condition && why_unverified.empty())
            why_unverified = why_not;
    }

    bool failed() const { return mismatches > 0 || unexplained > 0 || !faults.empty(); }

    // Prints the verdict, and gives the exit code.
    int verdict() {
        require(reference_ignores_poison, "the reference reads a buffer that has no fill");
        require(compared > 0, "nothing was compared");
        std::cout << text << faults;
        std::cout << (failed()                 ? "Failed"
                      : why_unverified.empty() ? "Passed"
                                               : "Unverified: " + why_unverified)
                  << '\n';
        return failed() ? 1 : 0;
    }

    size_t compared = 0, mismatches = 0, unexplained = 0;
    bool reference_ignores_poison = true;
    std::string text, faults, why_unverified;
};

// helper: show
template <class T> void show(Check& check, const std::string& name, const Array<T>& values) {
    check.text += name + ": not compared; starts with";
    for (size_t i = 0; i < std::min<size_t>(values.size(), 8); ++i)
        check.text += " " + text_of(values[i]);
    check.text += "\n";
}

// helper: Regions
// For each region, the index of its first value and its count of values.
using Regions = std::vector<std::array<int64_t, 2>>;

// helper: guard_within
// Shortens a guard, so that with its buffer it stays within this limit of every device.
size_t guard_within(const cl::Context& context, cl_device_info limit, size_t buffer_bytes, size_t guard_bytes) {
    for (const cl::Device& device : context.getInfo<CL_CONTEXT_DEVICES>()) {
        cl_ulong most = 0;
        device.getInfo(limit, &most);
        guard_bytes = std::min<size_t>(guard_bytes, most > buffer_bytes ? most - buffer_bytes : 0);
    }
    return guard_bytes;
}

// helper: guard_values
// Numbers of both signs and of middling size, so that nearly any arithmetic on them changes some.
template <class T> Array<T> guard_values(size_t count, uint64_t seed) {
    const uint64_t choices = sizeof(T) == 1 ? 100 : sizeof(T) == 2 ? 900 : 30000;
    return values_of<T>(count, [&](size_t i) {
        const uint64_t bits = random_bits(seed, i);
        const int64_t whole = int64_t(20 + bits % choices) * (bits >> 63 ? -1 : 1);
        const double between = double(whole) + 0.5;
        return std::is_integral_v<T> ? T(whole) : T(between);
    });
}

// helper: Guards
// Makes buffers with a pattern after their end, and finds the writes that a kernel should not have made.
struct Guards {
    // `writable` lists the regions that may change; by default, all of `host`.
    template <class T> cl::Buffer buffer(const char* name, cl_mem_flags flags, const Array<T>& host, size_t guard_bytes,
                                         std::optional<Regions> writable = {}) {
        const Array<cl_uchar> whole = with_guard(host, guard_bytes);
        const size_t bytes = host.size_bytes();
        const bool takes_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
        const cl::Buffer made(queue.getInfo<CL_QUEUE_CONTEXT>(), flags, whole.size(),
                              takes_pointer ? whole.data() : nullptr);
        if (!takes_pointer && whole.size() > bytes)
            write_staged(queue, made, part_of(whole, bytes, whole.size() - bytes), bytes);
        watch(name, host, whole, writable, [queue = queue, made](const auto& to) { read_staged(queue, made, to); });
        return made;
    }

    // Puts a guard into the room after `host`, and gives the bytes of both.
    template <class T> Array<cl_uchar> with_guard(const Array<T>& host, size_t guard_bytes) const {
        const size_t bytes = host.size_bytes();
        guard_bytes = guard_within(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_DEVICE_MAX_MEM_ALLOC_SIZE, bytes, guard_bytes);
        const Array<T> guard = guard_values<T>(guard_bytes / sizeof(T), watched.size());
        const Array<cl_uchar> whole({reinterpret_cast<cl_uchar*>(host.data()), bytes + guard.size_bytes()}, host.owner);
        std::memcpy(whole.data() + bytes, guard.data(), guard.size_bytes());
        return whole;
    }

    template <class T> void watch(const char* name, const Array<T>& host, const Array<cl_uchar>& whole,
                                  const std::optional<Regions>& writable, auto read_into) {
        watched.push_back({name, read_into, host.size_bytes(), copy_of(whole), {}});
        for (const auto& [first, count] : writable.value_or(Regions{{0, int64_t(host.size())}}))
            watched.back().writable.push_back({first * sizeof(T), count * sizeof(T)});
    }

    void inspect(Check& check) const {
        for (const auto& [name, read_into, size, before, writable] : watched) {
            const auto now = empty_like(before);
            read_into(now);
            for (const auto& [first, bytes] : writable)
                assign(part_of(now, first, bytes), part_of(before, first, bytes));
            if (!same_bits(part_of(now, 0, size), before))
                check.faults += name + ": written where it is READ_ONLY, or where no step may write\n";
            else if (!same_bits(now, before))
                check.faults += name + ": written past its end\n";
        }
    }

    struct Watched {
        std::string name;
        std::function<void(const Array<cl_uchar>&)> read_into;
        size_t size;
        Array<cl_uchar> before;
        std::vector<std::array<size_t, 2>> writable;
    };
    cl::CommandQueue queue;
    std::vector<Watched> watched = {};
};

// helper: guarded_svm
// As Guards::buffer, for shared virtual memory that has room for the guard.
template <class T> cl_uchar* guarded_svm(Guards& guards, const char* name, cl_uchar* svm, const Array<T>& host,
                                         size_t guard_bytes, std::optional<Regions> writable = {}) {
    const Array<cl_uchar> whole = guards.with_guard(host, guard_bytes);
    write_svm(guards.queue, svm, whole).wait();
    guards.watch(name, host, whole, writable,
                 [queue = guards.queue, svm](const auto& to) { read_svm(queue, svm, to).wait(); });
    return svm;
}

// helper: Trial
// How a further run of the steps differs from the first one.
struct Trial {
    double step = 0;        // each float input is multiplied by 1 + step or 1 - step
    uint64_t pattern = 0;   // which set of random signs chooses between the two
    std::string start = {}; // "high", "low" or "zero": what the buffers without a fill start with
};

// helper: nudge
template <class T> void nudge(const Trial& trial, const Array<T>& floats, uint64_t seed) {
    seed = random_bits(seed, trial.pattern);
    for (size_t i = 0; trial.step != 0 && i < floats.size(); ++i) {
        const T nudged = T(double(floats[i]) * (random_bits(seed, i) & 1 ? 1 + trial.step : 1 - trial.step));
        const double value = floats[i];
        const bool is_code = std::abs(value) <= LARGEST_EXACT_CODE && value == std::trunc(value); // a mask or a label
        if (std::isfinite(double(nudged)) && !is_code)
            floats[i] = nudged;
    }
}

// helper: refill
template <class T> Array<T> refill(const Trial& trial, const Array<T>& values, auto high, auto low, auto zero) {
    if (!trial.start.empty())
        std::ranges::fill(values, trial.start == "high" ? T(high) : trial.start == "low" ? T(low) : T(zero));
    return values;
}

// helper: Rounding
// Rounding explains an error of rel * |expected| + floor + gain * (the value's change when the inputs are nudged).
struct Rounding {
    double rel = 0, floor = 0, gain = 0;
};

// helper: Doubts
// The floats of the first run that are wrong unless rounding explains their error.
struct Doubts {
    template <class T> void add(const std::string& name, const Array<T>& got, const Array<T>& want, Rounding rounding,
                                const Array<bool>& skipped = {}) {
        const auto [entry, is_first_run] =
            results.try_emplace(name, Result{rounding, typical_size(want) / 100 * JUMP_PERCENT, {}});
        for (size_t i = 0; is_first_run && i < got.size(); ++i) {
            const double g = got[i], w = want[i], excess = std::abs(g - w) - rounding.rel * std::abs(w);
            if (excess > rounding.floor && (skipped.empty() || !skipped[i]))
                entry->second.values.push_back({i, g, w, excess});
        }
    }

    // Keeps the values whose change shows how much rounding can do to a result.
    template <class T> void probe(const std::string& name, const Array<T>& values) {
        probes[name] = values_of<double>(values.size(), [&](size_t i) { return values[i]; });
    }

    size_t count() const {
        size_t total = 0;
        for (const auto& entry : results)
            total += entry.second.values.size();
        return total;
    }

    // Counts the doubts that are left as wrong, unless the check has failed already.
    void reject(Check& check) const {
        if (check.failed())
            return;
        for (const auto& [name, result] : results) {
            if (result.values.empty())
                continue;
            const Value& first = result.values.front();
            check.text +=
                name + ": " + text_of(result.values.size()) + " of those differ by more than rounding explains; ";
            check.text += name + "[" + text_of(first.index) + "] is " + text_of(first.got);
            check.text += ", expected " + text_of(first.want) + "\n";
        }
        check.unexplained = count();
    }

    struct Value {
        size_t index;
        double got, want, excess;
    };
    struct Result {
        Rounding rounding;
        double jump; // a change as large as this is no rounding
        std::vector<Value> values;
    };
    std::map<std::string, Result> results;
    std::map<std::string, Array<double>> probes;
};

// helper: explain_by_nudging
// Drops each doubt that some pattern of nudges explains in both directions. A jump, as in floor(), shows in only one.
void explain_by_nudging(Doubts& doubts, const Check& check, double step, auto run_steps) {
    const auto plain = doubts.probes;
    const auto probes_of = [&](const Trial& trial) {
        run_steps(trial);
        return doubts.probes;
    };
    for (size_t pattern = 0; pattern < MOST_PATTERNS && !check.failed() && doubts.count() > 0; ++pattern) {
        const size_t before = doubts.count();
        try {
            const std::array nudged{probes_of({step, pattern}), probes_of({-step, pattern})};
            for (auto& entry : doubts.results) {
                const std::string& name = entry.first;
                const Rounding& rounding = entry.second.rounding;
                std::erase_if(entry.second.values, [&](const Doubts::Value& value) {
                    return std::ranges::all_of(nudged, [&](const auto& probes) {
                        const double change = std::abs(probes.at(name)[value.index] - plain.at(name)[value.index]);
                        return change < entry.second.jump && value.excess <= rounding.floor + rounding.gain * change;
                    });
                });
            }
        } catch (const std::logic_error&) {
            continue; // a nudged input took an expression out of its range, so this pattern explains nothing
        }
        if (doubts.count() == before && before >= ENOUGH_UNEXPLAINED)
            return;
    }
}

// helper: try_other_starts
// No result may depend on what a buffer without a fill held at the start. `names` lists those that a step may read.
void try_other_starts(Check& check, const std::string& names, auto run_steps) {
    if (!check.faults.empty() || check.unexplained > 0 || !check.reference_ignores_poison)
        return;
    const bool was_right = check.mismatches == 0;
    for (const char* start : was_right ? std::vector{"high", "low", "zero"} : std::vector{"zero", "high", "low"}) {
        const Check other = run_steps(Trial{.start = start});
        if ((other.mismatches == 0) == was_right)
            continue;
        if (was_right) {
            check.text = other.text;
            check.mismatches = other.mismatches;
        }
        check.text += "The result depends on what " + names + " held at the start, which nothing filled: it is ";
        check.text += std::string(was_right ? "wrong" : "right") + " from a " + start + " start\n";
        return;
    }
}
