#pragma once

#include "engine/rules/checker.h"

// The rules of each kind of case. Each fills `typing`, but for the refusal, which `check` keeps.
namespace shardcheck::rules {

void type_body(const LayoutCase& body, Checker& check, Typing& typing);
void type_body(const ProgramCase& body, Checker& check, Typing& typing);
void type_body(const EvenExportCase& body, Checker& check, Typing& typing);
void type_body(const ExportCallCase& body, Checker& check, Typing& typing);
void type_body(const TreeReshardCase& body, Checker& check, Typing& typing);

// Adds the types of the ops' results to `typing`. False after a refusal.
bool type_ops(const Program& program, const Mesh& mesh, Checker& check, Typing& typing);

}  // namespace shardcheck::rules
