#include "core/authoring/file_fit.h"
#include "core/authoring/propose.h"
#include "core/base/format.h"
#include "core/data/npy.h"
#include "core/data/python_literal.h"
#include "core/data/table.h"
#include "tests/core/generators.h"
#include "tests/core/support.h"

#include <zlib.h>

#include <cmath>
#include <stdexcept>

using namespace clwb;
using namespace clwb::test;

namespace {

using Texts = std::vector<std::string>;

std::size_t from(std::size_t least, std::size_t most) {
    return least + below(most - least + 1);
}

std::string valuesIn(std::string_view name, std::string_view file, const DataTarget& target) {
    std::string values(target.scalars() * sizeOf(target.type.scalar), '\0');
    readDataFile(name, {file}, {}, target)(0, target.scalars(), reinterpret_cast<std::byte*>(values.data()));
    return values;
}

DataTarget anyGridOf(ScalarKind kind) {
    const std::uint64_t rows = from(1, 5), columns = from(1, 5);
    return {.name = "a",
            .type = {kind, static_cast<unsigned>(from(1, 4))},
            .count = rows * columns,
            .rows = rows,
            .columns = columns};
}

/// An archive that stores one file, as numpy.savez writes it.
std::string archiveOf(const std::string& name, const std::string& file) {
    const auto zeros = [](std::size_t count) { return std::string(count, '\0'); };
    const std::string about =
        zeros(10) + littleEndian(crc32_z(0, reinterpret_cast<const Bytef*>(file.data()), file.size()), 4) +
        littleEndian(file.size(), 4) + littleEndian(file.size(), 4) + littleEndian(name.size(), 2) + zeros(2);
    const std::string local = "PK\3\4" + about + name + file;
    const std::string directory = "PK\1\2" + zeros(2) + about + zeros(14) + name;
    return local + directory + "PK\5\6" + zeros(4) + littleEndian(1, 2) + littleEndian(1, 2) +
           littleEndian(directory.size(), 4) + littleEndian(local.size(), 4) + zeros(2);
}

/// Any nest of tuples and lists, with any spacing. Its words and strings are added to `leaves`.
std::string anyLiteral(std::size_t depth, Texts& leaves) {
    if (depth == 0 || from(0, 3) == 0) {
        const bool isString = from(0, 1) == 0;
        leaves.push_back(*rc::gen::elementOf(isString ? Texts{"", "<f4", "a, (b]", "名"} : Texts{"True", "12"}));
        return formatted("{0}{1}{0}", isString ? *rc::gen::element(+"'", +"\"") : "", leaves.back());
    }
    const bool isTuple = from(0, 1) == 0;
    std::string text = isTuple ? "(" : "[";
    for (std::size_t items = from(0, 3); items > 0; --items)
        text += anyLiteral(depth - 1, leaves) + *rc::gen::element(+",", +", ", +" ,\n");
    return text + (isTuple ? ")" : "]");
}

void addLeaves(const PythonLiteral& literal, Texts& leaves) {
    if (literal.kind == PythonLiteral::Kind::Word || literal.kind == PythonLiteral::Kind::String)
        leaves.push_back(literal.text);
    for (const PythonLiteral& item : literal.items)
        addLeaves(item, leaves);
}

Experiment twoBuffers(const MemorySpec& memory, Named<Expr> params, LaunchStep launch) {
    return {.params = std::move(params),
            .buffers = {{.name = "in", .memory = memory}, {.name = "out", .memory = memory}},
            .steps = {{std::move(launch)}}};
}

const DataSummary photo{DataFormat::Png, ScalarKind::UChar, {30, 50}, 3};

} // namespace

class DataFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatItWrites() {
        QVERIFY(rc::check([] {
            const std::string name = *rc::gen::elementOf(Texts{"a.png", "a.csv", "a.tsv", "a.bin"});
            const auto kind = name == "a.png" ? *rc::gen::element(ScalarKind::UChar, ScalarKind::UShort)
                                              : static_cast<ScalarKind>(from(0, namesOf(ScalarKind{}).size() - 1));
            const DataTarget grid = anyGridOf(kind);
            std::string values = anyBytes(grid.scalars() * sizeOf(kind));
            for (std::size_t at = 0; at < values.size(); at += sizeOf(kind)) // text keeps no NaN's bits
                if (auto* scalar = reinterpret_cast<std::byte*>(&values[at]);
                    std::isnan(loadScalar(kind, scalar).real()))
                    storeScalar(kind, 0, scalar);
            RC_ASSERT(valuesIn(name, writeDataFile(name, StoredArray::packed(kind, values), grid), grid) == values);
        }));
    }

    void aTableGivesTheSameNumbersInAnyDialect() {
        QVERIFY(rc::check([](bool isQuoted, bool hasHeadings) {
            const std::string delimiter = *rc::gen::elementOf(Texts{",", ", ", ";", "\t", " ", "   ", "|"});
            const std::string lineEnd = *rc::gen::elementOf(Texts{"\n", "\r\n", "\r", "\n\n"});
            const char* point = delimiter == ";" || delimiter == "\t" ? *rc::gen::element(+".", +",") : ".";
            const std::size_t rows = from(1, 4), columns = from(2, 4);
            const char* quote = isQuoted ? "\"" : "";
            std::string text = *rc::gen::elementOf(Texts{"", "\xEF\xBB\xBF", "Results" + lineEnd});
            for (std::size_t column = 0; hasHeadings && column < columns; ++column)
                text += formatted("c{}{}", column, column + 1 < columns ? delimiter : lineEnd);
            std::vector<double> written, read;
            for (std::size_t cell = 1; cell <= rows * columns; ++cell) {
                const std::size_t whole = from(0, 9999);
                written.push_back(static_cast<double>(whole) + 0.25);
                text += formatted("{0}{1}{2}25{0}{3}", quote, whole, point, cell % columns == 0 ? lineEnd : delimiter);
            }
            const TableSize size =
                readTable(text, {}, ScalarKind::Double, [&](const Number& n) { read.push_back(n.real()); });
            RC_ASSERT(read == written);
            RC_ASSERT(size.columns == columns);
        }));
    }

    void aDamagedPictureOrArchiveIsRefusedOrUnchanged() {
        QVERIFY(rc::check([](bool isArchive) {
            const std::string name = isArchive ? "a.npz" : "a.png";
            const DataTarget grid = anyGridOf(ScalarKind::UChar);
            const std::string values = anyBytes(grid.scalars());
            std::string file = isArchive ? archiveOf("a.npy", npyPrefix(ScalarKind::UChar, {values.size()}) + values)
                                         : writeDataFile(name, StoredArray::packed(ScalarKind::UChar, values), grid);
            RC_ASSERT(valuesIn(name, file, grid) == values);
            const std::size_t unreadBytes = isArchive ? 2 : 0; // the length of the archive's comment
            RC_ASSERT_THROWS_AS(valuesIn(name, file.substr(0, from(0, file.size() - unreadBytes - 1)), grid),
                                std::runtime_error);
            char& damaged = file[from(0, file.size() - 1)];
            damaged = static_cast<char>(damaged ^ from(1, 255));
            try {
                RC_ASSERT(valuesIn(name, file, grid) == values);
            } catch (const std::runtime_error&) {
                RC_SUCCEED("refused");
            }
        }));
    }

    void findsEveryValueOfAPythonLiteral() {
        QVERIFY(rc::check([] {
            Texts written, read;
            const std::string text = "[" + anyLiteral(3, written) + "]";
            addLeaves(PythonLiteral::parse(text), read);
            RC_ASSERT(read == written);
            RC_ASSERT_THROWS_AS(PythonLiteral::parse(text.substr(0, from(0, text.size() - 1))), std::runtime_error);
        }));
    }

    void findsAFieldAmongAnyOthers() {
        QVERIFY(rc::check([] {
            const std::size_t before = from(0, 9), after = from(1, 9), count = from(1, 5);
            const std::string header =
                formatted("{{'descr': [('', '|V{}'), ('inner', [('x', '<u2', (2,))]), ('s', '|S{}')], "
                          "'fortran_order': False, 'shape': ({},)}}",
                          before, after, count);
            const std::string values = anyBytes(4 * count);
            std::string file = std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header;
            for (std::size_t i = 0; i < count; ++i)
                file += anyBytes(before) + values.substr(4 * i, 4) + anyBytes(after);
            RC_ASSERT(valuesIn("a.npy", file, {.type = {ScalarKind::UShort, 2}, .count = count, .member = "inner.x"}) ==
                      values);
        }));
    }

    void aFloatThatMayBeARoundedIntegerIsRefused() {
        const DataTarget one{.name = "a", .type = {ScalarKind::Long}, .count = 1, .isExpectation = true};
        const auto fileOf = [](float value) {
            return npyPrefix(ScalarKind::Float, {1}) + std::string(reinterpret_cast<const char*>(&value), sizeof value);
        };
        QCOMPARE(valuesIn("a.npy", fileOf(0xffffff), one), std::string("\xff\xff\xff\0\0\0\0\0", 8));
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, valuesIn("a.npy", fileOf(0x1p24F), one));
        // This is how numpy.savetxt writes 2^53 + 1.
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, valuesIn("a.txt", "9.007199254740992000e+15", one));
    }

    void aProposalForImagesFollowsAPicture() {
        KernelSignature kernel{.name = "k"};
        for (const char* name : {"in", "out"})
            kernel.parameters.push_back({.name = name, .kind = ParameterKind::Image, .typeName = "image2d_t"});
        for (const char* name : {"filterWidth", "imageWidth", "num_rows"})
            kernel.parameters.push_back(
                {.name = name, .kind = ParameterKind::Value, .type = ElementType{ScalarKind::Int}});
        Experiment proposed;
        proposeExperiment(proposed, kernel, {}, {.dimensions = 2});
        QCOMPARE(fitToFile(proposed, 0, photo, false, {1}).followers,
                 (Texts{"imageWidth = 50", "num_rows = 30", "out: 30 × 50 elements", "launch k: 50 × 30 work-items"}));
    }

    void aSquareFileSetsTheParamOfASquareBuffer() {
        const Experiment before =
            twoBuffers(ArraySpec{ElementType{}, {.shape = {"N", "N"}}}, {{"N", "16"}, {"n", "N"}}, {"k", {"N", "N"}});
        Experiment wanted = before;
        wanted.params.front().second = "100";
        QVERIFY(fitToFile(before, 0, {DataFormat::Npy, before.buffers[0].as<ArraySpec>()->type->scalar, {100, 100}},
                          false, {1})
                    .together == wanted);
    }

    void aSquareLaunchFollowsAPicture() {
        const Experiment before = twoBuffers(ImageSpec{"N", "N"}, {{"N", "64"}}, {"k", {"N", "N"}, {"8", "8"}});
        const FileFit fit = fitToFile(before, 0, photo, false, {1});
        QCOMPARE(fit.followers, (Texts{"out: 30 × 50 elements", "launch k: 56 × 32 work-items"}));
        QCOMPARE(fit.alone.buffers[0].as<ImageSpec>()->width, "50");
        QCOMPARE(fit.alone.buffers[1], before.buffers[1]);
    }

    void paramsKeepTheirPlaces() {
        const Experiment before =
            twoBuffers(ArraySpec{ElementType{}, {"W * H"}}, {{"W", "8"}, {"H", "8"}}, {"k", {"W", "H"}});
        const Experiment after = fitToFile(before, 0, photo, false, {1}).together;
        QCOMPARE(after.params, (Named<Expr>{{"W", "50"}, {"H", "30"}}));
        QCOMPARE(after.steps, before.steps);
        QCOMPARE(*after.buffers[0].as<ArraySpec>(),
                 (ArraySpec{ElementType{ScalarKind::UChar, 4}, {"W * H", {"H", "W"}}}));
    }

    void aLaunchOfAnotherSizeStays() {
        const Experiment before = twoBuffers(ArraySpec{ElementType{ScalarKind::Float, 4}, {"64"}}, {}, {"k", {"1"}});
        const FileFit fit = fitToFile(before, 0, {DataFormat::Npy, ScalarKind::Double, {10, 4}}, true, {1});
        QCOMPARE(fit.followers, Texts{"out: 10 elements"});
        QCOMPARE(fit.together.buffers[0].as<ArraySpec>()->type->name(), "float4");
    }
};

QTEST_GUILESS_MAIN(DataFormatsTest)
#include "data_formats_test.moc"
