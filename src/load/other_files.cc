#include "load/other_files.h"

#include <protozero/pbf_reader.hpp>

#include "base/error.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

template <typename Evidence>
struct OtherFile {
  bool (*recognises)(Evidence);
  std::string_view what;
  std::string_view remedy;
};

// A heap snapshot can take gigabytes, so it is recognised by its first key.
bool StartsLikeHeapSnapshot(std::string_view head) {
  head = Trim(head);
  return ConsumePrefix(head, "{") && Trim(head).starts_with("\"snapshot\"") &&
         Contains(head, "\"node_fields\"");
}

// A Perfetto trace is one repeated field of packets. The same field starts a pprof file, but there
// it is short and is soon followed by others.
bool StartsLikePerfetto(std::string_view head) {
  constexpr size_t kLongestSampleType = 32;
  size_t packets = 0;
  bool has_long_packet = false;
  try {
    for (protozero::pbf_reader reader(head.data(), head.size()); reader.next(); ++packets) {
      if (reader.tag() != 1 || reader.wire_type() != protozero::pbf_wire_type::length_delimited)
        return false;
      has_long_packet |= reader.get_view().size() > kLongestSampleType;
    }
  } catch (const protozero::end_of_buffer_exception&) {
    // The head ends in the middle of a packet.
  } catch (const protozero::exception&) {
    return false;
  }
  return packets >= 3 && has_long_packet;
}

bool StartsLikeMarkup(std::string_view head) {
  return StartsWithOneOf(Trim(head), {"<!DOCTYPE ", "<!doctype ", "<html", "<?xml", "<svg"});
}

constexpr std::string_view kHeapSnapshotRemedy =
    "load it in the Memory panel of Chrome's DevTools, or record allocations with `node "
    "--heap-prof`";

constexpr OtherFile<std::string_view> kOtherStarts[] = {
    {StartsLikeHeapSnapshot, "a heap snapshot, which lists objects and no stacks",
     kHeapSnapshotRemedy},
    {[](std::string_view head) { return head.starts_with("PERFILE2"); }, "a perf.data file",
     "convert it with `perf script --header > perf.txt`, on the machine that recorded it"},
    {[](std::string_view head) { return head.starts_with("\xdc\xdfJSLB"); },
     "a Firefox profile in its binary container",
     "open it in profiler.firefox.com, or have samply write a file whose name ends in .json"},
    {StartsLikePerfetto, "a Perfetto trace in its binary form",
     "open it in ui.perfetto.dev, or convert it with `traceconv json`"},
    {[](std::string_view head) {
       return head.starts_with({"FLR\0", 4});
     },
     "a Java Flight Recorder file", "open it in JDK Mission Control"},
    {[](std::string_view head) { return head.starts_with("PK\3\4"); }, "a zip archive",
     "unpack it with `unzip`"},
    {StartsLikeMarkup, "a web page or a picture, such as a flame graph",
     "open it in a browser, or give the profile that it was made from"},
    {[](std::string_view head) {
       return Contains(head.substr(0, 4096), "Statistical profiling result from");
     },
     "the report of `node --prof-process`", "give the log that it was made from"},
};

constexpr OtherFile<Json> kOtherJson[] = {
    {[](Json root) { return root["snapshot"]["meta"].is_object(); },
     "a heap snapshot, which lists objects and no stacks", kHeapSnapshotRemedy},
    {[](Json root) { return root["nodeClassNames"].is_array(); },
     "a heap snapshot of Safari or Bun", "import it in Safari's Web Inspector"},
    {[](Json root) { return root["result"][0]["functions"].is_array(); },
     "V8's code coverage, which has counts and no times", "report it with c8"},
    {[](Json root) { return root["mappings"].String() || root["sections"][0]["map"].is_object(); },
     "a source map", "give it with --source-map, beside a profile"},
    {[](Json root) { return root["header"]["reportVersion"].Number().has_value(); },
     "a diagnostic report of Node, which has one stack and no samples", "read it in an editor"},
    {[](Json root) { return root["log"]["entries"].is_array(); }, "a HAR file of network requests",
     "import it in the Network panel of a browser's DevTools"},
    {[](Json root) { return root["lighthouseVersion"].String().has_value(); },
     "a Lighthouse report",
     "open it in the Lighthouse Viewer, or give the trace that `lighthouse --save-assets` writes"},
    {[](Json root) { return root["dataForRoots"].is_array(); }, "a profile of React's renders",
     "import it in the Profiler tab of React DevTools"},
};

template <typename Evidence, size_t Count>
void RefuseIfAmong(const OtherFile<Evidence> (&files)[Count], Evidence evidence,
                   const Origin& origin) {
  for (const OtherFile<Evidence>& file : files) {
    if (file.recognises(evidence))
      throw Error("{}: this is {}; {}", origin.name(), file.what, file.remedy);
  }
}

}  // namespace

void RefuseKnownStart(std::string_view head, const Origin& origin) {
  RefuseIfAmong(kOtherStarts, head, origin);
}

void RefuseOtherJson(Json root, const Origin& origin) {
  RefuseIfAmong(kOtherJson, root, origin);
  throw Error(origin.name() +
              ": JSON, but not a profile that tickscope reads; record one with `node --prof "
              "app.js` or `node --cpu-prof app.js`");
}

}  // namespace tickscope::internal
