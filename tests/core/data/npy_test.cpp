#include "core/base/format.h"
#include "core/data/npy.h"
#include "tests/core/generators.h"
#include "tests/core/support.h"

#include <numeric>

using namespace clwb;
using namespace clwb::test;

namespace {

using Shape = std::vector<std::uint64_t>;

Shape anyShape() {
    Shape shape(below(4));
    std::ranges::generate(shape, [] { return below(5); });
    return shape;
}

std::size_t productOf(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::string npyFile(std::size_t version, const std::string& descr, bool isFortran, const Shape& shape,
                    const std::string& values) {
    std::string sizes;
    for (const std::uint64_t size : shape)
        sizes += std::to_string(size) + ", ";
    const std::string header = formatted("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", descr,
                                         isFortran ? "True" : "False", sizes);
    return "\x93NUMPY" + littleEndian(version, 2) + littleEndian(header.size(), version == 1 ? 2 : 4) + header + values;
}

std::string npyValues(const NpyHeader& header, std::string_view file) {
    return npyArray(header, header.fields.front(), {file}).all();
}

} // namespace

class NpyTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheNpyFilesThatItWrites() {
        QVERIFY(rc::check([] {
            const auto kind = static_cast<ScalarKind>(below(namesOf(ScalarKind{}).size()));
            const Shape shape = anyShape();
            const std::string values = anyBytes(productOf(shape) * sizeOf(kind));
            const std::string file = npyPrefix(kind, shape) + values;
            const NpyHeader header = parseNpyHeader(file);
            RC_ASSERT(header.fields.front().kind == kind && header.shape == shape && header.dataOffset % 64 == 0);
            RC_ASSERT(npyValues(header, file) == values);
        }));
    }

    void readsNpyInAnyOrderOfAxesAndBytes() {
        QVERIFY(rc::check([](bool isFortran, bool isBigEndian) {
            const std::string code = *rc::gen::elementOf(Words{"u1", "i2", "f4", "f8", "c8", "c16"});
            const std::size_t size = std::stoul(code.substr(1)), scalar = code[0] == 'c' ? size / 2 : size;
            const Shape shape{1 + below(4), 1 + below(4), 1 + below(4)};
            const std::string values = anyBytes(productOf(shape) * size);
            std::string stored = values;
            std::size_t from = 0;
            for (std::size_t i = 0; i < shape[0]; ++i)
                for (std::size_t j = 0; j < shape[1]; ++j)
                    for (std::size_t k = 0; k < shape[2]; ++k, from += size) {
                        const std::size_t to = isFortran ? (i + shape[0] * (j + shape[1] * k)) * size : from;
                        for (std::size_t b = 0; b < size; ++b)
                            stored[to + (isBigEndian ? b ^ (scalar - 1) : b)] = values[from + b];
                    }
            const std::string file = npyFile(1 + below(3), (isBigEndian ? ">" : "<") + code, isFortran, shape, stored);
            RC_ASSERT(npyValues(parseNpyHeader(file), file) == values);
        }));
    }

    void refusesEveryTruncatedNpyFile() {
        QVERIFY(rc::check([] {
            const Shape shape = anyShape();
            const std::string file = npyFile(1 + below(3), "<i2", false, shape, anyBytes(productOf(shape) * 2));
            RC_ASSERT(parseNpyHeader(file).shape == shape);
            for (std::size_t size = 0; size < file.size(); ++size)
                RC_ASSERT_THROWS_AS(parseNpyHeader(file.substr(0, size)), std::runtime_error);
        }));
    }
};

QTEST_GUILESS_MAIN(NpyTest)
#include "npy_test.moc"
