#include "store/linked_program.h"

#include "ir/verify.h"
#include "ir/walk.h"
#include "support/files.h"

#include <algorithm>

namespace f90cuda::store {
namespace {

/// Twice what a region may hold, for some of it is in branches that are never lowered.
constexpr int mostImportedStatements = 8000;

llvm::json::Value parsed(const std::string &unit) {
  return llvm::expectedToOptional(llvm::json::parse(unit)).value_or(nullptr);
}

} // namespace

const StoredFile *BodySearch::contentsOf(const std::string &path) {
  const auto [entry, isNew] = contents_.try_emplace(path);
  std::optional<StoredFile> &contents = entry->second;
  if (isNew) contents = decodeStoredFile(support::readFile(path));
  return contents ? &*contents : nullptr;
}

BodySearch::Found BodySearch::find(const ir::Procedure &procedure) {
  sought.insert(procedure.symbol);
  const bool isListed = std::ranges::any_of(files_, [&](const LinkedFile &file) {
    return std::ranges::count(file.symbols, procedure.symbol) != 0;
  });
  for (const LinkedFile &file : files_) {
    // A private module procedure has no global symbol, and lies in the file of its caller.
    const bool mayHold = isListed
                             ? std::ranges::count(file.symbols, procedure.symbol) != 0
                             : procedure.kind == ir::ProcedureKind::Module && contents_.contains(file.path);
    const StoredFile *contents = mayHold ? contentsOf(file.path) : nullptr;
    if (contents && contents->procedures.contains(procedure.symbol) && (strictFp_ || !contents->strictFp))
      return {&contents->procedures.at(procedure.symbol), file.tag};
  }
  return {};
}

LinkedProgram::LinkedProgram(const std::string &rootUnit, BodySearch &bodies) : bodies_(bodies) {
  readUnit(parsed(rootUnit), {}, program_, program_.procedures.emplace_back());
  ir::verify(program_);
}

const ir::Procedure *LinkedProgram::procedure(const std::string &internal) const {
  const ir::Procedure *root = &program_.procedures.front();
  if (internal.empty()) return root;
  const auto found = std::ranges::find_if(program_.procedures, [&](const ir::Procedure &other) {
    return other.host == root && other.name == internal;
  });
  return found == program_.procedures.end() ? nullptr : &*found;
}

void LinkedProgram::import(const ir::Procedure &callee) {
  if (callee.hasBody || callee.symbol.empty() || !tried_.insert(&callee).second) return;
  const auto [unit, tag] = bodies_.find(callee);
  if (!unit) return;
  ir::Procedure &own =
      *std::ranges::find(program_.procedures, &callee, [](ir::Procedure &each) { return &each; });
  try {
    importer_.import(parsed(*unit), tag, own);
  } catch (const std::exception &error) {
    own.obstacle = error.what();
  }
}

void LinkedProgram::importCallees(const ir::Stmt &stmt) {
  std::set<const ir::Procedure *> seen;
  std::deque<const ir::Procedure *> waiting;
  int statements = 0;
  const auto visit = [&](const ir::Stmt &each) {
    ++statements;
    ir::forEachExpr(each, [&](const ir::ExprPtr &expr) {
      ir::walk(expr, [&](const ir::ExprPtr &node) {
        if (node->procedure && seen.insert(node->procedure).second) waiting.push_back(node->procedure);
      });
    });
  };
  ir::walk(stmt, visit);
  for (; !waiting.empty() && statements < mostImportedStatements; waiting.pop_front()) {
    import(*waiting.front());
    ir::walk(waiting.front()->body, visit);
  }
}

} // namespace f90cuda::store
