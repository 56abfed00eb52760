#include "ui/capture/capture_page.h"

#include "core/capture/invocation.h"
#include "ui/capture/capture_form.h"
#include "ui/capture/capture_messages.h"
#include "ui/capture/listing_view.h"
#include "ui/model/capture_folders.h"
#include "ui/model/devices.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMenu>

namespace clwb::ui {
namespace {

QString asSentence(const QString& text) {
    return text.left(1).toUpper() + text.mid(1) + (text.endsWith('.') || text.endsWith('?') ? "" : ".");
}

QString stageText(CaptureProcess::Stage stage, const IndexedListing& shown) {
    using Stage = CaptureProcess::Stage;
    switch (stage) {
    case Stage::Running:
        return shown.lanes.empty() ? QObject::tr("Running. No launch yet.")
                                   : QObject::tr("Running: %1.").arg(qt(shown.counts));
    case Stage::AskedToEnd:
        return QObject::tr("The application was asked to end. Press Stop again to kill it.");
    case Stage::Killed:
        return QObject::tr("Killing the application…");
    case Stage::Replaying:
        return QObject::tr("The application has ended. Replaying the kept launches…");
    case Stage::ReplaysCut:
        break;
    }
    return QObject::tr("Saving the capture without the other replays…");
}

} // namespace

CapturePage::CapturePage(Devices& devices, std::function<void(const QString&)> openExperiment)
    : m_devices(devices), m_openExperiment(std::move(openExperiment)), m_form(new CaptureForm),
      m_listing(new ListingView) {
    addFileButtons();
    m_body->addWidget(makeWelcome());
    m_body->addWidget(makeResults());
    auto* head = new QWidget;
    makeColumn(head, true)->addWidget(m_task);
    auto* line = new QFrame;
    line->setObjectName("rule");
    line->setFixedHeight(1);
    auto* halves = new QSplitter;
    split(halves, "formAndCapture", makeScrolling(m_form), m_body, {260, 1020});
    halves->setStretchFactor(1, 1);
    halves->setCollapsible(0, true);
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(head);
    column->addWidget(line);
    column->addWidget(halves, 1);

    connect(m_task, &TaskBar::started, this, &CapturePage::startFromForm);
    connect(m_form, &CaptureForm::submitted, this, &CapturePage::startFromForm);
    connect(m_task, &TaskBar::stopped, &m_capture, &CaptureController::stop);
    connect(m_listing, &ListingView::launchActivated, this, &CapturePage::activate);
    connect(&m_capture, &CaptureController::listingChanged, this, [this] { m_listing->setListing(m_capture.shown()); });
    connect(&m_capture, &CaptureController::stateChanged, this, &CapturePage::showState);
    connect(&m_capture, &CaptureController::cleared, this, [this] { m_wanted.reset(); });
    connect(&m_capture, &CaptureController::loaded, this, &CapturePage::openWanted);
    showState();
}

void CapturePage::addFileButtons() {
    QToolButton* choose =
        makeButton("openCapture", "folder2-open", tr("Open…"), tr("Open a saved capture. That runs nothing."));
    QToolButton* recent = makeButton("recentCaptures", "clock-history", tr("Recent"));
    auto* menu = new QMenu(recent);
    recent->setMenu(menu);
    recent->setPopupMode(QToolButton::InstantPopup);
    for (QToolButton* button : {choose, recent, m_showFolder, m_remove})
        m_task->addWidget(button);
    connect(choose, &QToolButton::clicked, this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("Open a capture's folder"),
                                                                 m_form->request().parentOfCaptures());
        if (!folder.isEmpty())
            open(folder);
    });
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (const QString& folder : recentCaptures())
            menu->addAction(withoutMnemonics(QDir(folder).dirName()), this, [this, folder] { open(folder); });
        if (menu->isEmpty())
            menu->addAction(tr("No recent captures"))->setEnabled(false);
    });
    connect(m_showFolder, &QToolButton::clicked, this, [this] {
        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(m_capture.folder())))
            showProblem(this, tr("No file manager"), tr("The capture is in %1").arg(m_capture.folder()));
    });
    connect(m_remove, &QToolButton::clicked, this, &CapturePage::removeShown);
}

