// The result of `imports`, and the summary's section on start-up.

#include "base/lists.h"
#include "present/results/results.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

void WriteModules(std::span<const ModuleTime> modules, ResultTable& table, ResultWriter& out) {
  for (const ModuleTime& module : modules) {
    table.Row().Field("file", module.file).Field("package", cell::OrNull(PackageOf(module.file)));
    out.Field("importer", cell::OrNull(module.importer));
    out.Field("importer_inferred", module.is_importer_inferred);
    out.Column("total", "total", module.total).Column("self", "self", module.self);
    out.Cell("module", cell::Place{module.file},
             InkOf(CategoryOfFunction(FunctionKind::kJs, module.file)));
    out.Cell("", module.is_importer_inferred ? "~" : "", Ink::kDim);
    out.Cell("imported by", cell::Place{module.importer}, Ink::kDim);
  }
  table.End();
}

std::string_view LegendOfModules(std::span<const ModuleTime> modules) {
  return AnyOf(modules, [](const ModuleTime& module) { return module.is_importer_inferred; })
             ? "total: with what it imports. ~ The importer is inferred from import statements."
             : "total: with what it imports.";
}

void WritePackages(const ImportReport& report, ResultWriter& out) {
  ResultTable table(out, {.key = "packages", .title = "Packages", .more = "more package"});
  for (const PackageTime& package : table.Limit(report.packages, 8)) {
    table.Row().Column("", "package", cell::Text{package.name}, Ink::kDependency);
    out.Column("total", "total", package.total).Column("self", "self", package.self);
    out.Column("files", "modules", cell::Count{package.modules});
    out.Cell("imported by", cell::Place{package.importer}, Ink::kDim);
    out.Field("importer", cell::OrNull(package.importer));
  }
  table.End();
}

void AddStartupField(const View& view, const ImportReport& report, ResultWriter& out) {
  if (!report.startup) {
    out.Field("startup", {});
    return;
  }
  out.Object("startup", {{"end_ms", cell::Time{report.startup->end}},
                         {"busy_ms", cell::Time{report.startup->busy.amount}},
                         {"steady_ms", cell::Time{(view.total - report.startup->busy).amount}}});
}

}  // namespace

void WriteImports(const View& view, const ImportReport& report, ResultWriter& out) {
  out.Begin(view).Say(DescribeTime(view), Ink::kDim);
  out.Field("imports", report.imports).Field("entry", report.entry).Field("loader", report.loader);
  AddStartupField(view, report, out);
  out.Paragraph(report.modules.empty()
                    ? "No module took a sample's time to load. Only a recording of a program's "
                      "start shows its imports."
                    : fmt::format("{} to load modules; {} more in Node's loader, and {} in the "
                                  "entry script's own top level",
                                  out.Format(report.imports.amount),
                                  out.Format(report.loader.amount),
                                  out.Format(report.entry.amount)));
  ResultTable table(
      out, {.key = "rows", .legend = LegendOfModules(report.modules), .more = "more module"});
  WriteModules(table.Limit(report.modules, 20), table, out);
  WritePackages(report, out);
}

// The modules are those that the app can change: its own by their `self`, since `total` would list
// the way to one of them, and the packages that it imports by their `total`.
void WriteStartup(const View& view, const ImportReport& report, ResultWriter& out) {
  AddStartupField(view, report, out);
  const bool is_notable = report.is_notable(view);
  if (const std::optional<Startup>& startup = report.startup) {
    out.Heading("Start-up",
                {{fmt::format("   {} busy, until {}; the steady work after it took {}",
                              out.Format(startup->busy.amount), FormatDuration(startup->end),
                              out.Format((view.total - startup->busy).amount))}});
  } else if (is_notable) {
    out.Heading("Imports",
                {{fmt::format("   {} to load modules", out.Format(report.imports.amount))}});
  }
  std::vector<ModuleTime> modules = is_notable ? report.modules : std::vector<ModuleTime>();
  std::erase_if(modules, [](const ModuleTime& module) {
    return !PackageOf(module.file).empty() && !PackageOf(module.importer).empty();
  });
  RankBy(modules, [](const ModuleTime& module) {
    return PackageOf(module.file).empty() ? module.self : module.total;
  });
  ResultTable table(out, {.key = "imports", .is_indented = true});
  WriteModules(FirstRows(modules, 2), table, out);
}

}  // namespace tickscope::internal
