#pragma once

#include "core/model/job.h"

#include <QObject>

#include <functional>
#include <map>

namespace clwb::ui {

class Devices;
class Document;

/// Everything that a job's outcome depends on. A report is out of date once these differ from those it was made with.
struct JobInputs {
    Experiment experiment;
    std::vector<std::string> sources;
    std::string host;
    std::string device;
    std::map<std::string, std::string> environment;
    int diskVersion = 0;

    bool operator==(const JobInputs&) const = default;
};

/// Makes jobs for a runner from the document and the chosen device.
class JobSource : public QObject {
    Q_OBJECT

public:
    JobSource(Document& document, Devices& devices);

    /// A job without its data files, which is enough to build and check. Throws a Failure.
    Job withoutData();
    /// Takes the experiment as it is now, for a run. Any thread may call the returned function, which reads the data
    /// files and gives the whole job. Both calls may throw a Failure.
    std::function<Job()> prepare();
    void setColdCache(bool cold) { m_coldCache = cold; }

    JobInputs inputs() const;
    /// Emits inputsMayHaveChanged().
    void announceInputs();

signals:
    void inputsMayHaveChanged(const clwb::ui::JobInputs& inputs);
    /// prepare() is about to take the experiment, so a form must commit what is being typed.
    void aboutToPrepare();

private:
    Document& m_document;
    Devices& m_devices;
    bool m_coldCache = false;
};

} // namespace clwb::ui
