#include "ui/regions/regions_panel.h"

#include "core/authoring/edits.h"
#include "core/authoring/split.h"
#include "core/base/wording.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"

namespace clwb::ui {
namespace {

bool canHaveRegions(const PlannedBuffer& buffer) {
    return buffer.ownsMemory() && !buffer.image();
}

bool isUsed(const Workspace& workspace, const std::string& name) {
    return std::ranges::any_of(workspace.experiment().steps, [&](const StepSpec& step) {
        const auto* launch = step.as<LaunchStep>();
        if (!launch)
            return step.subject() == name || (step.as<CopyStep>() && step.as<CopyStep>()->to == name);
        const KernelSignature* kernel = findKernel(workspace.checker().kernels(), launch->kernel);
        return std::ranges::any_of(launch->args, [&](const auto& argument) { return argument.second.text == name; }) ||
               (kernel && std::ranges::count(kernel->parameters, name, &KernelParameter::name) > 0);
    });
}

} // namespace

RegionsPanel::RegionsPanel(Workspace& workspace, RunController& runs) : m_workspace(workspace), m_runs(runs) {
    setObjectName("regionsPanel");
    m_snap->setObjectName("snap");
    m_snap->setChecked(true);
    m_snap->setToolTip(
        tr("A sub-buffer must start at a multiple of the device's alignment. Switch this off to see what "
           "the driver does with one that does not."));
    m_add = makeButton("addRegion", "plus-lg", tr("Region"), tr("Add a region to the selected buffer"));
    m_remove = makeButton("removeRegion", "trash", tr("Remove"), tr("Remove the selected region"));
    m_split = makeButton("splitAcrossQueues", "diagram-2", tr("Split across queues"),
                         tr("Gives each queue an aligned region of the selected buffer and its equally long ones, and "
                            "a launch of its own"));
    connect(m_split, &QToolButton::clicked, this, &RegionsPanel::split);
    m_details = makeDetails();
    m_message->setObjectName("regionMessage");

    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(content, true);
    column->addLayout(makeRow({m_add, m_remove, m_split, nullptr}));
    column->addWidget(m_snap);
    column->addLayout(m_barColumn);
    column->addWidget(m_details);
    column->addWidget(m_use);
    column->addWidget(m_message);
    column->addStretch();
    makeColumn(this, false)->addWidget(makeScrolling(content));

    connect(m_add, &QToolButton::clicked, this, &RegionsPanel::addHalf);
    connect(m_remove, &QToolButton::clicked, this, [this] { remove(std::string(m_selected)); });
    connect(m_snap, &QCheckBox::toggled, this, &RegionsPanel::refresh);
    connect(&workspace.document(), &Document::experimentChanged, this, &RegionsPanel::refresh);
    connect(&workspace.devices(), &Devices::changed, this, &RegionsPanel::refresh);
    connect(&workspace.checker(), &BuildChecker::checked, this, &RegionsPanel::refresh);
}

QWidget* RegionsPanel::makeDetails() {
    const auto prepare = [this](QDoubleSpinBox* box, const char* name, const QString& label) {
        box->setObjectName(name);
        box->setAccessibleName(label);
        box->setDecimals(0); // a QDoubleSpinBox, since a QSpinBox cannot go above 2^31
        box->setLocale(QLocale::c());
        box->setKeyboardTracking(false);
        box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
        box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(box, &QDoubleSpinBox::valueChanged, this, &RegionsPanel::moveToTyped);
        connect(&m_workspace.jobs(), &JobSource::aboutToPrepare, box, &QDoubleSpinBox::interpretText);
    };
    prepare(m_first, "regionFirst", tr("First element"));
    prepare(m_count, "regionCount", tr("Count"));
    auto* run = new QPushButton(icon("play-fill", &Colors::good), tr("Run on this region only"));
    run->setObjectName("runOnRegion");
    run->setToolTip(tr("Gives the kernel this same region of each of its buffers, sets the launch size and the "
                       "expectation to match, and runs."));
    connect(run, &QPushButton::clicked, this, &RegionsPanel::runOnRegion);

    auto* details = new QWidget;
    QVBoxLayout* column = makeColumn(details, false);
    column->setSpacing(6);
    column->addSpacing(4);
    column->addWidget(m_title);
    column->addLayout(makeRow({makeLabel(tr("First element")), m_first, makeLabel(tr("Count")), m_count}));
    column->addWidget(m_extent);
    column->addLayout(makeRow({run, m_whole, nullptr}));
    m_whole->setObjectName("runOnWhole");
    connect(m_whole, &QPushButton::clicked, this, [this] {
        m_workspace.document().edit(m_whole->text(),
                                    [this](Experiment& experiment) { runOnWholeBuffers(experiment, m_selected); });
    });
    return details;
}

RegionBar* RegionsPanel::makeBar() {
    auto* bar = new RegionBar;
    connect(bar, &RegionBar::picked, this, [this, bar](const QString& region) {
        select((region.isEmpty() ? bar->contents().name : region).toStdString());
    });
    connect(bar, &RegionBar::drawn, this,
            [this, bar](ElementRange range) { add(bar->contents().name.toStdString(), range); });
    connect(bar, &RegionBar::moved, this,
            [this](const QString& region, ElementRange range) { move(region.toStdString(), range); });
    connect(bar, &RegionBar::removeRequested, this, [this](const QString& region) { remove(region.toStdString()); });
    m_barColumn->addWidget(bar);
    return bar;
}

const PlannedBuffer* RegionsPanel::planned(const std::string& name) const {
    const auto index = m_plan ? m_plan->findBuffer(name) : std::nullopt;
    return index ? &m_plan->buffers[*index] : nullptr;
}

const PlannedBuffer* RegionsPanel::selectedRegion() const {
    const PlannedBuffer* buffer = planned(m_selected);
    return buffer && !buffer->ownsMemory() ? buffer : nullptr;
}

std::uint64_t RegionsPanel::stepOf(const PlannedBuffer& buffer) const {
    return m_snap->isChecked() ? alignmentInElements(m_plan->scope.alignmentBytes, buffer.type) : 1;
}

void RegionsPanel::showEvent(QShowEvent*) {
    refresh();
}

void RegionsPanel::refresh() {
    if (!isVisible())
        return;
    QStringList messages;
    m_plan.reset();
    try {
        m_plan = planLayout(m_workspace.experiment(), m_workspace.checker().target());
    } catch (const Failure& failure) {
        messages.append(tr("The bars come back once this is mended: %1").arg(qt(failure.what())));
    }
    for (const Diagnostic& problem : m_workspace.checker().problems())
        if (problem.code == Code::MisalignedSubBuffer || problem.code == Code::OverlappingSubBuffers)
            messages.append(qt(problem.message));
    const bool refused = m_runs.report() && !m_runs.isOutOfDate() && m_runs.report()->status == Status::Invalid;
    setRole(m_message, refused ? LabelRole::Error : LabelRole::Warning);
    m_message->setText(messages.join('\n'));
    m_message->setVisible(!messages.isEmpty());
    m_snap->setText(tr("Snap to %1").arg(qt(counted(m_workspace.devices().alignmentBytes(), "byte"))));
    showBars();
    showDetails();
}

void RegionsPanel::showBars() {
    std::size_t used = 0;
    for (std::size_t root = 0; m_plan && root < m_plan->buffers.size(); ++root) {
        const PlannedBuffer& buffer = m_plan->buffers[root];
        if (!canHaveRegions(buffer))
            continue;
        RegionBar::Contents contents{
            qt(buffer.name),     buffer.type,
            buffer.count,        alignmentInElements(m_plan->scope.alignmentBytes, buffer.type),
            m_snap->isChecked(), {},
            qt(m_selected)};
        for (const PlannedBuffer& region : m_plan->buffers)
            if (region.origin == PlannedBuffer::Origin::SubBuffer && region.root == root)
                contents.regions.push_back({qt(region.name), {region.firstElement, region.count}});
        if (used == m_bars.size())
            m_bars.push_back(makeBar());
        m_bars[used]->setContents(std::move(contents));
        m_bars[used++]->show();
    }
    for (std::size_t spare = used; spare < m_bars.size(); ++spare) {
        m_bars[spare]->setObjectName({});
        m_bars[spare]->hide();
    }
    m_add->setEnabled(used > 0);
    m_split->setEnabled(used > 0);
}

void RegionsPanel::showDetails() {
    const PlannedBuffer* region = selectedRegion();
    m_details->setVisible(region != nullptr);
    const bool restricts = isRestriction(m_workspace.experiment(), m_selected);
    m_remove->setEnabled(region != nullptr);
    m_whole->setVisible(restricts);
    if (!region) {
        m_use->setText(
            m_add->isEnabled() || !m_plan
                ? tr("A region is a sub-buffer: a stretch of a buffer that a kernel gets as if it were a whole "
                     "one. Drag on a bar to make one, or click one to change it.")
                : tr("Add a buffer first; a region is a stretch of one."));
        return;
    }
    const PlannedBuffer& parent = m_plan->buffers[region->root];
    m_title->setText(tr("%1, a region of %2").arg(qt(region->name), qt(parent.name)));
    m_extent->setText(rangeText({region->firstElement, region->count}, region->type));
    m_use->setText(isUsed(m_workspace, region->name)
                       ? QString()
                       : tr("No step uses this region yet. The button gives it to the kernel; "
                            "or choose it as an argument under Steps."));
    const auto showValue = [&](QDoubleSpinBox* box, std::uint64_t least, std::uint64_t value) {
        const QSignalBlocker blocker(box);
        if (const auto most = static_cast<double>(parent.count - 1 + least);
            box->maximum() != most || box->minimum() != static_cast<double>(least))
            box->setRange(static_cast<double>(least), most);
        if (box->singleStep() != static_cast<double>(stepOf(parent)))
            box->setSingleStep(static_cast<double>(stepOf(parent)));
        if (box->value() != static_cast<double>(value)) // or else what is being typed would be lost
            box->setValue(static_cast<double>(value));
    };
    showValue(m_first, 0, region->firstElement);
    showValue(m_count, 1, region->count);
}

void RegionsPanel::select(const std::string& name) {
    m_selected = name;
    refresh();
}

void RegionsPanel::add(const std::string& parent, ElementRange range) {
    m_workspace.document().edit(tr("Add region"),
                                [&](Experiment& experiment) { m_selected = addRegion(experiment, parent, range); });
}

const PlannedBuffer& RegionsPanel::selectedRoot() const {
    const PlannedBuffer* selected = planned(m_selected);
    return selected ? m_plan->buffers[selected->root] : *std::ranges::find_if(m_plan->buffers, canHaveRegions);
}

/// Adds a region over the first half of the selected buffer, or after its last region if it has any.
void RegionsPanel::addHalf() {
    const PlannedBuffer parent = selectedRoot();
    std::uint64_t end = 0;
    for (const PlannedBuffer& region : m_plan->buffers)
        if (region.origin == PlannedBuffer::Origin::SubBuffer && region.root == parent.root)
            end = std::max(end, region.firstElement + region.count);
    const ElementRange range =
        end > 0 && end < parent.count ? ElementRange{end, parent.count - end} : ElementRange{0, parent.count / 2};
    add(parent.name, snapBothEnds(range, stepOf(parent), parent.count));
}

void RegionsPanel::move(const std::string& name, ElementRange range) {
    m_workspace.document().edit(tr("Move region"), [&](Experiment& experiment) {
        moveRegion(experiment, name, range, m_workspace.checker().target());
    });
    refresh(); // a typed value may have snapped back to the old one
}

void RegionsPanel::moveToTyped() {
    const PlannedBuffer* region = selectedRegion();
    if (!region)
        return;
    const std::uint64_t total = m_plan->buffers[region->root].count;
    const std::uint64_t first =
        snapStart({static_cast<std::uint64_t>(m_first->value()), 1}, stepOf(*region), total).first;
    move(std::string(m_selected), {first, std::min(static_cast<std::uint64_t>(m_count->value()), total - first)});
}

void RegionsPanel::remove(const std::string& name) {
    m_workspace.document().edit(tr("Remove region"), [&](Experiment& experiment) {
        if (isRestriction(experiment, name))
            runOnWholeBuffers(experiment, name);
        else
            removeBuffer(experiment, name);
    });
}

bool RegionsPanel::attempt(const QString& label, const Document::Change& change) {
    try {
        if (m_workspace.checker().kernels().empty())
            refuse({}, "the kernel has not built yet, so its parameters are unknown: mend it first");
        m_workspace.document().edit(label, change);
        return true;
    } catch (const Failure& failure) {
        m_message->setText(qt(failure.what()));
        m_message->show();
        return false;
    }
}

void RegionsPanel::runOnRegion() {
    if (attempt(tr("Run on region"), [this](Experiment& experiment) {
            m_selected = runOnRegionOnly(experiment, m_selected, m_workspace.checker().kernels(),
                                         m_workspace.checker().target());
        }))
        m_runs.run();
}

void RegionsPanel::split() {
    attempt(m_split->text(), [this](Experiment& experiment) {
        splitAcrossQueues(experiment, selectedRoot().name, m_workspace.checker().kernels(),
                          m_workspace.checker().target());
    });
}

bool RegionsPanel::reveal(const std::string& pointer, const std::function<void()>& show) {
    const auto isMisalignment = [&](const Diagnostic& problem) {
        return problem.code == Code::MisalignedSubBuffer && problem.pointer == pointer;
    };
    const std::size_t index = qt(pointer).section('/', 2, 2).toUInt();
    if (std::ranges::none_of(m_workspace.checker().problems(), isMisalignment) ||
        index >= m_workspace.experiment().buffers.size())
        return false;
    show();
    select(m_workspace.experiment().buffers[index].name);
    m_first->setFocus();
    return true;
}

} // namespace clwb::ui
