#pragma once

#include "core/data/stored_array.h"

namespace clwb {

// Data files of every format. The functions throw std::runtime_error, whose text is the cause and calls the file "it".

enum class DataFormat { Npy, Npz, Png, Table, Raw };

/// By the name's ending, in either case. Nothing if the ending is unknown.
std::optional<DataFormat> dataFormatOf(std::string_view name);

/// Every known ending, such as ".csv".
std::vector<std::string> dataFileEndings();

/// The part of a file that is meant. A key that the format does not have is an error.
struct DataSelection {
    std::string array;
    std::string column;
    std::optional<std::uint64_t> columnIndex;
    std::uint64_t offsetBytes = 0;
    bool converts = false;
};

/// Which of those keys a format has.
struct DataKeys {
    bool array = false;
    bool column = false;
    bool offset = false;
    bool convert = false;
};
DataKeys keysOf(DataFormat format);

/// What a file's values are wanted for.
struct DataTarget {
    std::string name;
    ElementType type;
    std::uint64_t count = 0;
    bool isExpectation = false;

    // Of an image, or a buffer with a shape. The slices of a volume count as further rows.
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;

    // Of an image.
    std::string channels;      ///< as in pixels.h
    bool isNormalized = false; ///< its pixels stand for 0 to 1

    // Of a member of structs.
    std::string member;
    std::uint64_t structBytes = 0;
    std::optional<std::uint64_t> memberOffsetBytes; ///< given if the file is for the whole structs

    std::uint64_t scalars() const { return count * type.lanes; }
};

/// The file's values as the target's scalars. Every fault is found now, and not while they are read. The values of an
/// uncompressed binary file stay in `file`, and nothing is unpacked before its declared size has been checked.
ScalarReader readDataFile(std::string_view name, const SharedBytes& file, const DataSelection& selection,
                          const DataTarget& target);

/// Empty unless the target has rows and columns, and a NumPy array that readDataFile() takes for it looks transposed.
/// Only the file's header is read.
std::string doubtAboutShape(std::string_view name, const SharedBytes& file, const DataSelection& selection,
                            const DataTarget& target);

/// What a file holds, for fitting a buffer to it.
struct DataSummary {
    DataFormat format = DataFormat::Npy;
    std::optional<ScalarKind> kind;   ///< nothing for a raw file and for records; of a table, one that holds its values
    std::vector<std::uint64_t> shape; ///< of a raw file, its bytes; of a picture, its rows and columns
    unsigned lanes = 1;               ///< a picture's channels, or 2 for complex numbers
    bool hasRecords = false;
};

/// Reads only a header, but all of a table.
DataSummary summarizeDataFile(std::string_view name, const SharedBytes& file, const DataSelection& selection);

/// The names of an archive's arrays, or a table's headings.
std::vector<std::string> partsOfDataFile(std::string_view name, const SharedBytes& file);

/// A PNG, a table or a raw file, by the ending of `name`, with the values of `source`, in the layout that
/// readDataFile() expects.
std::string writeDataFile(std::string_view name, const StoredArray& values, const DataTarget& source);

} // namespace clwb
