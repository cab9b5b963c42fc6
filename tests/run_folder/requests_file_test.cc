#include "run_folder/requests_file.h"

#include <gmock/gmock.h>

#include "support/imported.h"

namespace tickscope::internal {
namespace {

class RequestsFileTest : public testing::Test {
 protected:
  RequestsFile Parse(const std::string& contents) {
    return ParseRequestsFile(contents, "requests.jsonl", builder, notes).value_or(RequestsFile());
  }

  const std::string text = Seed("run_file/requests.jsonl");
  ProfileBuilder builder;
  Notes notes;
};

TEST_F(RequestsFileTest, GivesEachRequestItsWorkFromEveryLine) {
  const RequestsFile file = Parse(text);
  EXPECT_THAT(file.log.routes, testing::ElementsAre("GET /orders/:id", "POST /login"));
  ASSERT_EQ(file.log.requests.size(), 2U);
  EXPECT_EQ(file.log.requests[0].busy, 120);
  EXPECT_EQ(file.log.requests[1].busy, 70);
  EXPECT_EQ(file.log.unfinished, 1U);
  EXPECT_EQ(file.log.traces.at(0).sites.at(0).waited_for_pool, 650);
  EXPECT_TRUE(notes.all().empty());
}

TEST_F(RequestsFileTest, ADamagedLineCannotGiveRequestsToAnotherRoute) {
  EXPECT_THAT(Parse(Replaced(text, "{\"routes\"", "{routes\"")).log.requests, testing::IsEmpty());
  ASSERT_EQ(notes.all().size(), 1U);
  EXPECT_EQ(notes.all()[0].line, 2U);
}

}  // namespace
}  // namespace tickscope::internal
