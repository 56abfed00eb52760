#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/diagnostics/program_text.h"
#include "core/model/sources.h"
#include "core/plan/plan.h"
#include "tests/core/support.h"

#include <nlohmann/json.hpp>
#include <rapidcheck.h>

using namespace clwb;
using namespace clwb::test;

namespace {

template <class E>
E anyOf() {
    return static_cast<E>(*rc::gen::inRange<std::size_t>(0, namesOf(E{}).size()));
}

bool coin() {
    return *rc::gen::arbitrary<bool>();
}

/// Texts that a careless writer would turn into numbers, or break the JSON with.
std::string anyText() {
    return *rc::gen::element<std::string>("", "N", "1", "-0", "1.0", "1.50", "1e3", "010", "0.1", "1e999",
                                          "18446744073709551616", "a\"\\\n", "向量");
}

std::vector<std::string> anyTexts() {
    std::vector<std::string> texts(*rc::gen::inRange<std::size_t>(0, 4));
    std::ranges::generate(texts, anyText);
    return texts;
}

Values anyValues() {
    using enum Values::Kind;
    return *rc::gen::element(
        Values{}, Values::of(anyText()), Values{.kind = List, .list = anyTexts()},
        Values{.kind = Random,
               .low = anyText(),
               .high = anyText(),
               .seed = coin() ? std::optional(*rc::gen::arbitrary<std::uint64_t>()) : std::nullopt});
}

MemorySpec anyMemory() {
    const Extent extent{anyText(), anyTexts()};
    const auto type = coin() ? ElementType::parse(*rc::gen::elementOf(ElementType::allNames())) : std::nullopt;
    return *rc::gen::element<MemorySpec>(
        ArraySpec{type, extent}, StructArraySpec{"Particle", extent, {{"x", {anyValues(), anyValues()}}}},
        SubBufferSpec{"whole", anyText(), extent, type, anyText()},
        ImageSpec{anyText(), anyText(), {anyOf<ChannelOrder>(), anyOf<ChannelType>()}});
}

BufferSpec anyBuffer() {
    BufferSpec buffer{
        .name = anyText(),
        .memory = anyMemory(),
        .flags = {anyOf<KernelAccess>(), static_cast<HostPointer>(*rc::gen::inRange(0, 5)), anyOf<HostAccess>()},
        .fill = anyValues(),
        .upload = coin() ? Via::Map : Via::Default,
        .download = coin() ? Via::Read : Via::Default,
        .expect = anyValues(),
        .reinterpret = coin()};
    if (coin())
        buffer.tolerance = {std::abs(*rc::gen::arbitrary<double>()), 0.0, *rc::gen::arbitrary<std::uint64_t>()};
    return buffer;
}

Named<Argument> anyArguments() {
    using enum Argument::Kind;
    return {{"z", {Expression, anyText()}},
            {"v", {Vector, "", anyTexts()}},
            {"l", {LocalBytes, anyText()}},
            {"n", {Null}},
            {"s", {Sampler, "", {}, {coin(), anyOf<Addressing>(), anyOf<Filter>()}}}};
}

StepSpec anyStep() {
    using namespace step_field;
    StepSpec step{*rc::gen::elementOf(oneOfEachKind<StepAction>())};
    for (const StepField& field : step.fields())
        match(
            field.member, [](KernelName to) { *to.name = anyText(); }, [](BufferName to) { *to.name = anyText(); },
            [](BufferNames to) { *to.names = anyTexts(); }, [](NewName to) { *to.name = anyText(); },
            [](Formula to) { *to.text = anyText(); }, [](Sizes to) { *to.texts = anyTexts(); },
            [](Arguments to) { *to.arguments = anyArguments(); },
            [](Way to) { *to.via = to.allowed[*rc::gen::inRange<std::size_t>(0, to.allowed.size())]; },
            [](Expected to) { *to.values = anyValues(); }, [](Allowance to) { to.tolerance->rel = 0.5; });
    if (!step.as<RepeatStep>())
        step.id = anyText();
    if (step.isQueued() && coin()) {
        step.after = anyTexts();
        step.queue = 2;
    }
    return step;
}

Sources sourcesOf(const std::string& keys, std::map<std::string, std::string> files) {
    return collectSources(experimentOf(keys), readerOf(std::move(files)));
}

} // namespace

