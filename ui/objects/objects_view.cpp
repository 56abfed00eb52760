#include "ui/objects/objects_view.h"

#include "ui/devices/info_view.h"
#include "ui/model/strings.h"

#include <QHeaderView>

namespace clwb::ui {
namespace {

bool isImage(const LiveObject& memory) {
    const auto* type = findAnswer<std::string>(memory.info, "CL_MEM_TYPE");
    return type && *type != "CL_MEM_OBJECT_BUFFER";
}

/// The objects in the order of their items' numbers. A sub-buffer stands under its parent.
std::vector<LiveObject> fill(QStandardItemModel& model, const LiveObjects& objects) {
    std::vector<LiveObject> all;
    const auto add = [&](QStandardItem* parent, const char* kind, const LiveObject& object) {
        auto* item = new QStandardItem(kind + qt(object.name));
        item->setData(static_cast<qulonglong>(all.size()));
        all.push_back(object);
        parent->appendRow(item);
        return item;
    };
    QStandardItem* context = add(model.invisibleRootItem(), "", objects.context);
    for (const LiveObject& queue : objects.queues)
        add(context, "", queue);
    std::map<std::string, QStandardItem*> roots;
    for (const bool subBuffers : {false, true})
        for (const LiveObject& buffer : objects.buffers)
            if (const auto* parent = findAnswer<std::string>(buffer.info, "CL_MEM_ASSOCIATED_MEMOBJECT");
                (parent != nullptr) == subBuffers)
                roots[buffer.name] = add(parent && roots.contains(*parent) ? roots[*parent] : context,
                                         parent                      ? "sub-buffer "
                                         : isImage(buffer)           ? "image "
                                         : !buffer.svmOrigin.empty() ? "SVM "
                                                                     : "buffer ",
                                         buffer);
    QStandardItem* program = add(context, "", objects.program);
    for (const LiveObject& kernel : objects.kernels)
        add(program, "kernel ", kernel);
    return all;
}

} // namespace

ObjectsView::ObjectsView(RunController& runs) {
    auto* model = new QStandardItemModel(this);
    auto* tree = new ListView("objects", tr("Objects"));
    tree->setModel(model);
    tree->setHeaderHidden(true);
    tree->setEditTriggers(ListView::NoEditTriggers);
    tree->setItemsExpandable(false);
    tree->setIndentation(14);
    auto* info = new InfoView("objectInfo", false);
    info->list().setEmptyText(
        tr("Run to see the context, queues, buffers, program and kernels, as the driver describes them."));
    addWidget(tree);
    addWidget(info);
    setHandleWidth(1);
    setSizes({190, 610});
    setStretchFactor(1, 1);

    const auto objects = std::make_shared<std::vector<LiveObject>>();
    connect(tree->selectionModel(), &QItemSelectionModel::currentChanged, this, [=](const QModelIndex& index) {
        if (index.isValid())
            info->setRows({tr("Value")}, infoRows(objects->at(index.data(Qt::UserRole + 1).toULongLong())));
    });
    const auto refresh = [=, &runs] {
        const QString selected = tree->currentIndex().data().toString();
        model->clear();
        info->setRows({tr("Value")}, {});
        const bool hasObjects = runs.report() && runs.report()->objects;
        tree->setVisible(hasObjects);
        if (!hasObjects)
            return;
        *objects = fill(*model, *runs.report()->objects);
        tree->expandAll();
        const auto same = model->findItems(selected, Qt::MatchExactly | Qt::MatchRecursive);
        tree->setCurrentIndex(same.isEmpty() ? model->index(0, 0) : same.front()->index());
    };
    connect(&runs, &RunController::reportChanged, this, whenVisible(this, refresh));
    refresh();
}

} // namespace clwb::ui
