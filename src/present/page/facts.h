#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/bytecode/listings.h"
#include "base/text/json_writer.h"
#include "present/page/columns.h"
#include "present/page/page.h"
#include "present/page/page_ids.h"
#include "source/source_reader.h"
#include "view/view.h"

// What a page is told about one profile. viewer/data/types.js describes the same data.

namespace tickscope::internal {

// What the commands say about how far their figures can be trusted, by the topic that it concerns.
using PageCaveats = std::map<std::string_view, std::vector<std::string>>;

// Adds the columns that hold the view's samples, the paths, locations and lines that they use, and
// the gaps between samples. viewer/data/profile.js reads them.
void AddSampleColumns(const View& view, PageIds& ids, PageColumns& columns);

// Writes what the page knows of a profile besides its samples. Each function adds some members of
// the type Facts, which viewer/data/types.js describes, to an open JSON object.

void WritePageRules(const View& view, JsonWriter& json);
void WritePageMeasure(const View& view, JsonWriter& json);
void WritePageThreads(const View& view, std::string_view working_folder, JsonWriter& json);
void WritePageStalls(const View& view, PageIds& ids, PageCaveats& caveats, JsonWriter& json);
void WritePageDeopts(const View& view, SourceReader& sources, PageIds& ids, PageCaveats& caveats,
                     JsonWriter& json);

// Writes the names of the routes, and adds columns for the requests and for each sample's route.
void WritePageRequests(const View& view, PageColumns& columns, PageCaveats& caveats,
                       JsonWriter& json);

// Writes `caveats`, with those on times and on lines added.
void WritePageCaveats(const View& view, SourceReader& sources, std::string_view working_folder,
                      PageCaveats caveats, JsonWriter& json);

// Call these two last and in this order, since they list what the others have numbered in `ids`.
void WritePageFunctions(std::string_view working_folder, PageIds& ids, JsonWriter& json);
void WritePageFiles(SourceReader& sources, const HtmlOptions& options, const PageIds& ids,
                    PageBlocks& blocks, EmbeddedSource& source, JsonWriter& json);

// Writes the members that a function and a row of a comparison have in common.
void WritePageFunctionFields(const SourceFunction& function, std::string_view working_folder,
                             JsonWriter& json);

// Writes a value of the type Bytecode in viewer/data/types.js, and adds columns that give each
// sample's block, instruction, opcode and tier. Writes null if no bytecode was recorded. Operands
// can be left out because they may quote the source.
void WritePageBytecode(const View& view, SourceReader& sources, const ListingsByHash& listings,
                       bool with_operands, PageIds& ids, PageColumns& columns, PageCaveats& caveats,
                       JsonWriter& json);

}  // namespace tickscope::internal
