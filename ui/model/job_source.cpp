#include "ui/model/job_source.h"

#include "ui/model/devices.h"
#include "ui/model/document.h"

namespace clwb::ui {

JobSource::JobSource(Document& document, Devices& devices) : m_document(document), m_devices(devices) {
    connect(&document, &Document::experimentChanged, this, &JobSource::announceInputs);
    connect(&document, &Document::sourceChanged, this, &JobSource::announceInputs);
    connect(&devices, &Devices::choiceChanged, this, &JobSource::announceInputs);
}

Job JobSource::withoutData() {
    const Experiment& experiment = m_document.experiment();
    return {experiment, collectSources(experiment, m_document.reader()), m_devices.selectorForJob()};
}

std::function<Job()> JobSource::prepare() {
    emit aboutToPrepare();
    m_document.refreshFromDisk();
    Job job = withoutData();
    job.coldCache = m_coldCache;
    return [job, read = m_document.dataReader()] {
        Job whole = job;
        whole.data = collectData(whole.experiment, read);
        return whole;
    };
}

JobInputs JobSource::inputs() const {
    const Experiment& experiment = m_document.experiment();
    JobInputs inputs{experiment};
    for (const OpenSource& source : m_document.sources())
        if (source.role != OpenSource::Role::Header || source.isModified())
            inputs.sources.push_back(source.text);
    inputs.host = m_devices.host();
    inputs.device = m_devices.preferred();
    inputs.environment = m_devices.environment();
    inputs.diskVersion = m_document.diskVersion();
    // The files' names are left out, so that Save As, which renames them, does not put a report out of date.
    inputs.experiment.sources = {std::to_string(experiment.sources.size())};
    inputs.experiment.reference = experiment.reference.empty() ? "" : "reference";
    return inputs;
}

void JobSource::announceInputs() {
    emit inputsMayHaveChanged(inputs());
}

} // namespace clwb::ui
