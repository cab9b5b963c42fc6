#include <gtest/gtest.h>

#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "record/engines/command_lines/bun_command_line.h"
#include "record/engines/command_lines/deno_command_line.h"
#include "record/engines/command_lines/engine_help.h"
#include "record/engines/command_lines/node_command_line.h"
#include "support/scratch_folder.h"

namespace tickscope::internal {
namespace {

std::vector<std::string> EngineWords(std::string_view line) {
  std::vector<std::string> words;
  for (const std::string_view word : Split(line, ' ')) words.emplace_back(word);
  return words;
}

TEST(EngineHelp, TellsWhichOptionsTakeTheNextWord) {
  const EngineHelp help(
      "Options:\n"
      "  -a, --old-name, --name=...  text\n"
      "      --file <FILE>  text\n"
      "      \x1b[32m--lock\x1b[0m [<FILE>]\n"
      "  -w, --watch[=<FILES>...]  text\n"
      "  --plain  <b>text\n"
      "                 --example=1\n");
  for (const char* option : {"-a", "-wa", "--old-name", "--name", "--file", "--lock"})
    EXPECT_TRUE(help.TakesValue(option)) << option;
  for (const char* option : {"-w", "-aw", "-aa", "--watch", "--plain", "--example", "-", ""})
    EXPECT_FALSE(help.TakesValue(option)) << option;
}

TEST(NodeCommandLine, FindsTheScriptAfterTheValuesOfOptions) {
  for (const char* line :
       {"node --report-dir out app.js x", "node --v8_pool_size 2 --no-warnings app.js x",
        "node --inspect app.js x", "node -- app.js",
        "node --experimental-config-file c.json app.js",
        "node --experimental-config-file app.js x"}) {
    EXPECT_EQ(ReadNodeCommandLine(EngineWords(line)).script, "app.js") << line;
  }
  EXPECT_EQ(ReadNodeCommandLine(EngineWords("node -p -e 1 x")).script, "[eval]");
  EXPECT_EQ(ReadNodeCommandLine(EngineWords("node --run build -- x")).script, "");
  EXPECT_TRUE(ReadNodeCommandLine(EngineWords("node --allow-fs-read . --permission app.js"))
                  .HasOneOf(" --permission "));
}

TEST(NodeCommandLine, AsksNodeAboutAnOptionOnlyIfThatMatters) {
  int questions = 0;
  const auto script_of = [&](std::string_view line) {
    const auto ask_help = [&] {
      ++questions;
      return std::string("  --future=...  text\n");
    };
    return ReadNodeCommandLine(EngineWords(line), "", ask_help).script;
  };
  EXPECT_EQ(script_of("node -r a --future=1 --expose-gc app.js"), "app.js");
  EXPECT_EQ(questions, 0);
  EXPECT_EQ(script_of("node --future 1 --expose-gc app.js x"), "app.js");
  EXPECT_EQ(questions, 1);
}

TEST(DenoCommandLine, UsesTheOptionsOfItsSubcommand) {
  const auto script_of = [](std::string_view line) {
    return ScriptOfDeno(EngineWords(line), [](std::string_view command) {
      return std::string("  -c, --config <FILE>\n") + (command == "serve" ? "  --port <N>\n" : "");
    });
  };
  for (const char* line : {"deno -L info run -Ac a.ts app.ts b.ts", "deno --config a.ts app.ts",
                           "deno serve --port 80 app.ts", "deno test -c a.ts app.ts"}) {
    EXPECT_EQ(script_of(line), "app.ts") << line;
  }
  EXPECT_EQ(script_of("deno run npm:tool input.ts"), "npm:tool");
  EXPECT_EQ(script_of("deno -q eval a.js"), "[eval]");
  EXPECT_EQ(script_of("deno lint a.ts"), "");
}

TEST(BunCommandLine, TellsAModuleFromAToolOrAPackagesScript) {
  using enum BunCommandLine::Job;
  const ScratchFolder folder;
  folder.Write("package.json", R"({"scripts":{"dev":"x","build.all":"x","gen.js":"x","a/b":"x"}})");
  for (const char* name :
       {"dev.ts", "gen.js", "work.tsx", "build.js", "lib/index.mjs", "bin/a.txt"})
    folder.Write(name, "");
  const EngineHelp help(
      "Commands:\n  run  a.ts\n            work\n\n  build  a.ts\n\nFlags:\n"
      "      --cwd=<val>\n      --inspect=<val>\n  -F, --filter=<val>\n  -p, --print=<val>\n");
  const auto read = [&](std::string_view line, std::string_view below = "") {
    std::vector<std::string> words = EngineWords(line);
    words.insert(words.begin(), {"bun", "--cwd", folder.PathOf(below)});
    return ReadBunCommandLine(words, help, RealFiles());
  };
  for (const char* line :
       {"work", "--inspect work dev", "run lib", "run build", "gen.js", "./dev", "run -", "-p 1"})
    EXPECT_EQ(read(line).job, kScript) << line;
  for (const char* line : {"dev", "build", "i", "run build.all", "run gen.js", "a/b", "run bin",
                           "-F * run work", "--filter * test", "run", "./setup.sh"})
    EXPECT_EQ(read(line).job, kOther) << line;
  EXPECT_EQ(read("a/b", "lib").job, kOther);
  EXPECT_EQ(read("test work").job, kTests);
  EXPECT_EQ(read("run --inspect work dev").target, "work");
}

}  // namespace
}  // namespace tickscope::internal