class ReaderTest : public QObject {
    Q_OBJECT

private slots:
    void readsBackWhatItWrote() {
        QVERIFY(rc::check([] {
            const Experiment experiment{anyText(),
                                        anyText(),
                                        anyText(),
                                        anyTexts(),
                                        anyText(),
                                        anyTexts(),
                                        {{"Z", anyText()}, {"A", anyText()}},
                                        {{"D", anyText()}},
                                        {{anyText(), coin(), coin()}},
                                        anyOf<ContextType>(),
                                        coin(),
                                        {anyBuffer(), anyBuffer()},
                                        {anyStep(), anyStep()}};
            const std::string text = experimentText(experiment);
            RC_LOG(text);
            const bool isSame = parseExperiment(text) == experiment;
            RC_ASSERT(isSame);
        }));
    }

    void keepsKeysOfAnotherKindOfMemory() {
        const Experiment experiment =
            experimentOf("'buffers': [{'name': 'p', 'image': {'width': 2, 'height': 2}, 'count': 4}]");
        QVERIFY(experiment.buffers.at(0).as<ImageSpec>());
        QCOMPARE(toJson(experiment)["buffers"][0]["count"].get<int>(), 4);
        VERIFY_CONTAINS(refusalOf([&] { makePlan(experiment, {1}); }), "/buffers/0/count: p is an image, whose sides");
    }

    void writesAnEditInPlaceOfAMisplacedKey() {
        Experiment experiment = experimentOf("'buffers': [{'name': 'a', 'struct': 'P', 'type': 'int', 'count': 8}]");
        const MemorySpec edited = ArraySpec{ElementType::parse("float"), {"8"}};
        experiment.buffers.front().memory = edited;
        QVERIFY(parseExperiment(experimentText(experiment)).buffers.front().memory == edited);
    }

    void hasEveryKeyOfEveryStepInTheSchema() {
        const std::string schema = readFile(sourceFolder / "resources/experiment.schema.json");
        for (const StepAction& kind : oneOfEachKind<StepAction>()) {
            const StepSpec step{kind};
            for (const StepField& field : step.fields())
                VERIFY_CONTAINS(schema, "\"" + std::string(field.key) + "\":");
        }
    }

