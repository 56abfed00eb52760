#include "ui/model/captured_calls_model.h"

#include "core/base/wording.h"
#include "core/diagnostics/opencl_errors.h"
#include "ui/model/strings.h"

namespace clwb::ui {
namespace {

using capturing::LogEntry;

QString workSizesText(const LogEntry& launch, const auto& sizes) {
    QStringList parts;
    for (std::size_t d = 0; d < std::min<std::size_t>(launch.dimensions, sizes.size()); ++d)
        parts.append(qt(grouped(sizes[d])));
    return parts.join(" × ");
}

QString localSizeText(const LogEntry& launch) {
    return launch.local[0] == 0 ? QObject::tr("auto") : workSizesText(launch, launch.local);
}

QString nanosecondsText(std::int64_t ns) {
    return qt(durationText(static_cast<double>(ns)));
}

QString deviceTimeText(const LogEntry& entry) {
    if (entry.state == capturing::EntryState::Finished)
        return entry.durationNs == LogEntry::noTime ? QObject::tr("not timed") : nanosecondsText(entry.durationNs);
    return qt(nameOf(entry.state));
}

/// Always in seconds, so that close calls can be told apart.
QString callTimeText(const LogEntry& entry) {
    return QString::number(static_cast<double>(entry.calledNs) / 1e9, 'f', 6) + " s";
}

QString errorNameText(const LogEntry& entry) {
    return entry.error == 0 ? QString() : qt(openClErrorName(entry.error));
}

} // namespace

Keeping keepingOf(const IndexedListing& indexed, const LogEntry& launch) {
    using Kind = Keeping::Kind;
    using capturing::ReplayOutcome;
    const capturing::ChosenLaunch* chosen = indexed.chosen(launch.launch);
    if (!chosen)
        return {Kind::NotChosen, {}, QObject::tr("It was not chosen for keeping.")};
    if (!chosen->reason.empty())
        return {Kind::Impossible, QObject::tr("No: %1").arg(qt(chosen->reason)).simplified(),
                QObject::tr("It is not kept: %1.").arg(qt(chosen->reason))};
    if (chosen->experiment.empty())
        return {Kind::Pending, QObject::tr("Being kept"),
                QObject::tr("It is being kept. Its experiment is made once the application has ended.")};
    const QString notes = qt(chosen->notes).join(' ');
    if (chosen->replay == ReplayOutcome::Same)
        return {Kind::Kept, notes.isEmpty() ? QObject::tr("Kept") : QObject::tr("Kept, with a note"),
                QObject::tr("It is kept, and its replays gave what the application got. %1").arg(notes).trimmed()};
    return {Kind::KeptInDoubt,
            chosen->replay == ReplayOutcome::Varies    ? QObject::tr("Kept; output varies")
            : chosen->replay == ReplayOutcome::Differs ? QObject::tr("Kept; replay differs")
            : chosen->replay == ReplayOutcome::Failed  ? QObject::tr("Kept; replay failed")
                                                       : QObject::tr("Kept; not replayed"),
            QObject::tr("It is kept. %1").arg(notes).trimmed()};
}

QString capturedCallTitle(const capturing::Listing& listing, const LogEntry& entry) {
    return qt(entry.isTransfer() ? nameOf(entry.kind) + " " + bytesText(entry.bytes) : listing.names[entry.name]);
}

QString capturedCallText(const capturing::Listing& listing, const LogEntry& entry) {
    QStringList lines{capturedCallTitle(listing, entry)};
    if (!entry.isTransfer())
        lines << QObject::tr("Launch %1: global %2, local %3")
                     .arg(QString::number(entry.launch), workSizesText(entry, entry.global), localSizeText(entry));
    lines << QObject::tr("Queue %1 on %2").arg(QString::number(entry.queue), qt(listing.queues[entry.queue].device))
          << QObject::tr("Called at %1").arg(callTimeText(entry))
          << QObject::tr("Device time: %1 %2").arg(deviceTimeText(entry), errorNameText(entry)).trimmed();
    return lines.join('\n');
}

struct CapturedCallsModel::Column {
    QString title;
    Qt::Alignment alignment;
    QString (*text)(const IndexedListing&, const LogEntry&);
};

CapturedCallsModel::CapturedCallsModel(List list, QObject* parent) : QAbstractTableModel(parent), m_list(list) {}

const std::vector<CapturedCallsModel::Column>& CapturedCallsModel::columns() const {
    using All = const IndexedListing&;
    using Call = const LogEntry&;
    constexpr Qt::Alignment left = Qt::AlignLeft, right = Qt::AlignRight;
    static const Column called{tr("Called at"), right, [](All, Call call) { return callTimeText(call); }},
        queue{tr("Queue"), right, [](All, Call call) { return QString::number(call.queue); }},
        time{tr("Time"), right, [](All, Call call) { return deviceTimeText(call); }};
    static const std::vector<Column> launches{
        {tr("No."), right, [](All, Call call) { return QString::number(call.launch); }},
        {tr("Kernel"), left, [](All all, Call call) { return qt(all.listing.names[call.name]); }},
        {tr("Global"), right, [](All, Call call) { return workSizesText(call, call.global); }},
        {tr("Local"), right, [](All, Call call) { return localSizeText(call); }},
        queue,
        time,
        {tr("Kept"), left, [](All all, Call call) { return keepingOf(all, call).summary; }}};
    static const std::vector<Column> transfers{
        called,
        {tr("Kind"), left, [](All, Call call) { return qt(nameOf(call.kind)); }},
        {tr("Size"), right, [](All, Call call) { return qt(bytesText(call.bytes)); }},
        queue,
        time,
        {tr("Rate"), left, [](All, Call call) {
             // A map or a migration may move nothing, so a rate would mislead.
             return call.durationNs > 0 && call.kind < capturing::EntryKind::Map
                        ? qt(rateText(static_cast<double>(call.bytes), static_cast<double>(call.durationNs)))
                        : errorNameText(call);
         }}};
    static const std::vector<Column> failedCalls{
        called, {tr("What failed"), left, [](All all, Call call) {
                     return qt(explainOpenClError(all.listing.names[call.name], {}, call.error));
                 }}};
    return m_list == List::Launches ? launches : m_list == List::Transfers ? transfers : failedCalls;
}

const std::vector<LogEntry>& CapturedCallsModel::entriesOf(const IndexedListing& indexed) const {
    return m_list == List::Launches    ? indexed.listing.launches
           : m_list == List::Transfers ? indexed.listing.transfers
                                       : indexed.listing.failedCalls;
}

int CapturedCallsModel::rowsOf(const IndexedListing& indexed) const {
    if (!m_kernel)
        return static_cast<int>(entriesOf(indexed).size());
    return *m_kernel < indexed.launchesOfKernel.size() ? static_cast<int>(indexed.launchesOfKernel[*m_kernel].size())
                                                       : 0;
}

void CapturedCallsModel::setListing(std::shared_ptr<const IndexedListing> indexed) {
    const int before = rowCount(), after = rowsOf(*indexed);
    if (after < before)
        beginResetModel();
    else if (after > before)
        beginInsertRows({}, before, after - 1);
    m_indexed = std::move(indexed);
    if (after < before)
        return endResetModel();
    if (after > before)
        endInsertRows();
    if (before > 0)
        emit dataChanged(index(0, 0), index(before - 1, columnCount() - 1));
}

void CapturedCallsModel::setKernel(std::optional<std::uint32_t> kernel) {
    if (kernel == m_kernel)
        return;
    beginResetModel();
    m_kernel = kernel;
    endResetModel();
}

std::size_t CapturedCallsModel::indexAt(int row) const {
    const auto place = static_cast<std::size_t>(row);
    return m_kernel ? m_indexed->launchesOfKernel[*m_kernel][place] : place;
}

std::optional<int> CapturedCallsModel::rowOf(std::size_t index) const {
    if (!m_kernel)
        return static_cast<int>(index);
    if (m_indexed->listing.launches[index].name != *m_kernel)
        return std::nullopt;
    const std::vector<std::uint32_t>& launches = m_indexed->launchesOfKernel[*m_kernel];
    return static_cast<int>(std::ranges::lower_bound(launches, index) - launches.begin());
}

int CapturedCallsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : rowsOf(*m_indexed);
}

int CapturedCallsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns().size());
}

QVariant CapturedCallsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const LogEntry& entry = entriesOf(*m_indexed)[indexAt(index.row())];
    const Column& column = columns()[static_cast<std::size_t>(index.column())];
    const bool isKeeping = m_list == List::Launches && &column == &columns().back();
    switch (role) {
    case Qt::DisplayRole:
        return column.text(*m_indexed, entry);
    case Qt::ToolTipRole:
        return plainTip(isKeeping                     ? keepingOf(*m_indexed, entry).details
                        : m_list == List::FailedCalls ? column.text(*m_indexed, entry)
                                                      : capturedCallText(m_indexed->listing, entry));
    case Qt::DecorationRole:
        return isKeeping && m_iconOf && m_indexed->chosen(entry.launch)
                   ? QVariant(m_iconOf(keepingOf(*m_indexed, entry).kind))
                   : QVariant();
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    default:
        return {};
    }
}

QVariant CapturedCallsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const Column& column = columns()[static_cast<std::size_t>(section)];
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | column.alignment);
    return role == Qt::DisplayRole ? column.title : QVariant();
}

} // namespace clwb::ui
