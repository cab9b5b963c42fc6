#include "view/view.h"

#include <tuple>

namespace tickscope::internal {

bool NamedBefore(const ViewFunction& a, const ViewFunction& b) {
  return std::tie(a.name, a.file, a.line, a.column, a.kind, a.tier) <
         std::tie(b.name, b.file, b.line, b.column, b.kind, b.tier);
}

}  // namespace tickscope::internal
