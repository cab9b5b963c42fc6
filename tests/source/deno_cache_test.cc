#include "source/maps/deno_cache.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "os/files/real_files.h"
#include "source/maps/sha256.h"

namespace tickscope::internal {
namespace {

TEST(Sha256, PadsTextsOnBothSidesOfABlocksEnd) {
  EXPECT_EQ(Sha256Hex(""), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  EXPECT_EQ(Sha256Hex(std::string(55, 'a')),
            "9f4390f8d30c2dd92ec9f095b65e2b9ae9b0a925a5258e241c9f1e910f734318");
  EXPECT_EQ(Sha256Hex(std::string(56, 'a')),
            "b35439a4ac6f0948b6d6f9e3c6af0f5f590ce20f1bde7090ef7970686ec6738a");
  EXPECT_EQ(Sha256Hex(std::string(200, '\xe9')),
            "c9e875a5e4baebf73db63eb8167eb0e13573b3c2a25a9eff6b1c165d507fda6e");
}

TEST(DenosCache, NamesARemoteModuleByItsPathAndQuery) {
  using testing::EndsWith;
  EXPECT_THAT(PathInDenosCache("https://me:word@registry.test:8443/a/b.ts?v=1#top", RealFiles()),
              EndsWith("/gen/https/registry.test_PORT8443/" + Sha256Hex("/a/b.ts?v=1") + ".js"));
  EXPECT_THAT(PathInDenosCache("file:///my%20app/b.ts", RealFiles()),
              EndsWith("/gen/file/my app/b.ts.js"));
}

}  // namespace
}  // namespace tickscope::internal
