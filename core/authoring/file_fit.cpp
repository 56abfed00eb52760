#include "core/authoring/file_fit.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"

#include <algorithm>
#include <numeric>

namespace clwb {
namespace {

/// Sizes of elements, the slowest first: a count; rows and columns; or a volume's slices, rows and columns.
using Dimensions = std::vector<std::uint64_t>;

std::uint64_t elementsIn(const Dimensions& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, std::multiplies());
}

Dimensions dimensionsOf(const PlannedBuffer& buffer) {
    return buffer.shape.empty() ? Dimensions{buffer.count} : buffer.shape;
}

/// The sizes that an image has, the slowest first.
std::vector<Expr*> sizesOfImage(ImageSpec& image) {
    std::vector<Expr*> sizes{&image.layers, &image.depth, &image.height, &image.width};
    std::erase_if(sizes, [](const Expr* size) { return size->empty(); });
    return sizes;
}

/// An image's sizes, or another buffer's shape, as they are written.
std::vector<Expr> writtenSizes(BufferSpec buffer) {
    if (buffer.extent())
        return buffer.extent()->shape;
    std::vector<Expr> sizes;
    for (const Expr* size : sizesOfImage(*buffer.as<ImageSpec>()))
        sizes.push_back(*size);
    return sizes;
}

/// Widens the format where it could not hold the picture. The kernel's read_image function stays the right one.
void fitFormatToPicture(ImageFormat& format, const DataSummary& picture) {
    using enum ChannelType;
    if (picture.lanes > 1 && format.pixelType().lanes != 4)
        format.order = ChannelOrder::RGBA;
    const bool isDeep = picture.kind == ScalarKind::UShort;
    ChannelType& type = format.channelType;
    if (type <= UNorm16)
        type = isDeep ? UNorm16 : UNorm8;
    else if (type == Int8 || type == Int16)
        type = isDeep ? Int32 : Int16;
    else if (type == UInt8 && isDeep)
        type = UInt16;
}

void fitType(BufferSpec& buffer, const DataSummary& file, bool keepsType) {
    const bool isPicture = file.format == DataFormat::Png;
    if (ImageSpec* image = buffer.as<ImageSpec>(); image && isPicture && !keepsType)
        fitFormatToPicture(image->format, file);
    ArraySpec* array = buffer.as<ArraySpec>();
    if (!array || !array->type || !file.kind)
        return;
    ElementType& type = *array->type;
    // A table has no type of its own, so it changes only a buffer that could not hold its fractions.
    if (!keepsType && (file.format != DataFormat::Table || (isFloating(*file.kind) && !isFloating(type.scalar))))
        type.scalar = *file.kind;
    if (isPicture && type.lanes != file.lanes && type.lanes != 4)
        type.lanes = file.lanes == 3 ? 4 : file.lanes;
    else if (!isPicture && elementsIn(file.shape) * file.lanes % type.lanes != 0)
        type.lanes = 1;
}

/// The file's size in elements of this type, with at most `most` dimensions. Empty if it is no whole number of them.
Dimensions dimensionsIn(const DataSummary& file, const ElementType& type, std::size_t most) {
    Dimensions sizes = file.shape.empty() ? Dimensions{1} : file.shape;
    std::uint64_t count = elementsIn(sizes);
    if (type.isRecord && file.format == DataFormat::Table) {
        count = sizes.front();
    } else if (file.format != DataFormat::Png && !file.hasRecords) {
        const std::uint64_t each = file.format == DataFormat::Raw ? type.sizeBytes() : type.lanes;
        count = count * file.lanes % each == 0 ? count * file.lanes / each : 0;
    }
    if (count == 0)
        return {};
    // The last dimension takes up the rest, and goes if the lanes have used all of it.
    sizes.resize(std::min(sizes.size(), most) - 1);
    if (count % elementsIn(sizes) != 0)
        return {count};
    if (const std::uint64_t rest = count / elementsIn(sizes);
        rest > 1 || sizes.empty() || file.format == DataFormat::Png)
        sizes.push_back(rest);
    return sizes;
}

/// Nothing if it uses a loop's counter, or is invalid.
std::optional<std::uint64_t> sizeNow(const Experiment& experiment, const Expr& size, const Target& target) {
    try {
        return Scope::of(experiment.params, experiment.defines, target.alignmentBytes).size(size, {}, {}, 1);
    } catch (const Failure&) {
        return std::nullopt;
    }
}

/// Writes the sizes into a buffer. A count beside a shape stays only if it agrees.
void writeSizes(BufferSpec& buffer, const std::vector<Expr>& sizes, bool countAgrees) {
    if (ImageSpec* image = buffer.as<ImageSpec>()) {
        const std::vector<Expr*> own = sizesOfImage(*image);
        for (std::size_t d = 0; own.size() == sizes.size() && d < own.size(); ++d)
            *own[d] = sizes[d];
    } else if (sizes.size() == 1) {
        *buffer.extent() = {countAgrees ? buffer.count() : sizes.front()};
    } else if (sizes.size() == 2) {
        *buffer.extent() = {countAgrees ? buffer.count() : Expr(), sizes};
    }
}

/// Carries one buffer's change of size through an experiment.
class Resizer {
public:
    Resizer(const Experiment& before, std::size_t index, Dimensions wanted, const Target& target)
        : m_before(before), m_after(before), m_target(target), m_plan(planLayout(before, target)), m_index(index),
          m_old(dimensionsOf(m_plan.buffers[index])), m_wanted(std::move(wanted)) {
        setParams();
        for (std::size_t i = 0; i < before.buffers.size(); ++i)
            if (i == index || needsNewSize(i))
                writeSizes(m_after.buffers[i], m_sizes, isWantedCount(m_after.buffers[i].count()));
        for (StepSpec& step : m_after.steps)
            if (LaunchStep* launch = step.as<LaunchStep>())
                resizeLaunch(*launch);
    }