QWidget* CapturePage::makeWelcome() {
    constexpr int pictureSize = 44, textWidth = 500;
    auto* picture = new QLabel;
    const auto paintPicture = [picture] {
        picture->setPixmap(icon("record-circle", &Colors::accent).pixmap(pictureSize));
    };
    connect(&Theme::instance(), &Theme::changed, picture, paintPicture);
    paintPicture();
    auto* welcome = new QWidget;
    welcome->setAutoFillBackground(true);
    welcome->setBackgroundRole(QPalette::Base);
    QVBoxLayout* column = makeColumn(welcome, true);
    column->setSpacing(12);
    column->addStretch(2);
    for (QLabel* label :
         {picture, makeLabel(tr("Capture the kernels of any OpenCL application"), LabelRole::Heading),
          makeLabel(tr("Choose a program and press Capture. It runs unchanged, while its launches and transfers are "
                       "listed here."),
                    LabelRole::Hint),
          makeLabel(
              tr("Then double-click a launch. It opens in the Workbench with its real source, arguments and data, "
                 "to sanitize, debug, edit and tune."),
              LabelRole::Hint)}) {
        label->setAlignment(Qt::AlignCenter);
        label->setMaximumWidth(textWidth);
        QHBoxLayout* row = makeRow({nullptr, label, nullptr});
        row->setStretch(1, 1);
        column->addLayout(row);
    }
    column->addStretch(3);
    return welcome;
}

QWidget* CapturePage::makeResults() {
    auto* results = new QSplitter(Qt::Vertical);
    split(results, "listingAndMessages", m_listing, new CaptureMessages(m_capture), {7900, 2100});
    m_notices->setObjectName("captureNotices");
    auto* panel = new QWidget;
    QVBoxLayout* column = makeColumn(panel, false);
    column->addWidget(m_notices);
    column->addWidget(results, 1);
    return panel;
}

bool CapturePage::open(const QString& folder) {
    return attempt(this, tr("Cannot open the capture"), [&] { m_capture.open(folder); });
}

void CapturePage::start(const CaptureRequest& request, std::optional<WantedLaunch> wanted) {
    if (attempt(this, tr("Cannot capture"), [&] { m_capture.start(m_devices.commandFor({}), request); }))
        m_wanted = std::move(wanted);
}

void CapturePage::startFromForm() {
    if (m_capture.stage())
        return;
    const bool isForWanted = m_wantedByForm && m_form->request().launches == QString::number(m_wantedByForm->number);
    start(m_form->request(), isForWanted ? m_wantedByForm : std::nullopt);
    if (!m_capture.stage())
        return;
    m_wantedByForm.reset();
    if (isForWanted)
        m_form->keepOnly({}); // the user did not type that choice, and would not expect it of the next capture
}

void CapturePage::removeShown() {
    if (confirm(this, tr("Delete the capture?"),
                tr("Delete the capture in %1? Its experiments go too, with any changes that you saved in them.")
                    .arg(m_capture.folder()),
                tr("&Delete")))
        attempt(this, tr("Cannot delete the capture"), [this] { m_capture.remove(); });
}

void CapturePage::showState() {
    const IndexedListing& shown = *m_capture.shown();
    const QString name = QDir(m_capture.folder()).dirName();
    if (const auto stage = m_capture.stage())
        m_task->showBusy(stageText(*stage, shown), 0, 0);
    else if (m_capture.isLoading())
        m_task->showIdle(tr("Reading %1…").arg(name));
    else
        m_task->showIdle(m_capture.isSaved() ? tr("%1: %2.").arg(name, qt(shown.counts)) : QString());
    m_body->setCurrentIndex(m_capture.folder().isEmpty() && m_capture.problem().isEmpty() ? 0 : 1);
    m_showFolder->setEnabled(!m_capture.folder().isEmpty());
    m_showFolder->setToolTip(plainTip(m_capture.folder()));
    m_remove->setEnabled(m_capture.isSaved());
    showNotices();
}

