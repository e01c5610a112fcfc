#include "engine/export.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include "spec/case_file.h"
#include "spec/files.h"

namespace shardcheck {
namespace {

constexpr std::string_view kKind = "export";

std::string export_text(const Export& function) {
  nlohmann::ordered_json json = case_to_json(export_call(function, Mesh(), {}, {}));
  json.erase("call");
  json["format"] = kExportFormat;
  json["kind"] = kKind;
  return json.dump() + "\n";
}

// Reads the fields as those of a case that calls the function on one device.
Export parse_export(std::string_view text, const std::string& path) {
  static const std::vector<Node> kCallFields =
      parse_documents(R"({"kind": "export_call", "call": {"mesh": "i=1"}})", "call.json")[0].map();

  std::vector<Node> documents = parse_documents(text, path);
  if (documents.size() != 1) bad_input("{}: expected one export, not {}", path, documents.size());
  Node& root = documents[0];
  check_format(root, kExportFormat);
  const Node& kind = root.at("kind");
  if (kind.text() != kKind) kind.fail("this is not an export: `kind` must be `export`");
  root.allow_fields(
      {"format", "kind", "mesh", "devices", "inputs", "in_shardings", "out_shardings", "program"});
  std::erase_if(root.children, [](const Node& field) { return field.key == "kind"; });
  root.children.append_range(kCallFields);
  return export_of(read_case(root).as<ExportCallCase>());
}

}  // namespace

Export export_of(const ExportCallCase& c) {
  return {c.mesh, c.inputs, c.in_shardings, c.out_shardings, c.program};
}

void save_export(const Export& function, const std::string& path) {
  write_file(path, export_text(function));
}

Export load_export(const std::string& path) { return parse_export(read_file(path), path); }

// The file has no name, so not even a killed process leaves it behind.
Export saved_and_loaded(const Export& function) {
  const std::string saved = export_text(function);
  std::string loaded(saved.size(), '\0');
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  if (!file || std::fwrite(saved.data(), saved.size(), 1, file.get()) != 1 ||
      std::fseek(file.get(), 0, SEEK_SET) != 0 ||
      std::fread(loaded.data(), loaded.size(), 1, file.get()) != 1) {
    cannot_run("cannot save an export to a temporary file: {}", std::strerror(errno));
  }
  return parse_export(loaded, "export.json");
}

Case export_call(Export function, Mesh mesh, ByName<PartitionSpec> shardings,
                 ByName<Array> arguments) {
  Case c;
  c.body = ExportCallCase{std::move(function.mesh),
                          std::move(function.inputs),
                          std::move(function.in_shardings),
                          std::move(function.out_shardings),
                          std::move(function.program),
                          std::move(mesh),
                          std::move(shardings)};
  c.values = std::move(arguments);
  return c;
}

}  // namespace shardcheck