    const Experiment& result() const { return m_after; }

private:
    bool isWantedCount(const Expr& count) const { return sizeNow(m_after, count, m_target) == elementsIn(m_wanted); }

    /// The param that has a usual name for the rows or the columns, unless its value shows that it means something
    /// else.
    Expr paramByName(std::size_t d) const {
        const auto names = splitWords(d == 0 ? "h height rows ny" : "w width cols columns nx");
        for (const char* prefix : {"", "n", "num", "image", "img", "src", "in", "input"}) {
            for (const auto& param : m_before.params) {
                std::string plain = lowered(param.first);
                std::erase(plain, '_');
                if (std::ranges::any_of(names, [&](const std::string& name) { return plain == prefix + name; }) &&
                    (m_old.size() != 2 || sizeNow(m_before, param.first, m_target) == m_old[d]))
                    return param.first;
            }
        }
        return {};
    }

    /// Whether every size that is written like this one gets the same value, as when a square stays a square.
    bool canKeepText(const std::vector<Expr>& written, std::size_t d) const {
        if (written.size() != m_wanted.size())
            return false;
        for (std::size_t other = 0; other < written.size(); ++other)
            if (written[other] == written[d] && m_wanted[other] != m_wanted[d])
                return false;
        return true;
    }

    /// Sets the params that the buffer's sizes stand for, and keeps their names in place of the numbers.
    void setParams() {
        const BufferSpec& buffer = m_before.buffers[m_index];
        const std::vector<Expr> written = writtenSizes(buffer);
        for (std::size_t d = 0; d < m_wanted.size(); ++d) {
            Expr name = canKeepText(written, d) ? written[d] : "";
            if (m_wanted.size() == 2 && !findNamed(m_after.params, name))
                name = paramByName(d);
            Expr* param = findNamed(m_after.params, name);
            m_sizes.push_back(param ? name : std::to_string(m_wanted[d]));
            if (param && sizeNow(m_after, name, m_target) != m_wanted[d])
                *param = std::to_string(m_wanted[d]);
        }
        if (Expr* param = findNamed(m_after.params, buffer.count()); param && !isWantedCount(buffer.count()))
            *param = std::to_string(elementsIn(m_wanted));
        m_count = isWantedCount(buffer.count()) ? buffer.count() : joined(m_sizes, " * ");
        if (m_wanted.size() == 1)
            m_sizes = {m_count};
    }

    /// A buffer that was as large follows, unless its values fix its size, or the params have already resized it.
    bool needsNewSize(std::size_t index) const {
        const BufferSpec& buffer = m_after.buffers[index];
        const auto fixesSize = [](const Values& values) {
            return values.kind == Values::Kind::File || values.kind == Values::Kind::List;
        };
        if (buffer.as<SubBufferSpec>() || m_plan.buffers[index].count != elementsIn(m_old) || fixesSize(buffer.fill) ||
            fixesSize(buffer.expect))
            return false;
        const std::vector<Expr> shape = writtenSizes(buffer);
        std::uint64_t count = 1;
        for (const Expr& size : shape)
            count *= sizeNow(m_after, size, m_target).value_or(0);
        return shape.empty() || count != elementsIn(m_wanted);
    }

