#include "ui/model/overview_source.h"

#include "ui/model/runner_thread.h"

namespace clwb::ui {

void OverviewSource::fetch(OverviewRequest request, std::function<void(const Overview&)> done) const {
    request.result = model.resultIndex();
    request.series = series();
    request.onlyLane = lane();
    if (runs.isRunning() || model.result().count == 0)
        return runs.runner().forget(RunnerThread::Lane::View);
    runs.runner().submit(
        RunnerThread::Lane::View,
        [request](Client& client, const CallOptions& options) { return client.overview(request, options); },
        [done = std::move(done)](const std::optional<Overview>& overview) {
            if (overview && (!overview->cells.empty() || !overview->counts.empty()))
                done(*overview);
        });
}

} // namespace clwb::ui