void CapturePage::showNotices() {
    constexpr int mostNotices = 5, longestNotice = 800;
    const IndexedListing& shown = *m_capture.shown();
    QStringList notices;
    if (!m_capture.problem().isEmpty())
        notices << m_capture.problem();
    if (const auto& end = shown.listing.end; shown.interruption)
        notices << qt(*shown.interruption);
    else if (end && !end->succeeded())
        notices << (m_capture.wasStopped() ? tr("You stopped the application, so this is only the start of its work")
                                           : tr("The application ended with: %1").arg(qt(end->text())));
    notices << qt(shown.listing.problems);
    if (notices.size() > mostNotices)
        notices = notices.first(mostNotices)
                  << tr("There are %1 more in capture.json").arg(notices.size() - mostNotices);
    for (QString& notice : notices)
        notice = asSentence(notice.simplified().left(longestNotice));
    showText(m_notices, notices.join('\n'), m_capture.problem().isEmpty() ? LabelRole::Warning : LabelRole::Error);
}

void CapturePage::activate(std::size_t index) {
    const std::shared_ptr<const IndexedListing> shown = m_capture.shown(); // a dialog may outlast this version
    const capturing::LogEntry& launch = shown->listing.launches[index];
    const Keeping keeping = keepingOf(*shown, launch);
    const QString title = tr("Launch %1").arg(launch.launch);
    if (keeping.kind == Keeping::Kind::Impossible)
        showProblem(this, title, keeping.details);
    else if (m_capture.stage() || m_capture.isLoading())
        showProblem(this, title,
                    tr("The experiments are made once the application has ended. Wait for that, or press Stop."));
    else if (keeping.kind == Keeping::Kind::NotChosen)
        offerToRunAgain({launch.launch, shown->listing.names[launch.name]});
    else if (keeping.kind == Keeping::Kind::Pending)
        showProblem(this, title, tr("The capture ended before this launch's experiment was made."));
    else
        m_openExperiment(QDir(m_capture.folder()).filePath(qt(shown->chosen(launch.launch)->experiment)));
}

void CapturePage::offerToRunAgain(const WantedLaunch& wanted) {
    const capturing::Listing& listing = m_capture.shown()->listing;
    const QString number = QString::number(wanted.number), title = tr("Launch %1").arg(number);
    const QString notKept = tr("Launch %1 of %2 was not kept.").arg(number, qt(wanted.kernel));
    const auto invocation = capturing::rememberedInvocation(listing.id);
    if (!invocation || invocation->command.empty()) {
        constexpr int longestCommand = 600;
        if (!confirm(
                this, title,
                tr("%1 How this capture was started is not known on this machine. It names the command as:\n\n%2\n\n"
                   "Fill in the program and its arguments, and press Capture. The launch opens when that is done.")
                    .arg(notKept, joinArguments(qt(listing.command)).left(longestCommand)),
                tr("&Fill in the program")))
            return;
        m_wantedByForm = wanted;
        m_form->keepOnly(number);
        return m_form->focusProgram();
    }
    const QStringList command = qt(invocation->command);
    CaptureRequest request = m_form->request();
    request.program = command.front();
    request.arguments = joinArguments(command.mid(1));
    request.folder = qt(invocation->folder);
    request.kernels.clear();
    request.launches = number;
    const QString environment = request.environment.trimmed();
    if (confirm(this, title,
                tr("%1 Run the application again to keep it, in a new capture?\n\n%2\n\nWorking folder: %3%4")
                    .arg(notKept, joinArguments(command), request.folder,
                         environment.isEmpty() ? QString() : tr("\nEnvironment:\n%1").arg(environment)),
                tr("&Run again")))
        start(request, wanted);
}

void CapturePage::openWanted() {
    const std::optional<WantedLaunch> wanted = std::exchange(m_wanted, {});
    const std::shared_ptr<const IndexedListing> shown = m_capture.shown();
    const auto index = wanted ? shown->findLaunch(wanted->number) : std::nullopt;
    if (!index)
        return; // if one was wanted, the listing's problems say that there was no such launch
    m_listing->select({false, *index});
    const std::string& kernel = shown->listing.names[shown->listing.launches[*index].name];
    if (kernel == wanted->kernel)
        return activate(*index);
    showProblem(
        this, tr("Launch %1").arg(wanted->number),
        tr("This time, launch %1 was of %2 and not of %3: the application does not always launch in the same order.")
            .arg(QString::number(wanted->number), qt(kernel), qt(wanted->kernel)));
}

} // namespace clwb::ui
