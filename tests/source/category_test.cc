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
  const Package package = FindPackage("/cache/deno/npm/registry.example/chalk/5.3.0/a.js");
  EXPECT_EQ(package.name, "chalk");
  EXPECT_FALSE(package.is_in_node_modules);
}

TEST(FindPackage, KnowsDenosCacheByItsLayout) {
  EXPECT_EQ(PackageOf("file:///var/c/npm/registry.test/@s/p/1.0.0-rc.1_2/npm/3.1/a.js"), "@s/p");
  EXPECT_EQ(PackageOf("/c/npm/mirror_4873/p/1.0.0/a.js"), "p");
  EXPECT_EQ(PackageOf("/c/npm/registry.test/api/npm/all/p/1.0.0/a.js"), "p");
  EXPECT_EQ(PackageOf("/c/npm/registry.test/npm/10.1.0/a.js"), "npm");
  EXPECT_EQ(PackageOf(R"(C:\Local\deno\npm\mirror\p\1.0.0\a.js)"), "p");
  EXPECT_EQ(PackageOf("/app/npm/scripts/migrate/1.0.0/a.js"), "");
  EXPECT_EQ(PackageOf("/src/deno/npm/site.test/lib/a.js"), "");
  EXPECT_EQ(PackageOf("npm"), "");
}

TEST(FindPackage, KnowsVersionedUrls) {
  EXPECT_EQ(PackageOf("https://registry.test/@std/path/1.0.8/posix/join.ts"), "@std/path");
  EXPECT_EQ(PackageOf("http://localhost:8000/mirror/@s/p/0.1.0/mod.ts"), "@s/p");
  EXPECT_EQ(PackageOf("https://registry.test/x/oak@v12.6.1/mod.ts"), "oak");
  EXPECT_EQ(PackageOf("https://cdn.test/npm/@s/p@3/dist/a.js?v=1"), "@s/p");
  EXPECT_EQ(PackageOf("http://localhost:5173/node_modules/p/a.js?from=/x/y"), "p");
  for (const char* own :
       {"https://shop.test/static/1.2.0/a.js", "https://me@10.0.0.1/js/a.js",
        "http://localhost/@fs/home/me/a.js", "https://shop.test/art@2x/a@1.0.js",
        "https://shop.test/a.js?from=/p@1.0.0/b", "/home/me/@s/p/1.0.0/a.js", "https://"}) {
    EXPECT_EQ(PackageOf(own), "") << own;
  }
}

TEST(FindPackage, NeedsAFolderInsideNodeModules) {
  EXPECT_EQ(PackageOf("/app/my_node_modules/p/a.js"), "");
  EXPECT_EQ(PackageOf("/app/node_modules/a.js"), "");
}

}  // namespace
}  // namespace tickscope::internal
