#pragma once

#include "ui/model/capture_controller.h"
#include "ui/style/task_bar.h"

#include <QStackedWidget>

namespace clwb::ui {

class CaptureForm;
class Devices;
class ListingView;

/// Runs an application under `clwb capture` or opens a saved capture, and leads from its launches to the Workbench.
class CapturePage : public QWidget {
public:
    CapturePage(Devices& devices, std::function<void(const QString&)> openExperiment);

    const CaptureController& capture() const { return m_capture; }
    /// Shows a saved capture. If that cannot begin, it tells the user why and returns false.
    bool open(const QString& folder);

private:
    /// A launch that the application is run again for.
    struct WantedLaunch {
        std::uint32_t number = 0;
        std::string kernel;
    };

    void addFileButtons();
    QWidget* makeWelcome();
    QWidget* makeResults();
    void start(const CaptureRequest& request, std::optional<WantedLaunch> wanted);
    void startFromForm();
    void removeShown();
    void showState();
    void showNotices();
    void activate(std::size_t index);
    void offerToRunAgain(const WantedLaunch& wanted);
    void openWanted();

    Devices& m_devices;
    std::function<void(const QString&)> m_openExperiment;
    CaptureController m_capture;
    std::optional<WantedLaunch> m_wanted;       ///< by the capture that runs
    std::optional<WantedLaunch> m_wantedByForm; ///< once the user has filled in the program
    CaptureForm* m_form;
    ListingView* m_listing;
    TaskBar* m_task = new TaskBar("capture", tr("Capture"));
    QStackedWidget* m_body = new QStackedWidget;
    QLabel* m_notices = makeLabel({}, LabelRole::Warning);
    QToolButton* m_showFolder = makeButton("showCaptureFolder", "folder", tr("Show folder"));
    QToolButton* m_remove =
        makeButton("deleteCapture", "trash", tr("Delete…"), tr("Delete this capture from the disk"));
};

} // namespace clwb::ui
