#include "ui/model/overview_source.h"

#include "core/report/value_names.h"
#include "ui/model/runner_thread.h"

namespace clwb::ui {

void OverviewSource::fetch(OverviewRequest request, std::function<void(const Overview&)> done) const {
    request.result = model.resultIndex();
    request.series = series();
    request.onlyLane = lane();
    fetchAll({request}, [done = std::move(done)](const std::vector<Overview>& overviews) {
        if (!overviews[0].cells.empty() || !overviews[0].counts.empty())
            done(overviews[0]);
    });
}

void OverviewSource::fetchAll(const std::vector<OverviewRequest>& requests,
                              std::function<void(const std::vector<Overview>&)> done) const {
    if (runs.isRunning() || model.result().count == 0)
        return runs.runner().forget(RunnerThread::Lane::View);
    runs.runner().submit(
        RunnerThread::Lane::View,
        [requests](Client& client, const CallOptions& options) {
            std::vector<Overview> overviews;
            for (const OverviewRequest& request : requests)
                if (auto overview = client.overview(request, options))
                    overviews.push_back(std::move(*overview));
            return overviews;
        },
        [wanted = requests.size(), done = std::move(done)](const std::vector<Overview>& overviews) {
            if (overviews.size() == wanted)
                done(overviews);
        });
}

std::pair<std::uint64_t, std::uint64_t> OverviewSource::shownScalars() const {
    const std::uint64_t each = model.result().scalars() / Nesting(model.result()).snapshots;
    return {snapshot() * each, each};
}

} // namespace clwb::ui
