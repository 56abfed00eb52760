#include "core/host/value_source.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/scalar_dispatch.h"
#include "core/base/wording.h"
#include "core/host/c_generator.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clwb {
namespace {

__extension__ using UInt128 = unsigned __int128;

/// A source from a function of the index.
template <class T, class Function>
ValueSource sourceOf(Function valueAt) {
    return [valueAt](std::uint64_t first, std::uint64_t count, std::byte* to) {
        T* out = reinterpret_cast<T*>(to);
        const Function local = valueAt; // so that the compiler knows `out` does not overwrite it
        for (std::uint64_t k = 0; k < count; ++k)
            out[k] = local(first + k);
    };
}

template <class T>
T converted(ScalarKind kind, const Number& number) {
    T value{};
    storeScalar(kind, number, reinterpret_cast<std::byte*>(&value));
    return value;
}

/// The nearest value of T above or below.
template <class T>
T neighbour(T value, bool above) {
    if constexpr (std::is_same_v<T, Half>) {
        const auto real = static_cast<double>(value);
        if (real == 0)
            value.bits = above ? 0x0001 : 0x8001;
        else
            value.bits = static_cast<cl_half>(value.bits + ((real > 0) == above ? 1 : -1));
        return value;
    } else {
        return std::nextafter(value, above ? T(INFINITY) : T(-INFINITY));
    }
}

template <class T>
ValueSource randomSource(const PlannedValues& values) {
    const std::uint64_t seed = randomBits(values.seed, 0); // so that neighbouring seeds share no stretch
    if constexpr (std::is_integral_v<T>) {
        const auto low = static_cast<std::uint64_t>(values.numbers[0].integer());
        const auto span = static_cast<UInt128>(values.numbers[1].integer() - values.numbers[0].integer()) + 1;
        return sourceOf<T>([=](std::uint64_t i) {
            return static_cast<T>(low + static_cast<std::uint64_t>((randomBits(seed, i) * span) >> 64));
        });
    } else {
        const double low = values.numbers[0].real(), high = values.numbers[1].real();
        // Rounding to T must not leave the half-open range.
        const double least = static_cast<double>(static_cast<double>(T(low)) < low ? neighbour(T(low), true) : T(low));
        const double most =
            static_cast<double>(static_cast<double>(T(high)) < high ? T(high) : neighbour(T(high), false));
        if (least > most)
            refuse(values.pointer, formatted("{}: the type has no value in this range; widen it", values.what));
        return sourceOf<T>([=](std::uint64_t i) {
            const double unit = static_cast<double>(static_cast<std::int64_t>(randomBits(seed, i) >> 11)) * 0x1p-53;
            return T(std::clamp(low + unit * (high - low), least, most));
        });
    }
}

ValueSource compiledSource(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                           const InputArrays& inputs, CCompiler& compiler) {
    GeneratedCode code = generateC(plan, values, target);
    std::shared_ptr<void> function = compiler.compile(code, values.pointer, values.what);
    std::vector<const void*> arrays;
    std::vector<std::int64_t> lengths;
    std::vector<std::string> names;
    for (const std::size_t input : values.inputs) {
        arrays.push_back(inputs(input).data);
        lengths.push_back(static_cast<std::int64_t>(plan.buffers[input].scalars()));
        names.push_back(plan.buffers[input].name);
    }
    return [=, params = std::move(code.params), pointer = values.pointer,
            what = values.what](std::uint64_t first, std::uint64_t count, std::byte* to) {
        IndexFault fault;
        reinterpret_cast<GeneratedFunction>(function.get())(to, static_cast<std::int64_t>(first),
                                                            static_cast<std::int64_t>(count), arrays.data(),
                                                            lengths.data(), params.data(), &fault);
        if (fault.shiftedBits < 0)
            refuse(pointer, formatted("{} gives a real number that its integer type cannot hold when i is {}, which C "
                                      "leaves undefined: clamp it, or use a wider type",
                                      what, fault.i));
        if (fault.shiftedBits > 0)
            refuse(pointer, formatted("{} shifts a {}-bit value by {} when i is {}, which C leaves undefined: keep the "
                                      "shift from 0 to {}{}",
                                      what, fault.shiftedBits, fault.index, fault.i, fault.shiftedBits - 1,
                                      fault.shiftedBits < 64 ? ", or cast the value to long" : ""));
        if (const auto input = static_cast<std::size_t>(fault.input); fault.input >= 0)
            refuse(pointer, formatted("{0} reads {1}[{2}] when i is {3}, and {1} has {4}: keep the index in range",
                                      what, names[input], fault.index, fault.i,
                                      counted(static_cast<std::uint64_t>(lengths[input]), "value")));
    };
}

} // namespace

void compileExpressions(const Plan& plan, const CheckPlan& checks, const CCompiler& compiler) {
    std::vector<GeneratedCode> codes;
    const auto add = [&](const PlannedValues& values, std::size_t target) {
        if (values.kind == PlannedValues::Kind::Compiled)
            codes.push_back(generateC(plan, values, plan.buffers[target]));
    };
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        add(plan.buffers[i].fill, i);
    for (const Check& check : checks.checks)
        add(check.expected, check.buffer);
    for (const PlannedStep& step : plan.steps)
        add(step.value, step.buffer);
    compiler.compileTogether(codes);
}

ValueSource makeValueSource(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target,
                            const InputArrays& inputs, CCompiler& compiler) {
    if (values.kind == PlannedValues::Kind::Compiled)
        return compiledSource(plan, values, target, inputs, compiler);
    const ScalarKind kind = target.type.scalar;
    return withScalarType(kind, [&]<class T>(T) -> ValueSource {
        if (values.kind == PlannedValues::Kind::Random)
            return randomSource<T>(values);
        if (values.kind == PlannedValues::Kind::Constant)
            return sourceOf<T>([value = converted<T>(kind, values.numbers[0])](std::uint64_t) { return value; });
        const auto list = std::make_shared<std::vector<T>>();
        for (const Number& number : values.numbers)
            list->push_back(converted<T>(kind, number));
        return sourceOf<T>([list](std::uint64_t i) { return (*list)[i]; });
    });
}

void fillArray(const ArrayView& array, const ValueSource& source, const FractionDone& progress) {
    const DivisionTrap trap;
    const std::size_t scalarBytes = sizeOf(array.type.scalar);
    const auto fillChunk = [&](std::uint64_t first, std::uint64_t count) {
        if (array.isPacked())
            return source(first, count, array.scalarAt(first));
        std::vector<std::byte> packed(count * scalarBytes);
        source(first, count, packed.data());
        array.scatter(first, count, packed.data());
    };
    forEachChunk(array.scalars(), fillChunk, progress);
}

} // namespace clwb
