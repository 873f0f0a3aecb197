// Merging procedures from side files into a Program, so that each entity still has one node.
#pragma once

#include "store/ir_json.h"

namespace f90cuda::store {

class Importer {
public:
  explicit Importer(ir::Program &program) : program_(program) {}

  /// Gives `procedure` the definition in `unit`. Throws, with nothing changed, if the unit is malformed or
  /// disagrees with the Program about something that they share.
  void import(const llvm::json::Value &unit, const std::string &fingerprint, ir::Procedure &procedure);

private:
  /// The Program's nodes that other files can name too.
  template <class Node> struct Index {
    std::map<std::string, const Node *> byKey;
    std::size_t seen = 0;

    void catchUp(const std::deque<Node> &nodes);
    const Node *counterpartOf(const Node &node) const;
  };

  NodeMap bind(const ir::Program &unit);

  ir::Program &program_;
  Index<ir::DerivedType> types_;
  Index<ir::Variable> variables_;
  Index<ir::Procedure> procedures_;
};

} // namespace f90cuda::store