    void survivesADamagedFile() {
        const std::string whole = readFile(sourceFolder / "kernels/vector_add.json");
        QVERIFY(rc::check([&](char byte) {
            std::string text = whole;
            const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size() - 2));
            RC_ASSERT(refusalOf([&] { parseExperiment(text.substr(0, at)); }).starts_with("invalid_experiment"));
            text[at] = byte;
            refusalOf([&] { parseExperiment(text); }); // any other exception fails the property
        }));
    }

    void ignoresBomAndCrlf() {
        const std::string plain = readFile(sourceFolder / "kernels/vector_add.json");
        const std::string windows =
            "\xEF\xBB\xBF" + QByteArray::fromStdString(plain).replace("\n", "\r\n").toStdString();
        QVERIFY(parseExperiment(windows) == parseExperiment(plain));
    }

    void refusesAFile_data() {
        table({{"empty", "", "cannot be read as JSON"},
               {"a list", "[]", "must be an object"},
               {"syntax", "{\n'format': 1,\n}", "line 2 has a comma"},
               {"no format", "{}", "/format: the file does not say"},
               {"format 0", "{'format': 0}", "must be 1"},
               {"newer format with its own keys", "{'novel': 1, 'format': 2}",
                "/format: this file has format 2, from a newer"}});
        addRow({"UTF-16", std::string("{\0}\0", 4), "save it as UTF-8"});
        addRow({"too deep", std::string(100000, '['), "nested deeper"});
    }
    void refusesAFile() {
        VERIFY_CONTAINS(refusalOf([] { parseExperiment(doubleQuoted(cell(1))); }), cell(2));
    }

    void refusesAKey_data() {
        table({{"unknown at the top", "'bufers': []", "/bufers: unknown key 'bufers': did you mean 'buffers'"},
               {"unknown in a buffer", "'buffers': [{'expected': 1}]",
                "/buffers/0/expected: unknown key 'expected': did you mean 'expect'"},
               {"of another step", "'steps': [{'launch': 'k', 'expect': 1}]", "/steps/0/expect: unknown key"},
               {"two kinds in a step", "'steps': [{'launch': 'k', 'copy': 'a'}]", "/steps/0/copy: unknown key"},
               {"misspelt step", "'steps': [{'lanuch': 'k'}]", "did you mean 'launch'"},
               {"escaped in the pointer", "'a/b': 1", "/a~1b:"},
               {"twice", "'buffers': [{'expect': 1, 'expect': 2}]", "'expect' stands twice"},
               {"null expectation", "'buffers': [{'expect': null}]", "/buffers/0/expect: buffers/0/expect must be"},
               {"unknown type", "'buffers': [{'type': 'flaot'}]", "did you mean 'float'"},
               {"no such width", "'buffers': [{'type': 'int5'}]", "/buffers/0/type"},
               {"wrong way", "'buffers': [{'upload': 'read'}]", "/buffers/0/upload"},
               {"half a range", "'buffers': [{'fill': {'random': [1]}}]", "needs its range"},
               {"negative tolerance", "'buffers': [{'tolerance': {'abs': -1}}]", "a number from 0"},
               {"quoted truth", "'guard': 'false'", "true or false"},
               {"no queue", "'queues': []", "/queues: queues is empty"},
               {"kernel access twice", "'buffers': [{'flags': ['READ_ONLY', 'WRITE_ONLY']}]",
                "illegal_flags /buffers/0/flags: READ_ONLY and WRITE_ONLY"},
               {"use and copy", "'buffers': [{'flags': ['COPY_HOST_PTR', 'USE_HOST_PTR']}]",
                "USE_HOST_PTR and COPY_HOST_PTR exclude"},
               {"misspelt flag", "'buffers': [{'flags': 'READONLY'}]", "did you mean 'READ_ONLY'"}});
        const auto listOf = [](std::size_t count, const char* item) {
            return "[" + joined(std::vector<std::string>(count, item)) + "]";
        };
        addRow({"most buffers", "'buffers': " + listOf(limits::buffers, "{}"), "accepted"});
        addRow({"too many buffers", "'buffers': " + listOf(limits::buffers + 1, "{}"), "too_large /buffers"});
        addRow({"too many steps", "'steps': " + listOf(limits::steps + 1, "{'launch': 'k'}"), "too_large /steps"});
        addRow({"too many queues", "'queues': " + listOf(limits::queues + 1, "{}"), "too_large /queues"});
    }
    void refusesAKey() {
        VERIFY_CONTAINS(refusalOf([] { experimentOf(cell(1)); }), cell(2));
    }

    void acceptsEightyFlagSets() {
        const std::vector<std::string> all{"READ_WRITE",     "READ_ONLY",       "WRITE_ONLY",
                                           "USE_HOST_PTR",   "ALLOC_HOST_PTR",  "COPY_HOST_PTR",
                                           "HOST_READ_ONLY", "HOST_WRITE_ONLY", "HOST_NO_ACCESS"};
        int accepted = 0;
        for (unsigned set = 0; set < 1U << all.size(); ++set) {
            std::vector<std::string> names;
            for (std::size_t bit = 0; bit < all.size(); ++bit)
                if ((set >> bit & 1) != 0)
                    names.push_back(all[bit]);
            MemoryFlags flags;
            if (refusalOf([&] { flags = MemoryFlags::parse(names, ""); }).starts_with("illegal_flags"))
                continue;
            QCOMPARE(flags.names(), names);
            ++accepted;
        }
        QCOMPARE(accepted, 80);
        COMPARE_TEXT(joined(MemoryFlags::parse({"cl_mem_use_host_ptr", "CL_MEM_Read_Only"}, "").names()),
                     "READ_ONLY, USE_HOST_PTR");
    }

    void collectsHeaders() {
        const Sources sources = sourcesOf(
            "'source': 'src/核.cl', 'include_dirs': ['my headers'], 'options': '-I 头 -D A=1'",
            {{"src/核.cl", "\xEF\xBB\xBF#include \"../up.h\"\r\n # include <a b.h> // why\r\n#include \"absent.h\""},
             {"up.h", "#include \"up.h\"\n"},
             {"my headers/a b.h", "#include \"sub\\deep.h\"\n"},
             {"my headers/sub/deep.h", "#include \"文.h\"\n"},
             {"头/文.h", "int x;"},
             {"头/sub/deep.h", "farther from its includer"}});
        COMPARE_TEXT(sources.files.at(0).text,
                     "#include \"clwb_header_0.h\"\r\n # include \"clwb_header_1.h\" // why\r\n#include \"absent.h\"");
        QVERIFY((sources.headers == std::vector<SourceFile>{{"up.h", "#include \"clwb_header_0.h\"\n"},
                                                            {"my headers/a b.h", "#include \"clwb_header_2.h\"\n"},
                                                            {"my headers/sub/deep.h", "#include \"clwb_header_3.h\"\n"},
                                                            {"头/文.h", "int x;"}}));
        COMPARE_TEXT(sources.options, "-DA=1");
    }

    void refusesASource_data() {
        table({{"none", "'title': ''", "/source: the experiment names no"},
               {"missing", "'source': 'K.cl'", "'K.cl' does not exist"},
               {"UTF-16", "'source': 'wide.cl'", "save it as UTF-8"},
               {"stray option", "'source': 'k.cl', 'options': '-DA=1 2'", "/options: '2' is not"}});
    }
    void refusesASource() {
        VERIFY_CONTAINS(refusalOf([] {
                            sourcesOf(cell(1), {{"k.cl", ""}, {"wide.cl", std::string("k\0", 2)}});
                        }),
                        cell(2));
    }

    void refusesWhatIsNoSmallFile() {
        const TemporaryFolder folder;
        VERIFY_CONTAINS(refusalOf([&] { loadExperiment(folder.path()); }), "it is a folder");
        writeScratchFile(folder.path() / "big.json", "");
        std::filesystem::resize_file(folder.path() / "big.json", limits::fileBytes + 1);
        VERIFY_CONTAINS(refusalOf([&] { loadExperiment(folder.path() / "big.json"); }), "the limit is 16 MiB");
    }

    void placesAMessageInTheUsersFile_data() {
        table({{"define", "<kernel>", "1", "/defines/F"},
               {"first file", "input.cl", "3", "a.cl:2:5"},
               {"second file", "/tmp/x.cl", "4", "b.cl:1:5"},
               {"header", "/tmp/y/clwb_header_0.h", "7", "h.h:7:5"},
               {"the driver's header", "cl_kernel.h", "3", "cl_kernel.h:3:5"}});
    }
    void placesAMessageInTheUsersFile() {
        const ProgramText text(sourcesOf("'source': ['a.cl', 'b.cl']",
                                         {{"a.cl", "#include \"h.h\"\r\nno line end"}, {"b.cl", "b"}, {"h.h", ""}}),
                               {{"N", "4"}, {"F", "a + b"}});
        Diagnostic diagnostic{.file = cell(1), .line = std::stoi(cell(2)), .column = 5};
        text.locate(diagnostic);
        COMPARE_TEXT(diagnostic.place(), cell(3));
    }
};

QTEST_GUILESS_MAIN(ReaderTest)
#include "reader_test.moc"
