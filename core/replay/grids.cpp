#include "core/replay/grids.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/replay/frames.h"
#include "core/replay/motions.h"
#include "core/replay/places.h"
#include "core/replay/value_display.h"
#include "core/replay/wording.h"

namespace clwb::replaying {
namespace {

constexpr std::size_t mostCells = 16384;
/// The width of a grid whose values have only one dimension.
constexpr std::size_t flatColumns = 16;

std::size_t columnsOfLocalArray(const RecordedGroup& group, const MemoryObject& object, std::size_t cells) {
    const ValueType* row = &typeAt(group.kernel(), object.type);
    std::size_t dimensions = object.parameter ? 1 : 0;
    std::uint64_t length = 0;
    for (; row->kind == ValueType::Kind::Array; row = &typeAt(group.kernel(), row->inner), ++dimensions)
        length = row->length;
    const Triple& size = group.recording().groupSize;
    if (dimensions <= 1)
        length = size[1] > 1 && cells % size[0] == 0 ? size[0] : flatColumns;
    return std::max<std::size_t>(1, std::min<std::size_t>(length, cells));
}

} // namespace

ValueGrid groupGrid(const RecordedGroup& group, Moment moment, const std::string& path, std::size_t frame) {
    const Recording& recording = group.recording();
    const Triple& size = recording.groupSize;
    const std::size_t cells = std::min<std::size_t>(size[0] * size[1] * size[2], mostCells);
    ValueGrid grid{.title = path + " across the work-group",
                   .columns = size[1] * size[2] > 1 ? size[0] : std::min<std::size_t>(size[0], flatColumns)};
    for (std::size_t cell = 0; cell < cells; ++cell)
        grid.cells.push_back({.value = notRecorded(itemText(group.globalIdAt(cell), recording.launch.dimensions))});
    const ProgramPoint point(group.index(moment.item), stepIndexOf(moment));
    for (std::size_t item = 0; item < group.itemCount(); ++item) {
        if (recording.items[item].localIndex >= cells)
            continue;
        ValueGrid::Cell& cell = grid.cells[recording.items[item].localIndex];
        const std::optional<Index> step = point.stepIn(group.index(item));
        if (!step) {
            cell.wentAnotherWay = group.index(item).isWhole();
            if (cell.wentAnotherWay)
                cell.value.text = "went another way";
            continue;
        }
        cell.moment = Moment{item, *step};
        if (std::optional<ShownValue> value = showPath(group, *cell.moment, path, frame, PartLimit::ForText)) {
            value->name = std::move(cell.value.name);
            value->parts = {};
            cell.value = std::move(*value);
        }
    }
    return grid;
}

ValueGrid localGrid(const RecordedGroup& group, Moment moment, std::uint32_t index) {
    const InstrumentedKernel& kernel = group.kernel();
    const MemoryObject& object = kernel.objects[index];
    const LocalMemory::View view = group.localMemory(index).viewAt(moment);
    const std::size_t typeIndex = innermostType(kernel, object.type);
    const ValueType& type = typeAt(kernel, typeIndex);
    const auto cellBytes = static_cast<std::int64_t>(type.bytes);
    const std::size_t elements = type.bytes == 0 ? 0 : view.contents.bytes.size() / type.bytes;
    const std::size_t cells = std::min(elements, mostCells);

    std::vector<ByteRange> changed;
    const ItemIndex& item = group.index(moment.item);
    for (Index i = item.firstEffect(stepIndexOf(moment)); i < item.endEffect(stepIndexOf(moment)); ++i)
        if (const Effect& effect = item.effects()[i];
            effect.kind == Effect::Kind::Write && effect.object == index && !item.isRefused(effect))
            changed.push_back(item.extentOf(effect).whole);

    ValueGrid grid{.title = cells == elements ? object.name
                                              : formatted("{}, its first {}", object.name, counted(cells, "element")),
                   .columns = columnsOfLocalArray(group, object, cells)};
    grid.cells.reserve(cells);
    for (std::int64_t offset = 0; grid.cells.size() < cells; offset += cellBytes) {
        const std::string name = placeName(kernel, index, {offset, cellBytes}, typeIndex);
        ValueGrid::Cell cell{
            .value = ValueDisplay(kernel, view.contents, changed, PartLimit::ForText).show(type, offset, name, name)};
        cell.value.parts = {};
        for (std::int64_t at = offset; at < offset + cellBytes && !cell.moment; at += view.unitBytes)
            cell.moment = view.writers[static_cast<std::size_t>(at / view.unitBytes)];
        grid.cells.push_back(std::move(cell));
    }
    return grid;
}

} // namespace clwb::replaying