    /// A launch follows if it had one work-item for each element, perhaps rounded up to whole groups.
    void resizeLaunch(LaunchStep& launch) const {
        const std::size_t rank = launch.global.size();
        Dimensions had;
        for (const Expr& size : launch.global)
            had.push_back(sizeNow(m_before, size, m_target).value_or(0));
        if (rank != 1 && rank != m_wanted.size())
            return;
        const bool wasExact = elementsIn(had) == elementsIn(m_old);
        const auto localOf = [&](std::size_t d) { return d < launch.local.size() ? launch.local[d] : Expr(); };
        for (std::size_t d = 0; d < rank && !wasExact; ++d) {
            if (rank != 1 && rank != m_old.size())
                return;
            const std::uint64_t needed = rank == 1 ? elementsIn(m_old) : m_old[rank - 1 - d];
            if (had[d] < needed || had[d] - needed >= sizeNow(m_before, localOf(d), m_target).value_or(1))
                return;
        }
        for (std::size_t d = 0; d < rank; ++d) {
            const Expr size = rank == 1 ? m_count : m_sizes[rank - 1 - d];
            const Expr global = localOf(d).empty() ? size : formatted("round_up({}, {})", size, localOf(d));
            const bool roundsAlready = launch.global[d].starts_with("round_up(" + size + ",");
            if (!roundsAlready && sizeNow(m_after, launch.global[d], m_target) != sizeNow(m_after, global, m_target))
                launch.global[d] = global;
        }
    }

    const Experiment& m_before;
    Experiment m_after;
    const Target& m_target;
    Plan m_plan;
    std::size_t m_index;
    Dimensions m_old, m_wanted;
    std::vector<Expr> m_sizes; ///< `m_wanted` as the experiment writes it
    Expr m_count;
};

std::vector<std::string> followersIn(const FileFit& fit, const Target& target) {
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < fit.alone.params.size(); ++i)
        if (const auto& param = fit.together.params[i]; param != fit.alone.params[i])
            lines.push_back(param.first + " = " + param.second);
    const Plan alone = planLayout(fit.alone, target), together = planLayout(fit.together, target);
    for (std::size_t i = 0; i < fit.alone.buffers.size(); ++i) {
        const PlannedBuffer& buffer = together.buffers[i];
        std::vector<std::string> sizes;
        std::ranges::transform(dimensionsOf(buffer), std::back_inserter(sizes), grouped);
        if (dimensionsOf(buffer) != dimensionsOf(alone.buffers[i]))
            lines.push_back(formatted("{}: {} elements", buffer.name, joined(sizes, " × ")));
    }
    const auto globalOf = [&](const Experiment& experiment, std::size_t step) {
        std::vector<std::string> sizes;
        for (const Expr& size : experiment.steps[step].as<LaunchStep>()->global) {
            const auto value = sizeNow(experiment, size, target);
            sizes.push_back(value ? grouped(*value) : size);
        }
        return joined(sizes, " × ");
    };
    for (std::size_t i = 0; i < fit.alone.steps.size(); ++i)
        if (fit.alone.steps[i].as<LaunchStep>() && globalOf(fit.alone, i) != globalOf(fit.together, i))
            lines.push_back(
                formatted("launch {}: {} work-items", fit.alone.steps[i].subject(), globalOf(fit.together, i)));
    return lines;
}

} // namespace

bool differsInType(const DataSummary& file, const PlannedBuffer& buffer) {
    return file.kind && file.kind != buffer.type.scalar && !buffer.type.isRecord && file.format != DataFormat::Table &&
           !(file.format == DataFormat::Png && buffer.image());
}

FileFit fitToFile(const Experiment& experiment, std::size_t index, const DataSummary& file, bool keepsType,
                  const Target& target) {
    FileFit fit{experiment, experiment};
    BufferSpec& buffer = fit.alone.buffers[index];
    if (buffer.as<SubBufferSpec>())
        return fit;
    fitType(buffer, file, keepsType);
    fit.together = fit.alone;
    const PlannedBuffer planned = planLayout(fit.alone, target).buffers[index];
    ImageSpec* image = buffer.as<ImageSpec>();
    const Dimensions wanted = dimensionsIn(file, planned.type, image ? sizesOfImage(*image).size() : 2);
    const bool keepsShape = wanted.size() == 1 && wanted.front() == planned.count;
    if (wanted.empty() || keepsShape || wanted == planned.shape ||
        (image && wanted.size() != sizesOfImage(*image).size()))
        return fit;
    fit.together = Resizer(fit.alone, index, wanted, target).result();
    std::vector<Expr> numbers;
    for (const std::uint64_t size : wanted)
        numbers.push_back(std::to_string(size));
    writeSizes(buffer, numbers, !buffer.count().empty() && elementsIn(wanted) == planned.count);
    fit.followers = followersIn(fit, target);
    return fit;
}

} // namespace clwb
