// A waiting loop's procedure, joined with the bodies that the link's other objects hold.
#pragma once

#include "store/importer.h"
#include "store/stored_file.h"

namespace f90cuda::store {

/// One object's stored file.
struct LinkedFile {
  std::string path;
  std::string tag; ///< Names the symbol that is defined only if that object is linked.
  /// The routines of which the program will use this object's definition.
  std::vector<std::string> symbols;
};

/// Reads each stored file once, when it is first needed.
class BodySearch {
public:
  BodySearch(std::vector<LinkedFile> files, bool strictFp) : files_(std::move(files)), strictFp_(strictFp) {}

  struct Found {
    const std::string *unit = nullptr; ///< Null if there is none.
    std::string tag;
  };
  Found find(const ir::Procedure &procedure);
  std::set<std::string> sought; ///< The symbols of all that `find` was asked for.
  /// Null if it is damaged, or of another version.
  const StoredFile *contentsOf(const std::string &path);

private:
  std::vector<LinkedFile> files_;
  bool strictFp_;
  std::map<std::string, std::optional<StoredFile>> contents_;
};

class LinkedProgram {
public:
  /// Throws std::runtime_error if the unit is malformed.
  LinkedProgram(const std::string &rootUnit, BodySearch &bodies);

  const ir::Program &program() const { return program_; }
  /// The root, or its internal procedure of that name. Null if nothing calls that.
  const ir::Procedure *procedure(const std::string &internal) const;
  /// Gives bodies to all that the statement calls, at any depth. Their fingerprints are their files' tags.
  void importCallees(const ir::Stmt &stmt);

private:
  void import(const ir::Procedure &callee);

  ir::Program program_;
  Importer importer_{program_};
  BodySearch &bodies_;
  std::set<const ir::Procedure *> tried_;
};

} // namespace f90cuda::store
