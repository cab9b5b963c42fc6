#include "source/category.h"

#include <gtest/gtest.h>

namespace tickscope::internal {
namespace {

TEST(FindPackage, TakesTheInnermostPackage) {
  constexpr std::string_view kFile = R"(C:\app\node_modules\outer\node_modules\@s\p\lib\a.js)";
  const Package package = FindPackage(kFile);
  EXPECT_EQ(package.name, "@s/p");
  EXPECT_EQ(kFile.substr(package.start), R"(@s\p\lib\a.js)");
  EXPECT_TRUE(package.is_in_node_modules);
}

TEST(FindPackage, KnowsDenosCache) {
  const Package package = FindPackage("/cache/deno/npm/registry.npmjs.org/chalk/5.3.0/a.js");
  EXPECT_EQ(package.name, "chalk");
  EXPECT_FALSE(package.is_in_node_modules);
}

TEST(FindPackage, NeedsAFolderInsideNodeModules) {
  EXPECT_EQ(PackageOf("/app/my_node_modules/p/a.js"), "");
  EXPECT_EQ(PackageOf("/app/node_modules/a.js"), "");
}

}  // namespace
}  // namespace tickscope::internal
