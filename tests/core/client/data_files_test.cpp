#include "core/data/npy.h"
#include "core/platform/files.h"
#include "tests/core/runner_support.h"

#include <thread>

using namespace clwb;

/// How a job's data files get to the runner.
class DataFilesTest : public QObject {
    Q_OBJECT

    /// More than one piece of a transfer.
    static constexpr std::size_t count = std::size_t{3} << 19;

    void writeValues(std::int32_t value) const {
        const std::vector<std::int32_t> values(count, value);
        writeScratchFile(m_folder.path() / "a.npy",
                         npyPrefix(ScalarKind::Int, {count}) +
                             std::string(reinterpret_cast<const char*>(values.data()), count * sizeof value));
    }

    /// It counts the bytes that are read for it in m_bytesRead.
    Job job() {
        Job made = test::jobOf("kernel void k(global int *a) { a[get_global_id(0)] += 1; }",
                               "'params': {'N': '3 << 19'}, 'buffers': [{'name': 'a', 'type': 'int', 'count': 'N', "
                               "'fill': {'file': 'a.npy'}, 'expect': 8}], 'steps': [{'launch': 'k', 'global': ['N']}]");
        made.data = collectData(made.experiment, diskDataReader(m_folder.path()));
        made.data.at(0).read = [this, read = made.data.at(0).read](std::uint64_t first, std::size_t bytes) {
            m_bytesRead += bytes;
            return read(first, bytes);
        };
        m_bytesRead = 0;
        return made;
    }

    TemporaryFolder m_folder;
    Client m_client = test::clientOf();
    std::size_t m_bytesRead = 0;

private slots:
    void sendsAFileOnlyWhenItHasChanged() {
        writeValues(7);
        while (job().data[0].key != job().data[0].key) // a file that has just been written may be written again unseen
            std::this_thread::yield();
        const Report first = m_client.run(job());
        COMPARE_STATUS(first, "passed");
        QVERIFY(m_bytesRead > 4 * count);
        const Report second = m_client.run(job());
        COMPARE_STATUS(second, "passed");
        QCOMPARE(m_bytesRead, 0U);

        writeValues(6); // of the same size, and at once
        const Report changed = m_client.run(job());
        COMPARE_STATUS(changed, "mismatch");
        writeValues(7);
        const Report restored = m_client.run(job());
        COMPARE_STATUS(restored, "passed");
    }

    void refusesAFileThatChangesWhileItIsSent() {
        writeValues(7);
        const Job opened = job();
        std::filesystem::resize_file(m_folder.path() / "a.npy", 8 * count);
        VERIFY_CONTAINS(test::summaryOf(m_client.run(opened)), "'a.npy': it changed during the run");
        writeValues(7);
        const Report next = m_client.run(job());
        COMPARE_STATUS(next, "passed");
    }
};

QTEST_APPLESS_MAIN(DataFilesTest)
#include "data_files_test.moc"
