#include "core/protocol/framing.h"
#include "tests/core/generators.h"
#include "tests/core/support.h"

#include <nlohmann/json.hpp>

using namespace clwb;
using namespace clwb::test;

namespace {

Json anyObject(int depth = 2) {
    Json object = Json::object();
    for (std::size_t keys = below(4); keys > 0; --keys) {
        const std::vector<Json> values{nullptr,
                                       *rc::gen::arbitrary<bool>(),
                                       *rc::gen::arbitrary<std::int64_t>(),
                                       *rc::gen::arbitrary<std::uint64_t>(),
                                       *rc::gen::arbitrary<double>(),
                                       anyBytes(below(40)) + std::string(below(300), '\x7f'),
                                       Json::binary(std::vector<std::uint8_t>(below(300), 0x5f))};
        const std::string key = anyBytes(below(4));
        object[key] = depth > 0 && below(4) == 0 ? Json::array({anyObject(depth - 1)}) : values[below(values.size())];
    }
    return object;
}

/// The messages that come out when the stream arrives in pieces of the sizes that `pieceBytes` gives.
std::vector<Json> messagesIn(std::string_view stream, const std::function<std::size_t()>& pieceBytes) {
    FrameReader reader;
    std::vector<Json> messages;
    while (!stream.empty()) {
        const std::string_view piece = stream.substr(0, pieceBytes());
        stream.remove_prefix(piece.size());
        reader.append(piece);
        while (const auto message = reader.take())
            messages.push_back(*message);
    }
    return messages;
}

} // namespace

class FramingTest : public QObject {
    Q_OBJECT

private slots:
    void findsTheSameMessagesInAnySplitOfAStream() {
        QVERIFY(rc::check([] {
            std::vector<Json> messages(below(4));
            std::string stream;
            for (Json& message : messages) {
                message =
                    below(2) == 0
                        ? anyObject()
                        : Json{{"body",
                                {{"key", 1}, {"payload", std::string(below(300), static_cast<char>(below(256)))}}}};
                stream += frame(message);
            }
            RC_ASSERT(messagesIn(stream, [] { return std::string::npos; }) == messages);
            RC_ASSERT(messagesIn(stream, [] { return std::size_t{1}; }) == messages);
            RC_ASSERT(messagesIn(stream, [] { return 1 + below(100); }) == messages);
        }));
    }

    void keepsDamageToTheMessageThatHasIt() {
        QVERIFY(rc::check([] {
            const Json first = anyObject();
            std::string second = frame(anyObject());
            const std::size_t at = below(std::min<std::size_t>(second.size(), 24));
            second[at] = static_cast<char>(second[at] ^ (1 + below(255)));
            FrameReader reader;
            reader.append(frame(first) + second);
            RC_ASSERT(reader.take() == std::optional(first));
            std::optional<Json> damaged;
            try {
                damaged = reader.take();
            } catch (const std::runtime_error&) {
                return;
            }
            // A length that grew waits for more bytes. A change in the content may still be a message.
            RC_ASSERT((damaged ? at >= 8 && damaged->is_object() : at >= 4 && at < 8));
        }));
    }

    void refusesMessagesThatNestWithoutEnd_data() {
        table({{"texts", "\x7f", "string in pieces"},
               {"bytes", "\x5f", "string in pieces"},
               {"arrays", "\x81", "nested deeper"},
               {"open arrays", "\x9f", "nested deeper"},
               {"tags", "\xc6", "invalid byte"}});
    }
    void refusesMessagesThatNestWithoutEnd() {
        const std::string content = "\xa1\x61k" + std::string(1 << 20, cell(1)[0]);
        FrameReader reader;
        reader.append("CLWB" + littleEndian(content.size(), 4) + content);
        std::string refusal;
        try {
            reader.take();
        } catch (const std::runtime_error& error) {
            refusal = error.what();
        }
        VERIFY_CONTAINS(refusal, cell(2));
    }
};

QTEST_GUILESS_MAIN(FramingTest)
#include "framing_test.moc"
