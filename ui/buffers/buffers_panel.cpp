#include "ui/buffers/buffers_panel.h"

#include "core/authoring/edits.h"
#include "ui/buffers/buffer_form.h"
#include "ui/forms/data_files.h"
#include "ui/forms/value_fields.h"
#include "ui/model/strings.h"

namespace clwb::ui {

BuffersPanel::BuffersPanel(Workspace& workspace)
    : ListPanel(workspace, "buffers", tr("Buffers"), {tr("Name"), tr("Holds"), tr("Contents")}) {
    list().setEmptyText(tr("Add a buffer for each pointer that the kernel takes."));
    const auto add = [this, &workspace](const QString& label, const Document::Change& change) {
        workspace.document().edit(label, change);
        select(count() - 1);
    };
    addButton(makeButton("addBuffer", "plus-lg", tr("Buffer"), tr("Add a buffer")), [add, &workspace] {
        add(tr("Add buffer"), [&](Experiment& experiment) { addBuffer(experiment, workspace.checker().kernels()); });
    });
    addButton(makeButton("addImage", "plus-lg", tr("Image"), tr("Add an image, a volume or an array of images")),
              [add] {
                  add(tr("Add image"), [](Experiment& experiment) {
                      experiment.buffers.push_back({.name = unusedName(experiment, "picture"),
                                                    .memory = ImageSpec{"32", "32"},
                                                    .fill = Values::of("i")});
                  });
              });
    addButton(
        makeButton("removeBuffer", "trash", tr("Remove"), tr("Remove this buffer and its regions")),
        [this, &workspace] {
            const std::string name = workspace.experiment().buffers[*selected()].name;
            workspace.document().edit(tr("Remove buffer"),
                                      [&](Experiment& experiment) { removeBuffer(experiment, name); });
        },
        [this] { return selected().has_value(); });
    buildBufferForm(form(), [this](Experiment& experiment) -> BufferSpec& { return experiment.buffers[*selected()]; });
    const auto useFile = [this, &workspace](const QString& path, QPoint) {
        if (!selected())
            return;
        // A buffer without a fill is an output, so the file is what is expected of it.
        const bool isOutput = workspace.experiment().buffers[*selected()].fill.kind == Values::Kind::None &&
                              !workspace.experiment().buffers[*selected()].as<StructArraySpec>();
        const auto values = [isOutput, index = *selected()](Experiment& experiment) -> Values& {
            return isOutput ? experiment.buffers[index].expect : experiment.buffers[index].fill;
        };
        useDataFile(workspace, values, path, this);
    };
    onDataFileDropped(this, useFile);
    onDataFileDropped(list().viewport(), [this, useFile](const QString& path, QPoint at) {
        if (const QModelIndex row = list().indexAt(at); row.isValid())
            select(static_cast<std::size_t>(row.row()));
        useFile(path, at);
    });
}

std::size_t BuffersPanel::count() const {
    return workspace().experiment().buffers.size();
}

QStringList BuffersPanel::cellsOf(std::size_t index) const {
    const BufferSpec& buffer = workspace().experiment().buffers[index];
    const auto elements = [](const std::string& type, const Extent& extent) {
        return tr("%1 × %2").arg(qt(type), qt(extent.count.empty() ? joined(extent.shape, " × ") : extent.count));
    };
    const QString holds = match(
        buffer.memory,
        [&](const ArraySpec& array) { return elements(array.type ? array.type->name() : "", array.extent); },
        [&](const StructArraySpec& structs) { return elements(structs.record, structs.extent); },
        [](const SubBufferSpec& region) { return tr("region of %1").arg(qt(region.parent)); },
        [](const ImageSpec& image) {
            std::vector<Expr> sides{image.width, image.height, image.depth, image.layers};
            std::erase(sides, Expr());
            return (image.layers.empty() ? tr("image %1") : tr("image array %1")).arg(qt(joined(sides, " × ")));
        });
    QStringList contents;
    if (buffer.fill.kind != Values::Kind::None)
        contents.append(valuesText(buffer.fill));
    if (buffer.expect.kind != Values::Kind::None)
        contents.append(tr("expect %1").arg(valuesText(buffer.expect)));
    return {qt(buffer.name), holds.left(32) + (buffer.svm == Svm::None ? QString() : tr(", SVM")), contents.join("; ")};
}

} // namespace clwb::ui
